// What became of this player's bets, and why.

import { get } from "../api.js";
import { byId, el } from "../draw/dom.js";
import { _ } from "../language.js";
import { signed } from "./words.js";

const TITLES = { won: _("Won"), lost: _("Lost"), split: _("Split"), wash: _("Wash"), push: _("Push"), dead: _("Dead"), returned: _("Returned") };

let asked = "";

/**
 * Asks the table only when a turn has settled or the player's chips have changed.
 * @param {StateView} state
 * @param {PlayerView} me
 */
export async function showResults(state, me) {
  const moment = JSON.stringify([me.name, state.deal, state.turn, state.voided, state.corrections, me.result]);
  if (moment === asked) return;
  asked = moment;
  try {
    /** @type {ResultsView} */
    const { results } = await get("/api/seat/results");
    if (moment !== asked) return;
    const earlier = results.filter(({ turn }) => turn !== state.turn);
    const dated = earlier.map((told) => (told.turn ? { ...told, why: _("Turn {turn}. {why}", told) } : told));
    byId("latest").replaceChildren(...results.filter(({ turn }) => turn === state.turn).map(drawResult));
    byId("earlier").replaceChildren(...dated.map(drawResult));
    byId("history").hidden = !earlier.length;
  } catch {
    asked = ""; // the next state asks again
  }
}

/**
 * @param {ResultView} told
 * @returns {HTMLElement}
 */
function drawResult({ result, what, gain, why }) {
  const heading = el("b", {}, TITLES[result] ? `${TITLES[result]}: ${what}` : what);
  const words = el("p", {}, heading, el("small", {}, why));
  return el("li", { "data-result": result }, words, el("strong", { "data-sign": Math.sign(gain) }, gain ? signed(gain) : ""));
}
