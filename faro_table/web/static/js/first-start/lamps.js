// The step that walks the lamps, and sets their order by what is seen.

import { byId, setText } from "../draw/dom.js";
import { goOnFrom, look, on, onChoice, send, showChoice } from "./page.js";

/** The answers to the questions before the one on show. @type {string[]} */
let answers = [];

/** @param {string[]} given Every answer so far, so that sending them twice does no harm. */
async function answer(given) {
  const { question } = await send("/api/lamps/order", { answers: given });
  byId("order-set").hidden = question !== null;
}

/** @type {import("./page.js").Show} */
export async function showLamps(state, { done: working, words }) {
  /** @type {LampOrderView} */
  const order = await look("/api/lamps/order");
  const { question } = order;
  answers = order.answers;
  if (question && !order.lit) await answer(answers); // after a restart
  showChoice("lamps", state.lamps);
  byId("wled").hidden = state.lamps !== "wled" || question !== null;
  byId("wled-address").defaultValue = state.lamp_address ?? ""; // what is being typed stays
  setText(byId("lamp-fault"), working || state.lamps === "none" ? "" : words);
  byId("walking").hidden = !working || question !== null;
  byId("lamp-types").hidden = byId("lamps").querySelector(".onward").hidden = question !== null;
  byId("asking").hidden = question === null;
  if (!question) return;
  setText(byId("question"), question.words);
  byId("places").hidden = question.about !== "place";
  byId("colours").hidden = question.about !== "colour";
  byId("answer-again").disabled = !answers.length;
  for (const button of document.querySelectorAll("[data-answer]"))
    button.disabled = !question.choices.includes(button.dataset.answer);
}

onChoice("lamps", async (type) => {
  await send("/api/settings", { casekeeper: { type } });
  if (type === "none") await goOnFrom(byId("lamps"));
});
on(byId("wled"), () => send("/api/settings", { casekeeper: { address: byId("wled-address").value } }));
onChoice("answer", (seen) => answer([...answers, seen]));
on(byId("walk"), () => send("/api/setup/walk"));
on(byId("set-order"), () => answer([]));
on(byId("answer-again"), () => answer(answers.slice(0, -1)));
on(byId("stop-asking"), () => send("/api/lamps/order/stop"));
