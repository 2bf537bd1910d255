// Dialogs, and the words with which the screen answers a tap.

import { closeDialog, openDialog, topDialog } from "../draw/dialog.js";
import { all, byId, setAttributes, setText } from "../draw/dom.js";

const TOAST_MS = 5000;
let toastTimer;

/** Make every `data-opens` and `data-closes` button work. */
export function wireSheets() {
  document.addEventListener("pointerdown", () => setText(byId("toast"), ""));
  document.addEventListener("click", ({ target }) => {
    if (!(target instanceof Element)) return;
    const opener = target.closest("[data-opens]");
    if (opener) open(opener.getAttribute("data-opens"));
    else if (target.matches("[data-closes]")) closeDialog(target.closest("dialog"));
  });
}

/** @param {string} id */
export function open(id) {
  const sheet = byId(id);
  setText(sheet.querySelector(".problem"), "");
  for (const form of sheet.querySelectorAll("form")) form.reset();
  setAttributes(sheet, { "data-fields": Boolean(sheet.querySelector("input")) });
  openDialog(sheet, { tapOutsideCloses: true });
  sheet.dispatchEvent(new Event("opened"));
}

/**
 * Ask a question that only this screen has. A stray tap beside it does not answer it.
 * @param {string} title
 * @param {string} question
 * @param {string} yes
 * @param {string} no
 * @returns {Promise<boolean>}
 */
export async function ask(title, question, yes, no) {
  for (const [part, words] of Object.entries({ title, question, yes, no })) setText(byId(`sure-${part}`), words);
  return (await openDialog(byId("sure"))) === "yes";
}

/** Close every sheet. */
export function closeAll() {
  for (const sheet of all("dialog[open]")) closeDialog(sheet);
}

/**
 * @param {string} id A form in a sheet.
 * @param {(fields: Record<string, string>) => boolean | Promise<boolean>} action True closes the sheet.
 */
export function onSubmit(id, action) {
  byId(id).addEventListener("submit", async (event) => {
    event.preventDefault();
    const fields = [...new FormData(event.target)].map(([name, value]) => [name, String(value)]);
    if (await action(Object.fromEntries(fields))) closeAll();
  });
}

/** @param {string} message Shown where the dealer is looking: in the top sheet, or over the table. */
export function complain(message) {
  const sheet = topDialog();
  if (sheet) setText(sheet.querySelector(".problem"), message);
  else tell(message, true);
}

/**
 * @param {string} message
 * @param {boolean} [refusal]
 */
export function tell(message, refusal = false) {
  setText(setAttributes(byId("toast"), { "data-refusal": refusal }), message);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => setText(byId("toast"), ""), TOAST_MS);
}
