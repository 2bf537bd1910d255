// Help for guests: the game in four pictures before they play, and a tip for each turn while they do.

import { drawCard } from "../draw/card.js";
import { drawStake, showStake } from "../draw/chip.js";
import { el, setText } from "../draw/dom.js";
import { FATE_NAMES } from "../draw/words.js";
import { _ } from "../language.js";

/**
 * @param {StateView} state
 * @returns {string} One thing that a guest who has just walked up may not know. It changes with each turn.
 */
export function tipFor({ rules, turn, last_turn, dealing, in_doubt }) {
  if (in_doubt) return "";
  if (!dealing) return _("Bets open when the dealer begins a deal.");
  if (last_turn?.calls.length) return _("Call the turn: put a chip in the box that names the next two cards.");
  const tips = [
    _("A win is even money. Suits never matter."),
    _("A copper on your chip backs the card to lose."),
    rules.bets === "all" && _("A chip between cards backs every card that it touches."),
    _("High card wins if the second card is the higher. The ace is low."),
    rules.stakes_stay && _("A stake that wins stays down until you pick it up."),
    _("Move your chips between turns, but not once the first card shows."),
    _("The lamps below show the cards that are already out."),
  ].filter(Boolean);
  return String(tips[turn % tips.length]);
}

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
