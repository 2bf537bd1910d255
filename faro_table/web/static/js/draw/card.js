// A playing card, 100 by 140. The suits, courts and back are in art.svg.

import { NAMES } from "../language.js";
import { SUITS } from "../vocabulary.js";
import { svg } from "./dom.js";
import { cardInWords, rankOf } from "./words.js";

const pair = (y) => [
  [33, y],
  [67, y],
];
const middle = (...ys) => ys.map((y) => [50, y]);
const [CORNERS, EIGHT] = [[28, 112].flatMap(pair), [28, 56, 84, 112].flatMap(pair)];
const PIPS = {
  2: middle(28, 112),
  3: middle(28, 70, 112),
  4: CORNERS,
  5: [...CORNERS, ...middle(70)],
  6: [...CORNERS, ...pair(70)],
  7: [...CORNERS, ...pair(70), ...middle(49)],
  8: [...CORNERS, ...pair(70), ...middle(49, 91)],
  9: [...EIGHT, ...middle(70)],
  10: [...EIGHT, ...middle(42, 98)],
};

/**
 * @param {string} name A drawing in art.svg.
 * @param {string} [transform]
 * @returns {SVGElement}
 */
export function art(name, transform) {
  return svg("use", { href: `/static/art.svg#${name}`, transform });
}

/**
 * @param {string} suit `spades`
 * @returns {SVGElement}
 */
export function drawSuit(suit) {
  return svg("svg", { viewBox: "-11 -11 22 22", role: "img", "aria-label": NAMES.suits[suit] }, art(suit));
}

/**
 * @param {string | null} card `QS`; a rank alone, drawn with rosettes for pips; or null for the back.
 * @param {{jumbo?: boolean}} [style] A jumbo index keeps a small card legible.
 * @returns {SVGElement}
 */
export function drawCard(card, { jumbo = false } = {}) {
  const suit = SUITS[card?.slice(-1)] ?? "rosette";
  return svg(
    "svg",
    { class: `card ${suit}`, viewBox: "0 0 100 140", role: "img", "aria-label": cardInWords(card) },
    svg("rect", { class: "paper", x: 0.5, y: 0.5, width: 99, height: 139, rx: 6 }),
    ...(card ? face(rankOf(card), suit, jumbo) : [art("back")]),
  );
}

/**
 * Put a card in a holder, unless it is there already.
 * @param {HTMLElement} holder
 * @param {string | null | undefined} card `undefined` leaves the holder empty.
 */
export function showCard(holder, card) {
  const name = card === null ? "back" : (card ?? "");
  if (holder.dataset.card === name) return;
  holder.dataset.card = name;
  holder.replaceChildren(...(name ? [drawCard(card)] : []));
}

/**
 * @param {string} rank
 * @param {string} suit
 * @param {boolean} jumbo
 * @returns {SVGElement[]}
 */
function face(rank, suit, jumbo) {
  const squeeze = rank === "10" ? { textLength: 18, lengthAdjust: "spacingAndGlyphs" } : {};
  const index = () => {
    const parts = [
      svg("text", { x: 11.5, y: 21, ...squeeze }, rank),
      art(suit, "translate(11.5 33) scale(.6)"),
    ];
    return [svg("g", { transform: jumbo && "translate(-1.5 -4) scale(1.5)" }, ...parts)];
  };
  const transform = jumbo && "translate(50 70) scale(.76) translate(-50 -70)";
  return [svg("g", { transform }, ...figure(rank, suit)), ...bothWays(index)];
}

/**
 * @param {string} rank
 * @param {string} suit
 * @returns {SVGElement[]} The pips, or the court.
 */
function figure(rank, suit) {
  if (rank in PIPS)
    return PIPS[rank].map(([x, y]) => art(suit, `translate(${x} ${y}) scale(1 ${y > 70 ? -1 : 1})`));
  if (rank === "A") {
    return [
      svg("circle", { class: "wreath", cx: 50, cy: 70, r: 32 }),
      art(suit, "translate(50 69) scale(2.4)"),
    ];
  }
  const frame = svg("rect", { class: "frame", x: 21, y: 11, width: 58, height: 118, rx: 2 });
  return [frame, ...bothWays(() => [art(rank), art(suit, "translate(29 21) scale(.66)")])];
}

/**
 * @param {() => SVGElement[]} half
 * @returns {SVGElement[]} It upright, and again upside down.
 */
function bothWays(half) {
  return [...half(), svg("g", { transform: "rotate(180 50 70)" }, ...half())];
}
