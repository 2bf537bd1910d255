// Setting the order of the lamps by what the organiser sees.

import { post } from "../api.js";
import { ignoreDoubleTaps } from "../dealer/taps.js";
import { all, byId, setAttributes, setText } from "../draw/dom.js";
import { ask, keepShown, on, send } from "../page.js";

/** The answers to the questions before the one on show. @type {string[]} */
let answers = [];

/** @param {string[]} given Every answer so far, so that sending them twice does no harm. */
async function answer(given) {
  const { question } = await send("/api/lamps/order", { answers: given });
  byId("order-set").hidden = question !== null;
}

/**
 * @param {LampOrderView} order
 * @param {AbortSignal} signal
 */
async function show({ question, lit, answers: given }, signal) {
  answers = given;
  setAttributes(byId("asking"), { hidden: !question, "data-unsaved": Boolean(question && answers.length) });
  byId("not-asking").hidden = question !== null;
  if (!question) return;
  setText(byId("lamp-question"), question.words);
  byId("places").hidden = question.about !== "place";
  byId("colours").hidden = question.about !== "colour";
  byId("answer-again").disabled = !answers.length;
  for (const button of all("[data-answer]")) button.disabled = !question.choices.includes(button.dataset.answer);
  if (!lit) await post("/api/lamps/order", { answers }, signal); // The table has restarted.
}

for (const button of all("[data-answer]")) on(button, () => answer([...answers, button.dataset.answer]));
on("set-order", () => answer([]));
on("answer-again", () => answer(answers.slice(0, -1)));
on("stop-asking", async () => {
  const question = "The answers so far will be lost, and the lamps’ order stays as it was.";
  if (!answers.length || (await ask(question, "Forget the answers"))) await send("/api/lamps/order/stop");
});
ignoreDoubleTaps();
keepShown("/api/lamps/order", show);
