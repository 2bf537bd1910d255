// What a turn does to the cloth, as the map shows it. Places that are settled alike join into one region, so the
// eye finds two shapes and not twenty places. Each region has a label, and each place in it has a sign.

import { _ } from "../language.js";
import { el, setAttributes, setText, svg, syncList } from "./dom.js";
import { placed, WIDTH } from "./positions.js";

/** @typedef {ClothView & {reversed?: boolean}} Step One turn to settle, or to put back if it is `reversed`. */
/** @typedef {{tone: string, sign: string, word: string}} Mark The `tone` gives its colour and its shape. */

/** @type {Record<string, Mark>} */
const SETTLING = {
  take: { tone: "take", sign: "−", word: _("Take") },
  pay: { tone: "pay", sign: "+", word: _("Pay") },
  half: { tone: "half", sign: "½", word: _("Take half") },
  leave: { tone: "leave", sign: "=", word: _("Leave") },
};
/** @type {Record<string, Mark>} What puts right each of those, when it was done by mistake. */
const PUTTING_BACK = {
  take: { ...SETTLING.pay, word: _("Give back") },
  pay: { ...SETTLING.take, word: _("Get back") },
  half: { ...SETTLING.half, word: _("Give half") },
  leave: SETTLING.leave,
};
const TONES = ["take", "pay", "half"];
/** A label under this width, in units, spills over the edges of its region. */
const MIN_LABEL_WIDTH = 94;

/**
 * @param {Partial<StateView>} state
 * @returns {Step[]} What the dealer has yet to do on the cloth, in order.
 */
export function stepsOf({ cloth, last_cloth, cloth_change }) {
  const { put_back = [], settle = [] } = cloth_change ?? {};
  const latest = cloth?.due && cloth;
  return [last_cloth, ...put_back.map((turn) => ({ ...turn, reversed: true })), ...settle, latest].filter(Boolean);
}

/**
 * @param {Step | null} step
 * @param {string} spot
 * @returns {{plain: Mark, copper: Mark} | undefined} Nothing, if the turn does not touch the spot.
 */
export function marksAt(step, spot) {
  const outcome = step?.spots[spot];
  return outcome && { plain: markFor(step, outcome.plain), copper: markFor(step, outcome.copper) };
}

/**
 * @param {Step} step
 * @param {string} outcome `take`, `pay`, `half` or `leave`.
 * @returns {Mark}
 */
export function markFor(step, outcome) {
  return (step.reversed ? PUTTING_BACK : SETTLING)[outcome];
}

/**
 * @param {"sign" | "word"} part
 * @returns {HTMLElement} For `showMarks`: that part of a plain chip's mark, and then of a coppered chip's.
 */
export function drawMarks(part) {
  return el(`span.marks.${part}s`, { "data-part": part, hidden: true }, el("b"), el("i"));
}

/**
 * @param {HTMLElement} node
 * @param {{plain: Mark, copper: Mark} | undefined} marks
 */
export function showMarks(node, marks) {
  setAttributes(node, { hidden: !marks });
  if (!marks) return;
  const { part } = node.dataset;
  setAttributes(node, { "data-tone": marks.plain.tone, "data-alike": marks.plain.word === marks.copper.word });
  setText(node.firstChild, marks.plain[part]);
  setText(node.lastChild, marks.copper[part]);
  if (part !== "word") return;
  node.style.setProperty("--plain-letters", String(marks.plain.word.length));
  node.style.setProperty("--copper-letters", String(marks.copper.word.length));
}

/** The coloured regions under the cards, and their labels. */
export class Regions {
  /**
   * @param {import("./positions.js").Grid} grid
   * @param {import("./positions.js").Position[]} positions
   */
  constructor(grid, positions) {
    this.grid = grid;
    this.places = positions.filter(({ cell }) => cell);
    this.paths = TONES.map((tone) => svg("path", { "data-tone": tone }));
    this.labels = el("div.labels", { "aria-hidden": true });
    const shapes = svg("svg", { class: "regions", viewBox: `0 0 ${WIDTH} ${grid.height}`, "aria-hidden": true }, ...this.paths);
    this.nodes = [shapes, this.labels];
  }

  /**
   * @param {Step | null} step
   * @param {(spot: string) => boolean} offered Whether the house takes bets on a spot.
   */
  show(step, offered) {
    /** @type {string[][]} The tone of each cell, by line and column. */
    const tones = this.grid.ys.slice(1).map(() => []);
    const decided = this.places.filter(({ spot }) => offered(spot) && step?.spots[spot]);
    for (const { spot, cell } of decided) {
      const lines = spot === "7" ? [1, 2, 3] : [cell[0]];
      for (const line of lines) tones[line][cell[1]] = marksAt(step, spot).plain.tone;
    }
    const labels = decided.filter(({ kind }) => kind === "card").map((card) => this.#label(card, tones));
    this.paths.forEach((path, index) => setAttributes(path, { d: this.#outline(tones, TONES[index]) }));
    syncList(this.labels, labels, (label) => labels.indexOf(label), () => drawMarks("word"), (node, { spot, box }) => {
      showMarks(placed(node, box, this.grid), marksAt(step, spot));
      node.style.setProperty("--room", String(box.width));
    });
  }

  /**
   * Extend a card's region into the band behind it.
   * @param {import("./positions.js").Position} card
   * @param {string[][]} tones
   * @returns {{spot: string, box: import("./positions.js").Box}} Where its label goes.
   */
  #label({ spot, cell: [line, column] }, tones) {
    const tone = tones[line][column];
    // The seven lies between the rows. Its label goes on a side where the other card of the turn leaves it room.
    const row = spot !== "7" ? line : tones[3][11] === tone ? 3 : 1;
    const band = row === 1 ? 0 : 4;
    const [first, last] = [-1, 1].map((way) => (tones[row][column + way] === tone ? column + way : column));
    tones[band].length = 13;
    tones[band].fill(tone, first, last + 1);
    const box = this.grid.cells(band, first, last);
    return { spot, box: { ...box, width: Math.max(box.width, MIN_LABEL_WIDTH) } };
  }

  /**
   * @param {string[][]} tones
   * @param {string} tone
   * @returns {string} A path that covers every cell of that tone.
   */
  #outline(tones, tone) {
    const { xs, ys } = this.grid;
    const cell = (line, column) => `M${xs[column]} ${ys[line]}H${xs[column + 1]}V${ys[line + 1]}H${xs[column]}z`;
    return tones.map((cells, line) => cells.map((found, column) => (found === tone ? cell(line, column) : "")).join("")).join("");
  }
}
