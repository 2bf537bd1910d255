// The Setup page. It asks how the devices are over and over: often while the buttons are being tried.

import { get, giveUpAfter, post } from "./api.js";
import { openDialog } from "./draw/dialog.js";

const BUSY_MS = 150;
const IDLE_MS = 1000;
const ANSWER_TIMEOUT_MS = 3000;
const GRADES = { ok: "✓ OK", warning: "! Warning", failed: "✗ Failed", skipped: "Not checked" };

/**
 * @typedef {{devices: Record<string, {ok: boolean, message: string}>, dealing: boolean, trying: boolean,
 *   shoe: {heard: string, count: number, must_ask: boolean, asked: boolean},
 *   losses: string[], buttons: Record<string, {down: boolean, presses: number}>}} State
 */

/** @type {(id: string) => any} */
const element = (id) => document.getElementById(id);

/** How much the shoe had said before the page was opened. @type {number | undefined} */
let saidBefore;
/** What the last tap was refused with. It stays until the next tap. */
let refusal = "";
let shuttingDown = false;

/**
 * A live region is read aloud whenever it is written to, so write only what is new.
 * @param {Element} target
 * @param {string} text
 */
function say(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/** @param {string} message */
function showTrouble(message) {
  say(element("trouble"), message);
  element("trouble").hidden = !message || shuttingDown;
}

/**
 * @param {HTMLElement} row
 * @param {keyof GRADES} grade
 * @param {string} message
 */
function showFinding(row, grade, message) {
  row.dataset.grade = grade;
  say(row.querySelector(".grade"), GRADES[grade]);
  say(row.querySelector("p"), message);
}

/** @param {State} state */
function show(state) {
  for (const row of document.querySelectorAll("[data-device]")) {
    const health = state.devices[row.dataset.device];
    if (health) showFinding(row, health.ok ? "ok" : "failed", health.message);
  }
  element("losses").hidden = !state.losses.length;
  say(element("losses").querySelector("p"), state.losses.join(" "));
  const { heard, count, must_ask: mustAsk, asked } = state.shoe;
  saidBefore = Math.min(saidBefore ?? count, count);
  if (element("heard")) {
    say(element("heard"), (count > saidBefore && heard) || (asked ? "Deal one card that is not the next soda." : ""));
    element("try-shoe").hidden = state.dealing || !mustAsk;
    element("shoe-hint").hidden = state.dealing;
  }
  if (element("trying")) element("trying").hidden = !state.trying;
  for (const [name, { down, presses }] of Object.entries(state.buttons)) {
    const tile = document.querySelector(`[data-button="${name}"]`);
    tile.classList.toggle("down", down);
    tile.classList.toggle("heard", presses > 0);
    say(tile.querySelector("span"), presses ? `✓ heard ${presses}×` : "not yet");
  }
  element("mid-deal").hidden = !state.dealing;
}

/** Keep the page current until the table shuts down. */
async function follow() {
  while (!shuttingDown) {
    let state;
    try {
      state = await get("/api/setup", { signal: giveUpAfter(ANSWER_TIMEOUT_MS) });
      show(state);
      showTrouble(refusal);
    } catch (error) {
      showTrouble(error.message);
    }
    await new Promise((resume) => setTimeout(resume, state?.trying ? BUSY_MS : IDLE_MS));
  }
}

/**
 * @param {"check" | "shoe" | "walk" | "buttons" | "shutdown"} action
 * @returns {Promise<any>} The answer, or undefined if there is only trouble to show.
 */
async function ask(action) {
  try {
    refusal = "";
    return await post(`/api/setup/${action}`);
  } catch (error) {
    refusal = error.code === "offline" ? "" : error.message;
    showTrouble(error.message);
  }
}

/** Check the disk and the power, which is too slow to do over and over. */
async function check() {
  element("check").disabled = true;
  const answer = await ask("check");
  element("check").disabled = false;
  if (!answer) return;
  const rows = answer.findings.map(({ name, grade, message }) => {
    const row = element("finding").content.firstElementChild.cloneNode(true);
    row.querySelector("h3").textContent = name;
    showFinding(row, grade, message);
    return row;
  });
  element("findings").replaceChildren(...rows);
}

element("check").addEventListener("click", check);
element("try-shoe")?.addEventListener("click", () => ask("shoe"));
element("try-buttons")?.addEventListener("click", () => ask("buttons"));
element("walk")?.addEventListener("click", async () => {
  element("walking").hidden = !(await ask("walk"));
});
element("shut-down")?.addEventListener("click", async () => {
  if ((await openDialog(element("sure"))) !== "yes" || !(await ask("shutdown"))) return;
  shuttingDown = true;
  element("parts").hidden = element("trouble").hidden = true;
  element("goodnight").hidden = false;
});

follow();
check();
