// A playing card, 100 by 140. The courts are in art.svg.

import { NAMES } from "../language.js";
import { SUITS } from "../vocabulary.js";
import { svg } from "./dom.js";
import { cardInWords, rankOf } from "./words.js";

/**
 * Each lies within 10 of the point at which it begins, so that many pips can be one path. A browser draws that
 * far sooner than an element for each pip.
 */
export const SUIT_PATHS = {
  spades: "m0-10c-2.6 4.6-8.6 7.6-8.6 12.2a4.2 4.2 0 0 0 7.7 2.3c-.2 2.5-1 4.3-2.5 5.5h6.8c-1.5-1.2-2.3-3-2.5-5.5a4.2 4.2 0 0 0 7.7-2.3c0-4.6-6-7.6-8.6-12.2z",
  hearts: "m0 10c-2.4-5-9-10.2-9-14.7 0-5.7 7.6-6.5 9-.5 1.4-6 9-5.2 9 .5 0 4.5-6.6 9.7-9 14.7z",
  diamonds: "m0-10.5q3.4 5.7 8 10.5-4.6 4.8-8 10.5-3.4-5.7-8-10.5 4.6-4.8 8-10.5z",
  clubs: "m-2.2-1.7a4.4 4.4 0 1 1 4.4 0a4.4 4.4 0 1 1-1.3 5.5c.1 2.8 .9 5 2.5 6.2h-6.8c1.6-1.2 2.4-3.4 2.5-6.2a4.4 4.4 0 1 1-1.3-5.5z",
  rosette: "m0-9q1.3 6 5 4-2 3.7 4 5-6 1.3-4 5-3.7-2-5 4-1.3-6-5-4 2-3.7-4-5 6-1.3 4-5 3.7 2 5-4z",
};

const [CLARET, GILT] = ["#7c1a20", "#d9ab55"];
const LATTICE = "M10 10l20 20 20-20 20 20 20-20M10 30l20-20 20 20 20-20 20 20M10 30l80 80M10 50l80 80M10 70l60 60M10 90l40 40M10 110l20 20M30 30l60 60M50 30l40 40M70 30l20 20M90 30l-80 80M90 50l-80 80M90 70l-60 60M90 90l-40 40M90 110l-20 20M70 30l-60 60M50 30L10 70M30 30L10 50M10 10h80v120H10z";

const pair = (y) => [`33 ${y}`, `67 ${y}`];
const [CORNERS, EIGHT] = [pair(28), [...pair(28), ...pair(56)]];
/** For each rank, the pips that both halves of the card have, and then those that only the upright half has. */
const PIPS = {
  2: [["50 28"], []],
  3: [["50 28"], ["50 70"]],
  4: [CORNERS, []],
  5: [CORNERS, ["50 70"]],
  6: [CORNERS, pair(70)],
  7: [CORNERS, [...pair(70), "50 49"]],
  8: [[...CORNERS, "50 49"], pair(70)],
  9: [EIGHT, ["50 70"]],
  10: [[...EIGHT, "50 42"], []],
};

/**
 * @param {string} name A suit, or a court in art.svg.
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
    ...(card ? face(rankOf(card), suit, jumbo) : back()),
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

/** @returns {SVGElement[]} It shows at every turn, and a drawing from another file is slow to show. */
function back() {
  const oval = (rx, ry, paint) => svg("ellipse", { cx: 50, cy: 70, rx, ry, stroke: GILT, ...paint });
  return [
    svg("rect", { x: 6, y: 6, width: 88, height: 128, rx: 3, fill: CLARET }),
    svg("path", { d: LATTICE, fill: "none", stroke: GILT, "stroke-width": 0.7 }),
    oval(22, 28, { fill: CLARET, "stroke-width": 1.6 }),
    oval(18, 24, { fill: "none", "stroke-width": 1.5, "stroke-dasharray": "0 3.4", "stroke-linecap": "round" }),
    svg("path", { d: SUIT_PATHS.rosette, transform: "translate(50 70) scale(1.5 2)", fill: GILT }),
  ];
}

/**
 * @param {string} rank
 * @param {string} suit
 * @param {boolean} jumbo
 * @returns {SVGElement[]} The upright half, and then the half that is upside down.
 */
function face(rank, suit, jumbo) {
  const squeeze = rank === "10" ? { textLength: 18, lengthAdjust: "spacingAndGlyphs" } : {};
  const scaled = (transform, parts) => (jumbo ? [svg("g", { transform }, ...parts)] : parts);
  const half = (upright) => [
    ...scaled("translate(50 70) scale(.76) translate(-50 -70)", figure(rank, suit, upright)),
    ...scaled("translate(-1.5 -4) scale(1.5)", [
      svg("text", { x: 11.5, y: 21, ...squeeze }, rank),
      art(suit, "translate(11.5 33) scale(.6)"),
    ]),
  ];
  return [...half(true), svg("g", { transform: "rotate(180 50 70)" }, ...half(false))];
}

/**
 * @param {string} rank
 * @param {string} suit
 * @param {boolean} upright What is drawn only once goes with the upright half.
 * @returns {SVGElement[]} One half of the pips, or of the court.
 */
function figure(rank, suit, upright) {
  if (rank in PIPS) {
    const pips = upright ? PIPS[rank].flat() : PIPS[rank][0];
    return [svg("path", { d: pips.map((centre) => `M${centre}${SUIT_PATHS[suit]}`).join("") })];
  }
  if (rank === "A") {
    return upright ? [svg("circle", { class: "wreath", cx: 50, cy: 70, r: 32 }), art(suit, "translate(50 69) scale(2.4)")] : [];
  }
  const court = [art(rank), art(suit, "translate(29 21) scale(.66)")];
  return upright ? [svg("rect", { class: "frame", x: 21, y: 11, width: 58, height: 118, rx: 2 }), ...court] : court;
}
