import { post } from "./api.js";
import { _ } from "./language.js";

const form = document.getElementById("login");

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  try {
    const { organiser } = await post("/api/login", { pin: form.elements.pin.value });
    if ("organiser" in form.dataset && !organiser)
      throw new Error(_("That is the dealer’s PIN. This page needs the organiser’s."));
    location.replace(form.dataset.next);
  } catch (error) {
    document.getElementById("problem").textContent = error.message;
    form.reset();
    form.elements.pin.focus();
  }
});
