// What the steps share: acting on a tap, telling of trouble, and the way to the next step.

import { get, giveUpAfter, post } from "../api.js";
import { byId, setText } from "../draw/dom.js";

/**
 * Brings one step up to date. It is called over and over.
 * @typedef {(state: FirstStartView, standing: StandingView) => Promise<void> | void} Show
 */

const ANSWER_MS = 10_000;
/** The settings that are typed here. A refusal begins with the key, where this page has a label. */
const LABELS = {
  "web.pin": "The dealer’s PIN",
  "web.organiser_pin": "The organiser’s PIN",
  "table.name": "The table’s name",
  "casekeeper.address": "The strip’s address",
  "shoe.port": "The port",
};

/** What the last tap was refused with. It stays until the next tap. */
let refusal = "";
/** One thing at a time, so that an old answer is never drawn over a newer one. */
let queue = Promise.resolve();
/** @type {() => Promise<void>} */
let draw = async () => {};

/** @param {string} message */
function showTrouble(message) {
  setText(byId("trouble"), message);
  byId("trouble").hidden = !message;
}

/** @returns {Promise<void>} Once the page shows the table as it is. */
function refresh() {
  return (queue = queue
    .then(draw)
    .then(() => showTrouble(refusal))
    .catch((error) => {
      if (error.status === 401 || error.status === 403) location.reload();
      else showTrouble(error.message);
    }));
}

/**
 * @param {() => Promise<void>} drawPage
 * @param {number} everyMs
 */
export async function keepDrawing(drawPage, everyMs) {
  draw = drawPage;
  for (;;) {
    await refresh();
    await new Promise((resume) => setTimeout(resume, everyMs));
  }
}

/**
 * A second tap that comes before the first has been answered is dropped.
 * @param {HTMLElement} target A button, or a form to submit.
 * @param {() => Promise<unknown> | void} action
 */
export function on(target, action) {
  target.addEventListener(target instanceof HTMLFormElement ? "submit" : "click", async (event) => {
    event.preventDefault();
    if (document.body.hasAttribute("aria-busy")) return;
    document.body.setAttribute("aria-busy", "true");
    refusal = "";
    queue = queue.then(action).catch((error) => {
      refusal = error.message.replace(/^(?:\w+: )?(\w+\.\w+)/, (whole, key) => LABELS[key] ?? whole);
    });
    await refresh();
    document.body.removeAttribute("aria-busy");
  });
}

/**
 * A request that is lost on the Wi-Fi would hold up every tap behind it, so none waits for ever.
 * @param {string} url
 * @returns {Promise<any>}
 */
export function look(url) {
  return get(url, { signal: giveUpAfter(ANSWER_MS) });
}

/**
 * @param {string} url
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export function send(url, body) {
  return post(url, body, giveUpAfter(ANSWER_MS));
}

/**
 * @param {string} step
 * @returns {Promise<FirstStartView>}
 */
export function goTo(step) {
  return send("/api/first-start", { step });
}

/**
 * @param {HTMLElement} section The step that is being left.
 * @returns {Promise<FirstStartView>}
 */
export function goOnFrom(section) {
  return goTo(section.nextElementSibling.id);
}

/**
 * @param {string} key Of the buttons' `data-` attribute.
 * @param {string | undefined} chosen
 */
export function showChoice(key, chosen) {
  for (const button of document.querySelectorAll(`[data-${key}]`))
    button.setAttribute("aria-pressed", String(button.dataset[key] === chosen));
}

/**
 * @param {string} key Of the buttons' `data-` attribute.
 * @param {(choice: string) => Promise<unknown> | void} action
 */
export function onChoice(key, action) {
  for (const button of document.querySelectorAll(`[data-${key}]`))
    on(button, () => action(button.getAttribute(`data-${key}`)));
}
