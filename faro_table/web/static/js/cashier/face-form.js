// The page on which the organiser sets the event's name, logo, accent and thanks.

import { get } from "../api.js";
import { byId, setText } from "../draw/dom.js";
import { FIRST_FACE, showFace } from "../face.js";
import { Outbox } from "../outbox.js";
import { attempt, followTable, onClick, onSubmit } from "./page.js";

const BRASS = "#e8c36a";
const CHOOSING_MS = 400;
const WHAT = { name: "The event’s name", logo: "The logo", accent: "The accent colour", thanks: "The line of thanks" };

const outbox = new Outbox("/api/commands").resume();
const [chooser, fields] = [byId("logo-file"), byId("wording").elements];
let face = FIRST_FACE;
let choosing;

/** @param {FaceView} now Words that are being typed are left alone. */
function show(now) {
  if (fields.event.value === face.name) fields.event.value = now.name;
  if (fields.thanks.value === face.thanks) fields.thanks.value = now.thanks;
  byId("accent").value = now.accent?.colour ?? BRASS;
  byId("no-accent").disabled = !now.accent;
  byId("no-logo").disabled = !now.logo;
  showFace((face = now));
}

/**
 * @param {string} type
 * @param {string} value
 */
async function set(type, value) {
  const state = await outbox.send(WHAT[type], (send) => send({ type, [type === "name" ? "name" : "value"]: value }));
  show(state.face);
}

/** @param {File} file */
async function upload(file) {
  // The table would hang up on it, and the browser would then give no reason.
  if (file.size > Number(chooser.dataset.mostBytes)) throw new Error(chooser.dataset.tooLarge);
  show(await get("/api/face/logo", { method: "POST", headers: { "Content-Type": "application/octet-stream" }, body: file }));
}

onSubmit("wording", async () => {
  if (fields.event.value !== face.name) await set("name", fields.event.value);
  if (fields.thanks.value !== face.thanks) await set("thanks", fields.thanks.value);
  [fields.event.value, fields.thanks.value] = [face.name, face.thanks];
  setText(byId("saved"), "Saved.");
});
byId("wording").addEventListener("input", () => setText(byId("saved"), ""));
byId("choose-logo").addEventListener("click", () => chooser.click());
chooser.addEventListener("change", async () => {
  setText(byId("sending"), "Sending…");
  if (chooser.files[0]) await attempt(chooser, () => upload(chooser.files[0]));
  setText(byId("sending"), "");
  chooser.value = "";
});
byId("accent").addEventListener("change", () => {
  // An iPad reports each colour that a finger passes over.
  const colour = byId("accent").value;
  clearTimeout(choosing);
  choosing = setTimeout(attempt, CHOOSING_MS, byId("no-accent"), () => set("accent", colour));
});
onClick("no-logo", () => set("logo", ""));
onClick("no-accent", () => set("accent", ""));
if (byId("as-last")) {
  onClick("as-last", async () => {
    for (const [part, value] of Object.entries(JSON.parse(byId("as-last").dataset.parts))) await set(part, value);
  });
}
show(face);
followTable((state) => JSON.stringify(state.face) !== JSON.stringify(face) && show(state.face));
