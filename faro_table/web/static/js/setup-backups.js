// The organiser's part of the Setup page: downloading a backup or the logs, and restoring a backup.

import { get, post } from "./api.js";
import { download } from "./download.js";
import { openDialog } from "./draw/dialog.js";

const LOOK_MS = 500;

/** @type {(id: string) => any} */
const element = (id) => document.getElementById(id);
const [chooser, sure] = [element("backup-file"), element("sure-restore")];

/** The backup that the dialog asks about. @type {string} */
let upload;

/**
 * Do one thing at a time, and say how it went.
 * @param {string} meanwhile
 * @param {() => Promise<string>} work
 */
async function busy(meanwhile, work) {
  const buttons = [...element("keeping").querySelectorAll("button")];
  for (const button of buttons) button.disabled = true;
  element("keeping-problem").textContent = "";
  element("keeping-news").textContent = meanwhile;
  try {
    element("keeping-news").textContent = await work();
  } catch (error) {
    element("keeping-news").textContent = "";
    element("keeping-problem").textContent = error.message;
  }
  for (const button of buttons) button.disabled = false;
}

/**
 * @param {File} file
 * @returns {Promise<string>}
 */
async function check(file) {
  // The table would hang up on it, and the browser would then give no reason.
  if (file.size > Number(chooser.dataset.mostBytes)) throw new Error(chooser.dataset.tooLarge);
  const headers = { "Content-Type": "application/octet-stream" };
  const checked = await get("/api/restore/check", { method: "POST", headers, body: file });
  upload = checked.upload;
  for (const part of ["holds", "replaces", "missing"]) element(`restore-${part}`).textContent = checked[part];
  element("restore-decks").textContent = checked.decks.join(", ");
  element("restore-decks").parentElement.hidden = !checked.decks.length;
  openDialog(sure).then((answer) => answer === "yes" && busy("Restoring…", restore));
  return "";
}

/** @returns {Promise<string>} How it went, once the table is back. */
async function restore() {
  const { restores } = await post("/api/restore", { upload });
  for (;;) {
    await new Promise((resume) => setTimeout(resume, LOOK_MS));
    const state = await get("/api/setup").catch(() => null);
    if (state?.restores > restores) return state.restored;
  }
}

for (const button of document.querySelectorAll("[data-download]")) {
  const url = button.getAttribute("data-download");
  button.addEventListener("click", () => busy("Making it…", async () => `Saved as ${await download(url)}.`));
}
element("restore").addEventListener("click", () => chooser.click());
chooser.addEventListener("change", async () => {
  const [file] = chooser.files;
  if (file) await busy("Checking the backup…", () => check(file));
  chooser.value = "";
});
