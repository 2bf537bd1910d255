// Choosing any bet: which way it goes, and on which cards.

import { el, setAttributes, setText } from "../draw/dom.js";
import { OTHER, spotOf } from "../draw/positions.js";
import { placeInWords, theCard } from "../draw/words.js";
import { _ } from "../language.js";
import { RANKS } from "../vocabulary.js";

/** @typedef {{spot: string, copper: boolean}} Place */

export class Picker {
  /** @type {Place} An empty spot means that no card is chosen yet. */
  place = { spot: "", copper: false };
  #sides = { win: [], lose: [] };

  /**
   * @param {Element} parent
   * @param {() => void} onChange
   */
  constructor(parent, onChange) {
    this.onChange = onChange;
    this.ways = [false, true].map((copper) => {
      const button = el("button", { type: "button", "data-way": copper ? "lose" : "win" }, el("b"), el("small"));
      button.addEventListener("click", () => this.#change({ copper }));
      return button;
    });
    this.keys = RANKS.map((rank) => {
      const key = el("button", { type: "button", "data-rank": rank }, rank, el("small"));
      key.addEventListener("click", () => this.#cycle(rank));
      return key;
    });
    this.more = el(
      "details",
      {},
      el("summary", {}, _("Bet on several cards")),
      el("p.muted", {}, _("Tap a card to add it. Tap again to back it the other way: a heeled bet.")),
      el("div.keys", {}, ...this.keys),
    );
    this.wayGroup = el("div.ways", { role: "group", "aria-label": _("Which way") }, ...this.ways);
    parent.append(el("div.picker", {}, this.wayGroup, this.more));
  }

  /**
   * @param {string} spot A spot, or the layout's corner for other bets.
   * @param {RulesView} rules
   * @param {boolean} [copper]
   */
  start(spot, rules, copper = false) {
    const ranked = spot !== "high" && !spot.includes(">");
    const [win = [], lose = []] = ranked && spot !== OTHER ? spot.split("/").map((side) => side.split("-")) : [];
    this.#sides = { win, lose };
    this.more.hidden = !ranked || rules.bets === "simple";
    setAttributes(this.more, { open: win.length + lose.length !== 1 });
    this.wayGroup.hidden = spot.includes(">");
    this.#change({ spot: spot === OTHER ? "" : spot, copper });
  }

  /** @returns {string} What the bet is on. */
  get title() {
    const { spot } = this.place;
    if (spot === "high") return _("High card");
    const [loser, winner] = spot.split(">");
    if (winner) return _("{loser} loses, then {winner} wins", { loser, winner });
    if (RANKS.includes(spot)) return theCard(spot).replace(/^./, (first) => first.toUpperCase());
    return placeInWords({ spot }).replaceAll("-", ", ") || _("Choose cards");
  }

  /** @param {string} rank One tap adds it, the next reverses it (if other ranks remain), and the next removes it. */
  #cycle(rank) {
    const was = this.#sides;
    let [win, lose] = [was.win, was.lose].map((side) => side.filter((other) => other !== rank));
    if (!was.win.includes(rank) && !was.lose.includes(rank)) win.push(rank);
    else if (was.win.includes(rank) && win.length) lose.push(rank);
    if (!win.length) [win, lose] = [lose, []];
    this.#sides = { win, lose };
    this.#change({ spot: spotOf(win, lose) });
  }

  /** @param {Partial<Place>} change */
  #change(change) {
    const { spot, copper } = (this.place = { ...this.place, ...change });
    const labels = spot === "high" ? [_("Winner higher"), _("Winner lower")] : [_("To win"), _("To lose")];
    this.ways.forEach((button, coppered) => {
      setText(button.firstChild, labels[coppered]);
      setText(button.lastChild, coppered ? _("with a copper") : _("the plain bet"));
      setAttributes(button, { "aria-pressed": copper === Boolean(coppered) });
    });
    const backed = copper ? ["lose", "win"] : ["win", "lose"];
    this.keys.forEach((key, index) => {
      const way = backed[[this.#sides.win, this.#sides.lose].findIndex((side) => side.includes(RANKS[index]))];
      setText(key.lastChild, { win: _("win"), lose: _("lose") }[way] ?? "");
      setAttributes(key, { "data-way": way, "aria-pressed": Boolean(way) });
    });
    this.onChange();
  }
}
