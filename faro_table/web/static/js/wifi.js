// Changing the Wi-Fi. The way back to the table is shown first, and stays while the link is down.

import { get, post } from "./api.js";
import { all, byId, el, setAttributes, setText } from "./draw/dom.js";

const LOOK_MS = 1000;
const PATIENCE_MS = 4000;

/** The form whose directions are showing, and what it asks for. */
let chosen;
/** The change whose outcome is awaited, as the table named it. */
let awaited;
let filled = false;

/** @param {"choosing" | "deciding" | "changing"} step */
function showStep(step) {
  for (const id of ["now", "choices"]) byId(id).hidden = step !== "choosing";
  byId("directions").hidden = step === "choosing";
  for (const id of ["deciding", "changing"]) byId(id).hidden = step !== id;
}

/** @param {WifiView} view */
function show(view) {
  setText(byId("where"), view.where);
  setText(setAttributes(byId("outcome"), { "data-stage": view.stage }), view.message);
  setText(byId("venue"), view.venue ?? "");
  byId("rejoin").hidden = !view.can_rejoin;
  if (awaited && view.request === awaited && ["done", "failed"].includes(view.stage)) {
    [awaited, filled] = [undefined, false];
    showStep("choosing");
  }
  if (filled) return;
  const { name, password } = byId("hotspot").elements;
  [name.value, password.value, filled] = [view.hotspot_name, view.hotspot_password, true];
}

/**
 * A request on a link that has dropped may hang for minutes.
 * @returns {AbortSignal}
 */
function impatient() {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), PATIENCE_MS);
  return controller.signal;
}

/** @param {Error} error */
function refuse(error) {
  showStep("choosing");
  setText(chosen.form.querySelector(".problem"), error.message);
}

for (const form of all("form[data-action]")) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    for (const problem of all("form .problem")) setText(problem, "");
    chosen = { form, change: { action: form.dataset.action, ...Object.fromEntries(new FormData(form)) } };
    try {
      /** @type {WifiDirections} */
      const { title, warning, steps } = await post("/api/wifi/check", chosen.change, impatient());
      setText(byId("directions-title"), title);
      setText(byId("warning"), warning);
      byId("steps").replaceChildren(...steps.map((step) => el("li", {}, step)));
      showStep("deciding");
      byId("directions-title").focus();
    } catch (error) {
      refuse(error);
    }
  });
}

byId("cancel").addEventListener("click", () => showStep("choosing"));
byId("go").addEventListener("click", async () => {
  showStep("changing");
  try {
    awaited = (await post("/api/wifi", chosen.change, impatient())).request;
  } catch (error) {
    if (error.code !== "offline") return refuse(error);
    setText(byId("warning"), "The table did not answer. If its Wi-Fi has gone, follow these steps.");
    showStep("deciding");
  }
});

/** @returns {Promise<void>} After one look. It keeps asking, also while the link is down. */
async function follow() {
  try {
    show(await get("/api/wifi", { signal: impatient() }));
  } catch (error) {
    if (error.status === 401 || error.status === 403) return location.reload();
    setText(byId("where"), error.message);
  }
  setTimeout(follow, LOOK_MS);
}

follow();
