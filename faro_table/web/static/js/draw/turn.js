// The two cards of the turn, each over a plaque that says what it does.

import { showCard } from "./card.js";
import { all, el, setAttributes, setText } from "./dom.js";
import { measured } from "./measure.js";

export class Turn {
  /** @param {Element} parent The cards grow to fill it, so it needs a height. */
  constructor(parent) {
    this.places = ["loser", "winner"].map((name) =>
      el(`div.${name}`, {}, el("div.holder"), el("span.plaque")),
    );
    this.node = measured(el("div.turn", {}, ...this.places));
    parent.append(this.node);
  }

  /** @param {StateView} state */
  show(state) {
    cardsOfTurn(state).forEach(([card, words], index) => {
      const [holder, plaque] = all(".holder, .plaque", this.places[index]);
      showCard(holder, card);
      setText(plaque, words);
      setAttributes(plaque, { "data-fate": card && words.toLowerCase() });
    });
  }
}

/**
 * @param {StateView} state
 * @returns {[string | null | undefined, string][]} The losing pile's card and the winning pile's.
 */
function cardsOfTurn({ cards, turn, phase, voided }) {
  if (phase === "winner")
    return [
      [cards[cards.length - 1], "Loses"],
      [null, "Wins"],
    ];
  if (voided || !cards.length)
    return [
      [undefined, "Loses"],
      [null, voided ? "Void" : "Soda"],
    ];
  if (!turn)
    return [
      [undefined, "Loses"],
      [cards[0], "Soda"],
    ];
  return [
    [cards[2 * turn - 1], "Loses"],
    [cards[2 * turn], "Wins"],
  ];
}
