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
 * The `strip` for High Card runs along the dealer's side. A place between cards has a `ring` of this radius.
 * @typedef {{card: number, pitch: number, tall: number, band: number, aisle: number, strip: number, ring: number}} Plan
 */

/** @type {Plan} It has room for large labels, and for a finger on each place. */
export const FULL = { card: 66, pitch: 111, tall: 88, band: 56, aisle: FINGER, strip: 50, ring: 8 };
/** @type {Plan} Cards that a finger can hit on a phone. It has no room for labels. */
export const COMPACT = { card: 92, pitch: 109, tall: 128, band: 30, aisle: 40, strip: 92, ring: 11.5 };

/** @typedef {{x: number, y: number, width: number, height: number}} Box By its centre. */
/** @typedef {Box & {spot: string, kind: string, cell?: [number, number]}} Position Only a box has no cell. */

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
    const { tall, aisle, strip } = this.plan;
    const found = [];
    const add = (ranks, line, column, box = {}) => {
      const [kind, size] = ranks.length > 1 ? ["between", { width: FINGER, height: FINGER }] : ["card", { height: tall }];
      found.push({ kind, spot: spotOf(ranks), cell: [line, column], ...this.cells(line, column), ...size, ...box });
    };
    ROWS.forEach((row, side) => {
      const line = side ? 3 : 1;
      row.forEach((rank, index) => {
        add([rank], line, 2 * index);
        if (row[index + 1]) add([rank, row[index + 1]], line, 2 * index + 1);
      });
      add([row[5], "7"], line, 11, { y: this.cells(2, 0).y + (side ? 1 : -1) * (aisle / 2 + tall / 3) });
    });
    const columns = ROWS[0].map((rank, index) => [rank, ROWS[1][index]]);
    columns.forEach((ranks, index) => {
      add(ranks, 2, 2 * index);
      add([...ranks, ...(columns[index + 1] ?? ["7"])], 2, 2 * index + 1);
    });
    add(["7"], 2, 12);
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
