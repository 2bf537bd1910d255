// Changing the Wi-Fi. The way back to the table is shown first, and stays while the link is down.

import { giveUpAfter, post } from "../api.js";
import { all, byId, el, setAttributes, setText } from "../draw/dom.js";
import { keepShown, on } from "../page.js";

/** A request on a link that has dropped may hang for minutes. */
const PATIENCE_MS = 4000;

/** The change whose directions are showing. @type {object} */
let change;
/** The change whose outcome is awaited, as the table named it. @type {string | undefined} */
let awaited;

/** @param {"choosing" | "deciding" | "changing"} step */
function showStep(step) {
  byId("choosing").hidden = step !== "choosing";
  byId("directions").hidden = step === "choosing";
  for (const id of ["deciding", "changing"]) byId(id).hidden = step !== id;
}

/** @param {WifiView} view */
function show(view) {
  setText(byId("where"), view.where);
  setText(setAttributes(byId("wifi-outcome"), { class: view.stage === "failed" ? "problem" : "good" }), view.message);
  setText(byId("venue"), view.venue ?? "");
  byId("rejoin").hidden = !view.can_rejoin;
  const { name, password } = byId("hotspot").elements;
  [name.defaultValue, password.defaultValue] = [view.hotspot_name, view.hotspot_password]; // What is typed stays.
  if (awaited && view.request === awaited && ["done", "failed"].includes(view.stage)) {
    awaited = undefined;
    if (view.stage === "done") for (const form of all("form[data-action]")) form.reset();
    showStep("choosing");
  }
}

for (const form of all("form[data-action]")) {
  on(form, async () => {
    change = { action: form.dataset.action, ...Object.fromEntries(new FormData(form)) };
    /** @type {WifiDirections} */
    const { title, warning, steps } = await post("/api/wifi/check", change, giveUpAfter(PATIENCE_MS));
    setText(byId("directions-title"), title);
    setText(byId("warning"), warning);
    byId("way-back").replaceChildren(...steps.map((step) => el("li", {}, step)));
    showStep("deciding");
    byId("directions-title").focus();
  });
}
on("cancel", () => showStep("choosing"));
on("go", async () => {
  showStep("changing");
  try {
    awaited = (await post("/api/wifi", change, giveUpAfter(PATIENCE_MS))).request;
  } catch (error) {
    showStep(error.code === "offline" ? "deciding" : "choosing");
    if (error.code !== "offline") throw error;
    setText(byId("warning"), "The table did not answer. If its Wi-Fi has gone, follow these steps.");
  }
});
keepShown("/api/wifi", show);
