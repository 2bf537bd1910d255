// The game in four pictures, for the board between deals and for a phone that has no seat yet.

import { drawCard } from "../draw/card.js";
import { drawStake, showStake } from "../draw/chip.js";
import { el, setText } from "../draw/dom.js";
import { FATE_NAMES } from "../draw/words.js";
import { _ } from "../language.js";

export class Lesson {
  /** @param {Element} parent */
  constructor(parent) {
    this.split = el("span");
    const steps = [
      [[staked("9S", false)], _("Back a card"), _("Suits never matter.")],
      [[fated("QH", "loses"), fated("9D", "wins")], _("Two cards a turn"), _("The first loses. The second wins.")],
      [[staked("QS", true)], _("Or copper it"), _("A copper backs a card to lose.")],
      [[fated("5C", "loses"), fated("5H", "wins")], _("A pair is a split"), this.split],
    ];
    const drawStep = ([cards, title, words]) =>
      el("li", {}, el("div.picture", { "aria-hidden": true }, ...cards), el("b", {}, title), el("p", {}, words));
    parent.append(el("ol.lesson", { "aria-label": _("How to play") }, ...steps.map(drawStep)));
  }

  /** @param {StateView} state */
  show({ rules }) {
    setText(this.split, rules.split === "all" ? _("The bank takes all the stake.") : _("The bank takes half the stake."));
  }
}

/**
 * @param {string} card
 * @param {boolean} copper
 * @returns {HTMLElement}
 */
function staked(card, copper) {
  const stake = drawStake();
  showStake(stake, { seat: copper ? 1 : 0, chips: 5, copper });
  return el("div", {}, drawCard(card), stake);
}

/**
 * @param {string} card
 * @param {string} fate
 * @returns {HTMLElement}
 */
function fated(card, fate) {
  return el("div", {}, drawCard(card), el("span.plaque", { "data-fate": fate }, FATE_NAMES[fate]));
}
