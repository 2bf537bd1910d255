// The casekeeper on a screen: the frame that lights the real lamps, with a letter on each.

import { _ } from "../language.js";
import { RANKS } from "../vocabulary.js";
import { el, setAttributes, setText, withSpoken } from "./dom.js";
import { FATE_NAMES } from "./words.js";

const FATES = { S: _("soda"), L: _("lost"), W: _("won"), H: _("hock") };
/** Each lamp shows the first letter of its word, so these words must begin differently in every language. */
export const LETTERS = Object.fromEntries(Object.entries(FATES).map(([fate, word]) => [fate, word[0].toUpperCase()]));

export class Casekeeper {
  /** @type {string[]} What each rank showed last. A card changes only a few of them. */
  #shown = [];

  /**
   * @param {Element} parent
   * @param {{onRank?: (rank: string) => void}} [options] With `onRank`, each rank is a key.
   */
  constructor(parent, { onRank } = {}) {
    this.ranks = RANKS.map((rank) => {
      const lamps = el("span.lamps", {}, ...Array.from({ length: 4 }, () => el("i.lamp")));
      const parts = withSpoken(el("b", {}, rank), el("span.tag"), lamps);
      const node = el(onRank ? "button.rank" : "div.rank", { "data-rank": rank }, ...parts);
      if (onRank) node.addEventListener("click", () => onRank(rank));
      return node;
    });
    this.node = el("div.casekeeper", {}, el("div.ranks", {}, ...this.ranks));
    parent.append(this.node);
  }

  /** @param {StateView} state */
  show({ lamps, newest, tab, cases, dead }) {
    RANKS.forEach((rank, index) => {
      const node = this.ranks[index];
      const stock = dead.includes(rank) ? "dead" : cases.includes(rank) && "case";
      const lit = [lamps.slice(4 * index, 4 * index + 4), stock, newest.filter((lamp) => Math.floor(lamp / 4) === index)].join();
      if (this.#shown[index] === lit) return;
      this.#shown[index] = lit;
      const told = [rank, ...Array.from(tab[rank], (fate) => FATES[fate]), FATE_NAMES[stock]];
      setAttributes(node, { "data-stock": stock });
      setText(node.lastChild, told.filter(Boolean).join(", "));
      setText(node.querySelector(".tag"), FATE_NAMES[stock] ?? "");
      node.querySelectorAll(".lamp").forEach((lamp, place) => {
        const number = 4 * index + place;
        const fate = lamps[number];
        setAttributes(lamp, { "data-fate": fate, "data-letter": LETTERS[fate], "data-newest": newest.includes(number) });
      });
    });
  }
}
