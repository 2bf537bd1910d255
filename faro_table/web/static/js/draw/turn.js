// The two cards of the turn, each over a plaque that says what it does.

import { _ } from "../language.js";
import { showCard } from "./card.js";
import { all, el, setAttributes, setText } from "./dom.js";
import { measured } from "./fit.js";

const PLAQUES = { loses: _("Loses"), wins: _("Wins"), void: _("Void"), soda: _("Soda") };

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
    cardsOfTurn(state).forEach(([card, fate], index) => {
      const [holder, plaque] = all(".holder, .plaque", this.places[index]);
      showCard(holder, card);
      setText(plaque, PLAQUES[fate]);
      setAttributes(plaque, { "data-fate": card && fate });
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
      [cards[cards.length - 1], "loses"],
      [null, "wins"],
    ];
  if (voided || !cards.length)
    return [
      [undefined, "loses"],
      [null, voided ? "void" : "soda"],
    ];
  if (!turn)
    return [
      [undefined, "loses"],
      [cards[0], "soda"],
    ];
  return [
    [cards[2 * turn - 1], "loses"],
    [cards[2 * turn], "wins"],
  ];
}
