// The event's logo and accent colour. Each is in force as soon as it is chosen.

import { upload } from "../api.js";
import { byId } from "../draw/dom.js";
import { FIRST_FACE, showFace } from "../face.js";
import { command } from "../outbox.js";
import { ask, attempt, keepShown, on, onFile, refresh } from "../page.js";

const BRASS = "#e8c36a";
const CHOOSING_MS = 400;

let branding = FIRST_FACE;
let choosing;

/** @param {FaceView} now */
function show(now) {
  if (now.accent?.colour !== branding.accent?.colour || now === FIRST_FACE) byId("accent").value = now.accent?.colour ?? BRASS;
  byId("no-accent").disabled = !now.accent;
  byId("no-logo").disabled = !now.logo;
  showFace((branding = now));
}

/** @param {Record<string, string>} parts */
async function set(parts) {
  for (const [type, value] of Object.entries(parts)) await command({ type, value });
  await refresh();
}

onFile("choose-logo", async (file) => {
  if (branding.logo && !(await ask("This picture will take the place of the event’s logo.", "Replace the logo"))) return;
  show(await upload("/api/face/logo", file));
});
byId("accent").addEventListener("change", () => {
  // An iPad reports each colour that a finger passes over.
  const accent = byId("accent").value;
  clearTimeout(choosing);
  choosing = setTimeout(attempt, CHOOSING_MS, byId("accent"), () => set({ accent }));
});
on("no-logo", async () => (await ask("To have the logo back, you will need its picture.", "Remove the logo")) && set({ logo: "" }));
on("no-accent", async () => (await ask("The event’s colour will be forgotten.", "Remove the colour")) && set({ accent: "" }));
on("as-last", async () => {
  const hasOwn = branding.logo || branding.accent || branding.thanks;
  if (hasOwn && !(await ask("This event’s own logo, colour and thanks will be lost.", "Replace them"))) return;
  await set(JSON.parse(byId("as-last").dataset.parts));
});
show(branding);
keepShown("/api/face", show);
