// A playing card, 100 by 140. The courts and the back are in art.svg.

import { NAMES } from "../language.js";
import { SUITS } from "../vocabulary.js";
import { svg } from "./dom.js";
import { cardInWords, rankOf } from "./words.js";

/**
 * Each lies within 10 of the origin. They are not in art.svg, because a browser styles and lays out a `use` element
 * far more slowly than a path, and a card has up to twelve.
 */
export const SUIT_PATHS = {
  spades: "M0-10C-2.6-5.4-8.6-2.4-8.6 2.2a4.2 4.2 0 0 0 7.7 2.3C-1.1 7-1.9 8.8-3.4 10h6.8C1.9 8.8 1.1 7 .9 4.5A4.2 4.2 0 0 0 8.6 2.2C8.6-2.4 2.6-5.4 0-10z",
  hearts: "M0 10C-2.4 5-9-.2-9-4.7-9-10.4-1.4-11.2 0-5.2 1.4-11.2 9-10.4 9-4.7 9-.2 2.4 5 0 10z",
  diamonds: "M0-10.5Q3.4-4.8 8 0 3.4 4.8 0 10.5-3.4 4.8-8 0-3.4-4.8 0-10.5z",
  clubs: "M-2.2-1.7a4.4 4.4 0 1 1 4.4 0A4.4 4.4 0 1 1 .9 3.8C1 6.6 1.8 8.8 3.4 10h-6.8C-1.8 8.8-1 6.6-.9 3.8A4.4 4.4 0 1 1-2.2-1.7z",
  rosette: "M0-9Q1.3-3 5-5 3-1.3 9 0 3 1.3 5 5 1.3 3 0 9-1.3 3-5 5-3 1.3-9 0-3-1.3-5-5-1.3-3 0-9z",
};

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
 * @param {string} name A suit, or a drawing in art.svg.
 * @param {string} [transform]
 * @returns {SVGElement}
 */
function art(name, transform) {
  if (name in SUIT_PATHS) return svg("path", { d: SUIT_PATHS[name], transform });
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
