// Where each place lies on the map, seen from the players' side. It is the shape of the printed cloth
// (hardware/layout.py), and tests/web/room/test_map.py holds the two together.
//
//   [ High card     ] [corner]
//   A  2  3  4   5  6
//                      7
//   K  Q  J  10  9  8

import { RANKS } from "../vocabulary.js";

/** Every length here is in units, of which the map is this many wide. */
export const WIDTH = 760;
/** The corner for heeled bets, and for groups that have no place of their own. */
export const OTHER = "other";
/** All that a table for novices offers. */
export const SIMPLE_SPOTS = [...RANKS, "high"];

const ROWS = [RANKS.slice(0, 6), RANKS.slice(7).reverse()];
const FINGER = 44;
const UNDER_STRIP = 8;
/** Room for the line round a region. */
const EDGE = 4;

/**
 * The sizes of a map. Behind each row of cards lies a `band` for its labels, and between the rows lies the `aisle`.
 * The `strip` for High Card runs along the dealer's side.
 * @typedef {{card: number, pitch: number, tall: number, band: number, aisle: number, strip: number}} Plan
 */

/** @type {Plan} The places of the printed cloth, with large labels. */
export const PRINTED = { card: 66, pitch: 111, tall: 88, band: 56, aisle: FINGER, strip: 50 };
/** @type {Plan} Room for a finger on every position, even those that the cloth does not mark. */
export const ROOMY = { ...PRINTED, band: FINGER, aisle: 3 * FINGER, strip: FINGER };
/** @type {Plan} Cards that a finger can hit on a phone. It has no room for labels. */
export const COMPACT = { card: 92, pitch: 109, tall: 128, band: 30, aisle: 40, strip: 92 };

/** @typedef {{x: number, y: number, width: number, height: number}} Box By its centre. */
/** @typedef {Box & {spot: string, kind: string, cell?: [number, number]}} Position A printed place has a cell. */

/**
 * @param {string[]} win
 * @param {string[]} [lose]
 * @returns {string} The spot as the table writes it.
 */
export function spotOf(win, lose = []) {
  const side = (ranks) => RANKS.filter((rank) => ranks.includes(rank)).join("-");
  return lose.length ? `${side(win)}/${side(lose)}` : side(win);
}

/**
 * The layout is a grid of cells. Its 13 columns are cards and gaps in turn, and its five lines are
 * a band, a row of cards, the aisle, a row of cards and a band.
 */
export class Grid {
  /** @param {Plan} plan */
  constructor(plan) {
    const { card, pitch, tall, band, aisle, strip } = (this.plan = plan);
    const margin = (WIDTH - 6 * pitch - card) / 2;
    this.xs = Array.from({ length: 14 }, (_, edge) => margin + Math.floor(edge / 2) * pitch + (edge % 2) * card);
    this.ys = [strip + UNDER_STRIP];
    for (const step of [band, tall, aisle, tall, band]) this.ys.push(this.ys[this.ys.length - 1] + step);
    this.height = this.ys[5] + EDGE;
  }

  /**
   * @param {number} line
   * @param {number} first
   * @param {number} [last]
   * @returns {Box} The cells of one line, from the first column to the last.
   */
  cells(line, first, last = first) {
    const [left, right, top, bottom] = [this.xs[first], this.xs[last + 1], this.ys[line], this.ys[line + 1]];
    return { x: (left + right) / 2, y: (top + bottom) / 2, width: right - left, height: bottom - top };
  }

  /** @returns {Position[]} */
  positions() {
    const { tall, aisle, strip, pitch } = this.plan;
    const found = [];
    const add = (kind, ranks, line, column, box = {}) => {
      const size = kind === "card" ? { height: tall } : { width: FINGER, height: FINGER };
      const cell = ["card", "pair", "square", "pot"].includes(kind) ? [line, column] : undefined;
      found.push({ kind, spot: spotOf(ranks), cell, ...this.cells(line, column), ...size, ...box });
    };
    const middle = this.cells(2, 0).y;
    const roomy = this.plan === ROOMY;

    ROWS.forEach((row, side) => {
      const [facing, line, band] = side ? [ROWS[0], 3, 4] : [ROWS[1], 1, 0];
      const out = (distance) => ({ y: middle + (side ? distance : -distance) });
      row.forEach((rank, index) => {
        const [column, before, next] = [2 * index, row[index - 1], row[index + 1]];
        add("card", [rank], line, column);
        if (side) add("pair", [rank, facing[index]], 2, column);
        if (next) add("pair", [rank, next], line, column + 1, roomy ? out(aisle / 2 + tall * 0.75) : {});
        else add("pair", [rank, "7"], line, column + 1, out(aisle / 2 + tall / 3));
        if (next && side) add("square", [rank, next, facing[index], facing[index + 1]], 2, column + 1);
        if (!roomy) return;
        if (before && next) add("row", [before, rank, next], band, column);
        for (const way of [-1, 1].filter((step) => row[index + step])) {
          const x = this.cells(2, column).x + way * (pitch / 2 - 24);
          add("triangle", [rank, row[index + way], facing[index]], 2, column, { x, ...out(FINGER) });
        }
        if (next) add("diagonal", [rank, facing[index + 1]], line, column + 1, out(aisle / 2 + tall / 4));
        if (index < 2) add("skip", [rank, row[index + 2]], band, column + 1);
        if (next && index > 2) add("skip", [next, row[index - 1]], band, column + 1);
      });
    });
    add("card", ["7"], 2, 12);
    add("pot", ["6", "7", "8"], 2, 11);
    const inStrip = (spot, first, last) => ({ kind: "box", spot, ...this.cells(0, first, last), y: strip / 2, height: strip });
    const corner = inStrip(OTHER, 9, 12);
    return [...found, inStrip("high", 0, 8), { ...corner, x: corner.x + 4, width: corner.width - 8 }];
  }
}

/**
 * Put an element of the map in its place. The styles turn the map round.
 * @template {HTMLElement} T
 * @param {T} node
 * @param {Box} box
 * @param {Grid} grid
 * @returns {T}
 */
export function placed(node, { x, y, width, height }, grid) {
  const shares = { x: x / WIDTH, y: y / grid.height, width: width / WIDTH, height: height / grid.height };
  for (const [name, share] of Object.entries(shares)) node.style.setProperty(`--${name}`, `${share * 100}%`);
  return node;
}
