// The page that asks for a PIN.

import { post } from "./api.js";
import { byId } from "./draw/dom.js";
import { _ } from "./language.js";

const form = byId("login");

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  try {
    const { organiser } = await post("/api/login", { pin: form.elements.pin.value });
    if ("organiser" in form.dataset && !organiser)
      throw new Error(_("That is the dealer’s PIN. This page needs the organiser’s."));
    location.replace(form.dataset.next);
  } catch (error) {
    byId("problem").textContent = error.message;
    form.reset();
    form.elements.pin.focus();
  }
});
