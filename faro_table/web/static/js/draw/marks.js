// What a turn does to the cloth, as the map shows it. Places that are settled alike join into one region, so the
// eye finds two shapes and not twenty places. Each region has a label, and each place in it has a sign.

import { _ } from "../language.js";
import { el, setAttributes, setText, svg } from "./dom.js";
import { placed, WIDTH } from "./positions.js";

/** @typedef {ClothView & {reversed?: boolean}} Step One turn to settle, or to put back if it is `reversed`. */
/** @typedef {{tone: string, word: string}} Mark The `tone` gives its colour and its sign. */

/** @type {Record<string, Mark>} */
const SETTLING = {
  take: { tone: "take", word: _("Take") },
  pay: { tone: "pay", word: _("Pay") },
  half: { tone: "half", word: _("Take half") },
  leave: { tone: "leave", word: _("Leave") },
};
/** @type {Record<string, Mark>} What puts right each of those, when it was done by mistake. */
const PUTTING_BACK = {
  take: { ...SETTLING.pay, word: _("Give back") },
  pay: { ...SETTLING.take, word: _("Get back") },
  half: { ...SETTLING.half, word: _("Give half") },
  leave: SETTLING.leave,
};
const TONES = ["take", "pay", "half"];

/** @type {(radius: number) => string} */
const circle = (radius) => `m${-radius} 0a${radius} ${radius} 0 1 0 ${2 * radius} 0 ${radius} ${radius} 0 1 0 ${-2 * radius} 0z`;
/** The signs, as paths that begin at their centre. They differ in shape, so the map can be read without its colours. */
const SIGNS = {
  take: { shape: "m-13-13h26v26h-26z", figure: "m-7 0h14" },
  pay: { shape: circle(14), figure: "m-7 0h14m-7-7v14" },
  half: { shape: "m0-17l17 17-17 17-17-17z", figure: "m-7 0h14m-7-6.5v.1m0 12.8v.1" },
  leave: { shape: circle(14), figure: "m-6-3.5h12m-12 7h12" },
};
/** Beside each sign, a six-sided copper carries the sign for a coppered chip. */
const COPPER = { shape: "m-10 0l5-8.5h10l5 8.5-5 8.5h-10z", take: "m-4.5 0h9", pay: "m-4.5 0h9m-4.5-4.5v9" };
/** A label under this width, in units, spills over the edges of its region. */
const MIN_LABEL_WIDTH = 94;

/**
 * @param {Partial<StateView>} state
 * @returns {Step[]} What the dealer has yet to do on the cloth, in order. No chip moves while a card is in doubt.
 */
export function stepsOf({ cloth, last_cloth, cloth_change, in_doubt }) {
  if (in_doubt) return [];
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

/** @returns {HTMLElement} For `showWords`: the word for a plain chip, and then the word for a coppered one. */
export function drawWords() {
  return el("span.marks", { hidden: true }, el("b"), el("i"));
}

/**
 * @param {HTMLElement} node
 * @param {{plain: Mark, copper: Mark} | undefined} marks
 */
export function showWords(node, marks) {
  setAttributes(node, { hidden: !marks });
  if (!marks) return;
  setAttributes(node, { "data-tone": marks.plain.tone });
  setText(node.firstChild, marks.plain.word);
  setText(node.lastChild, marks.copper.word);
  node.style.setProperty("--plain-letters", String(marks.plain.word.length));
  node.style.setProperty("--copper-letters", String(marks.copper.word.length));
}

/**
 * The rings, the regions, their signs and labels. All the shapes of one colour are one path, so that a turn changes
 * a dozen elements and not a hundred: a cheap tablet paints that several times faster.
 */
export class Regions {
  /**
   * @param {import("./positions.js").Grid} grid
   * @param {import("./positions.js").Position[]} positions
   */
  constructor(grid, positions) {
    this.grid = grid;
    this.places = positions.filter(({ cell }) => cell);
    const layers = [
      ...TONES.map((tone) => ["region", tone]),
      ...[...Object.keys(SIGNS), "copper"].flatMap((tone) => [["shape", tone], ["figure", tone]]),
    ];
    this.paths = new Map(layers.map(([part, tone]) => [`${part} ${tone}`, svg("path", { class: part, "data-tone": tone })]));
    const between = positions.filter(({ kind }) => kind === "between");
    this.rings = svg("path", { class: "rings", d: between.map(({ x, y }) => `M${x} ${y}${circle(grid.plan.ring)}`).join("") });
    this.labels = [drawWords(), drawWords()];
    const shapes = svg("svg", { class: "regions", viewBox: `0 0 ${WIDTH} ${grid.height}`, "aria-hidden": true }, this.rings, ...this.paths.values());
    this.nodes = [shapes, el("div.labels", { "aria-hidden": true }, ...this.labels)];
  }

  /**
   * @param {Step | null} step
   * @param {(spot: string) => boolean} offered Whether the house takes bets on a spot.
   */
  show(step, offered) {
    setAttributes(this.rings, { hidden: !offered("A-2") }); // A house offers all the places between cards, or none.
    /** @type {string[][]} The tone of each cell, by line and column. */
    const tones = this.grid.ys.slice(1).map(() => []);
    const outlines = new Map();
    const draw = (layer, outline) => outlines.set(layer, (outlines.get(layer) ?? "") + outline);
    const decided = this.places.filter(({ spot }) => offered(spot) && step?.spots[spot]);
    for (const { spot, kind, cell, x, y } of decided) {
      const { plain, copper } = marksAt(step, spot);
      for (const line of spot === "7" ? [1, 2, 3] : [cell[0]]) tones[line][cell[1]] = plain.tone;
      if (kind === "card") continue;
      const shift = copper.tone === plain.tone ? 0 : 4;
      for (const part of ["shape", "figure"]) draw(`${part} ${plain.tone}`, `M${x - shift} ${y - shift}${SIGNS[plain.tone][part]}`);
      if (!shift) continue;
      draw("shape copper", `M${x + 10} ${y + 10}${COPPER.shape}`);
      draw("figure copper", `M${x + 10} ${y + 10}${COPPER[copper.tone]}`);
    }

    const cards = decided.filter(({ kind }) => kind === "card");
    this.labels.forEach((label, index) => {
      showWords(label, cards[index] && marksAt(step, cards[index].spot));
      if (!cards[index]) return;
      const box = this.#label(cards[index], tones);
      placed(label, box, this.grid).style.setProperty("--room", String(box.width));
    });

    const { xs, ys } = this.grid;
    tones.forEach((cells, line) =>
      cells.forEach((tone, column) => draw(`region ${tone}`, `M${xs[column]} ${ys[line]}H${xs[column + 1]}V${ys[line + 1]}H${xs[column]}z`)),
    );
    for (const [layer, path] of this.paths) setAttributes(path, { d: outlines.get(layer) });
  }

  /**
   * Extend a card's region into the band behind it.
   * @param {import("./positions.js").Position} card
   * @param {string[][]} tones
   * @returns {import("./positions.js").Box} Where its label goes.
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
    return { ...box, width: Math.max(box.width, MIN_LABEL_WIDTH) };
  }
}
