// What the cashier's page and Close up both do: ask a question, show a problem, and follow the table.

import { openDialog } from "../draw/dialog.js";
import { byId, el, setText } from "../draw/dom.js";
import { follow } from "../live.js";

/** @type {Set<HTMLElement>} */
const busy = new Set();

/**
 * Do some work, and show its error if it has one. A second tap on the same control meanwhile does nothing.
 * @param {HTMLElement} control
 * @param {() => Promise<unknown>} work
 */
export async function attempt(control, work) {
  if (busy.has(control)) return;
  busy.add(control);
  setText(byId("problem"), "");
  try {
    await work();
  } catch (error) {
    setText(byId("problem"), error.message);
  } finally {
    busy.delete(control);
  }
}

/**
 * @param {string} id Of a button.
 * @param {() => Promise<unknown>} work
 */
export function onClick(id, work) {
  byId(id).addEventListener("click", () => attempt(byId(id), work));
}

/**
 * @param {string} id Of a form.
 * @param {() => Promise<unknown>} work
 */
export function onSubmit(id, work) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(byId(id), work);
  });
}

/**
 * @param {string} text
 * @param {...string} answers
 * @returns {Promise<string>} The answer that was tapped, or "" for Cancel.
 */
export function ask(text, ...answers) {
  const buttons = answers.map((value) => el("button.primary", { value }, value));
  setText(byId("question-text"), text);
  byId("answers").replaceChildren(...buttons, el("button", { value: "", autofocus: true }, "Cancel"));
  return openDialog(byId("question"));
}

/** @param {(state: StateView) => void} show */
export function followTable(show) {
  const lost = "The table cannot be reached.";
  follow("/api/stream", show, (link) => {
    if (link !== "live") setText(byId("problem"), lost);
    else if (byId("problem").textContent === lost) setText(byId("problem"), "");
  });
}
