// The two piles as recorded, turn by turn, to compare with the real ones. The soda begins the winners' pile.

import { drawSuit } from "../draw/card.js";
import { el, setAttributes, setText, syncList, withSpoken } from "../draw/dom.js";
import { cardInWords, rankOf } from "../draw/words.js";
import { _, NAMES } from "../language.js";
import { SUITS } from "../vocabulary.js";
import { onTap } from "./taps.js";

/**
 * @param {HTMLElement} parent
 * @param {(string | null)[]} cards
 * @param {number | undefined} marked The position to pick out.
 * @param {(position: number) => void} onCard
 */
export function showPiles(parent, cards, marked, onCard) {
  const turns = Array.from({ length: cards.length && Math.floor(cards.length / 2) + 1 }, (_, turn) => turn);
  const draw = (turn) => {
    const name = turn ? (2 * turn === NAMES.positions.length ? _("Hock") : String(turn)) : _("Soda");
    const place = (position) => onTap(el("button", { "data-position": position }), () => onCard(position));
    return el("div", { "data-rows": !turn && `${_("Losers")}\n${_("Winners")}` }, el("small", {}, name), place(2 * turn), place(2 * turn + 1));
  };
  syncList(parent, turns, String, draw);
  for (const button of parent.querySelectorAll("button")) {
    const position = Number(button.dataset.position);
    showPlace(button, position, cards[position - 1]);
    setAttributes(button, { "aria-current": position === marked });
  }
}

/**
 * @param {HTMLElement} button
 * @param {number} position
 * @param {string | null | undefined} card
 */
function showPlace(button, position, card) {
  if (button.dataset.card === String(card)) return;
  const suit = SUITS[card?.slice(-1)];
  setAttributes(button, { "data-card": String(card), class: suit, hidden: card === undefined });
  button.replaceChildren(
    ...withSpoken(el("span", {}, card ? rankOf(card) : "?"), suit ? drawSuit(suit) : ""),
  );
  setText(button.lastChild, `${NAMES.positions[position - 1]}: ${cardInWords(card)}`);
}
