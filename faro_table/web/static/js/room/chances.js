// One bet's exact chances on the next turn, as the table works them out.

import { get } from "../api.js";
import { el, setText } from "../draw/dom.js";
import { _, LANGUAGE } from "../language.js";

const OUTCOMES = { win: _("Wins"), lose: _("Loses"), split: _("Split"), stand: _("Stands") };

export class Chances {
  #asked = "";

  /** @param {Element} parent */
  constructor(parent) {
    this.figures = el("dl");
    this.verdict = el("p");
    parent.append(el("div.chances", { "aria-live": "polite" }, this.figures, this.verdict));
  }

  /**
   * Asks the table only if the bet or the cards have changed.
   * @param {{spot: string, copper: boolean}} place
   * @param {StateView} state
   */
  async show({ spot, copper }, state) {
    const asked = JSON.stringify([spot, copper, state.cards, state.phase, state.rules]);
    if (asked === this.#asked) return;
    this.#asked = asked;
    let [figures, verdict] = [[], _("Choose a card.")];
    try {
      if (spot) {
        /** @type {ChancesView} */
        const found = await get(`/api/chances?${new URLSearchParams({ spot, copper: String(copper) })}`);
        figures = Object.entries(OUTCOMES).map(([key, words]) => drawFigure(key, words, found[key]));
        verdict = verdictInWords(state, edgeInWords(found.edge));
      }
    } catch (error) {
      verdict = error.message;
    }
    if (asked !== this.#asked) return;
    this.figures.replaceChildren(...figures);
    setText(this.verdict, verdict);
  }
}

/**
 * @param {string} key
 * @param {string} words
 * @param {string} fraction
 * @returns {HTMLElement}
 */
function drawFigure(key, words, fraction) {
  const figures = [el("dd", {}, percent(fraction)), el("dd.exact", {}, fraction)];
  return el("div", { "data-outcome": key }, el("dt", {}, words), ...figures);
}

/**
 * @param {StateView} state
 * @param {string} edge
 * @returns {string}
 */
function verdictInWords({ phase, dealing }, edge) {
  if (phase === "winner") return _("On this turn, with its losing card showing, {edge}.", { edge });
  return dealing ? _("On the next turn, {edge}.", { edge }) : _("From a fresh deck, {edge}.", { edge });
}

/**
 * @param {string} edge
 * @returns {string}
 */
function edgeInWords(edge) {
  if (edge === "0") return _("neither side has an edge");
  const share = percent(edge.replace("-", ""), 2);
  return edge.startsWith("-")
    ? _("the player’s edge is {share} of the stake", { share })
    : _("the bank’s edge is {share} of the stake", { share });
}

/**
 * @param {string} fraction
 * @param {number} [places]
 * @returns {string}
 */
function percent(fraction, places = 1) {
  const [above, below = 1] = fraction.split("/").map(Number);
  return (above / below).toLocaleString(LANGUAGE, { style: "percent", maximumFractionDigits: places });
}
