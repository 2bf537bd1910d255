// Where each card and each chip position lies on the layout, seen from the players' side.
//
//   A  2  3  4   5  6
//                      7
//   K  Q  J  10  9  8

import { RANKS } from "../vocabulary.js";

export const WIDTH = 760;
/** The corner for heeled bets, and for groups that have no position of their own. */
export const OTHER = "other";
/** All that a table for novices offers. */
export const SIMPLE_SPOTS = [...RANKS, "high"];

const ROWS = [RANKS.slice(0, 6), RANKS.slice(7).reverse()];
const FINGER = 44;

/** Room for a finger on every position; and larger cards, for a layout on which only they are touched. */
export const ROOMY = { card: 68, pitch: 112, margin: FINGER, aisle: 3 * FINGER, box: 108, height: 412 };
export const CLOSE = { card: 92, pitch: 109, margin: 22, aisle: 58, box: 94, height: 360 };

/**
 * @typedef {{spot: string, kind: string, x: number, y: number, width: number, height: number}} Position
 */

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
 * @param {typeof ROOMY} plan
 * @returns {Position[]} Each by its centre.
 */
export function positions({ card, pitch, margin, aisle, box, height }) {
  const found = [];
  const add = (kind, ranks, x, y, size = [FINGER, FINGER]) =>
    found.push({
      kind,
      spot: Array.isArray(ranks) ? spotOf(ranks) : ranks,
      x,
      y,
      width: size[0],
      height: size[1],
    });
  const [middle, tall] = [height / 2, (height - aisle) / 2 - margin];
  const across = (column) => 2 + card / 2 + column * pitch;
  const seven = WIDTH - 2 - card / 2;
  const pot = (across(5) + seven) / 2;

  ROWS.forEach((row, side) => {
    const facing = ROWS[1 - side];
    const down = (depth) => (side ? height - depth : depth);
    row.forEach((rank, column) => {
      const [x, before, next] = [across(column), row[column - 1], row[column + 1]];
      const gap = x + pitch / 2;
      add("card", [rank], x, down(margin + tall / 2), [card, tall]);
      if (side) add("pair", [rank, facing[column]], x, middle);
      if (before && next) add("row", [before, rank, next], x, down(margin / 2));
      for (const way of [-1, 1].filter((each) => row[column + each])) {
        const corner = [rank, row[column + way], facing[column]];
        add("triangle", corner, x + way * (pitch / 2 - 24), down(margin + tall + aisle / 6));
      }
      if (!next) return;
      add("pair", [rank, next], gap, down(margin + tall * 0.25));
      add("diagonal", [rank, facing[column + 1]], gap, down(margin + tall * 0.76));
      if (side) add("square", [rank, next, facing[column], facing[column + 1]], gap, middle);
      if (column < 2) add("skip", [rank, row[column + 2]], gap, down(margin / 2));
      if (column > 2) add("skip", [next, row[column - 1]], gap, down(margin / 2));
    });
    add("pair", [row[5], "7"], pot, down(middle - 48));
    add("box", side ? OTHER : "high", WIDTH - 2 - box / 2, down(10 + box / 2), [box, box]);
  });
  add("card", ["7"], seven, middle, [card, tall]);
  add("pot", ["6", "7", "8"], pot, middle);
  return found;
}
