// A player's name, drawn so that it still differs from every other when there is room for only a few letters.

import { el } from "../draw/dom.js";
import { CHIP_COLOURS } from "../vocabulary.js";

/** This many letters always show. Names that differ within them need no help. */
const SHOWN = 3;
const MARK_LETTERS = 2;
const LETTERS_IN_A_SENTENCE = 12;

/** @type {Map<string, string[]>} For each name that starts like another: its start, what marks it out, and the rest. */
let marked = new Map();
let known = "";

/** @param {StateView} state Those who have just cashed out are still on its list of chips to move. */
export function learnNames({ players: sitting, moves }) {
  const listed = moves.flatMap(({ lines }) => lines).map(({ player: name, seat }) => ({ name, seat }));
  const players = [...new Map([...listed, ...sitting].map((player) => [player.name, player])).values()];
  const names = players.map(({ name }) => name);
  const seated = players.map(({ seat, name }) => `${seat} ${name}`).join("\n");
  if (seated === known) return;
  known = seated;
  const divided = names.map((name) => divide(name, names));
  const looks = divided.map((parts, index) => [...names[index]].slice(0, SHOWN).join("") + (parts?.[1] ?? ""));
  marked = new Map(
    players.map(({ name, seat }, index) => {
      const twin = looks.indexOf(looks[index]) !== looks.lastIndexOf(looks[index]);
      return [name, twin ? [name, ` ${seat + 1}`, ""] : divided[index]];
    }),
  );
}

/**
 * @param {number} seat
 * @returns {HTMLElement} The seat's colour, to go beside a name. It is much quicker to paint than a drawn chip.
 */
export function drawColour(seat) {
  return el("i.chip.plain", { "data-colour": seat % CHIP_COLOURS });
}

/**
 * @param {string} name
 * @returns {HTMLElement} The rest is cut first, then the start, and never the mark: "Ale…er" and "Ale…ra".
 */
export function drawName(name) {
  const [start, mark, rest] = marked.get(name) ?? [];
  if (!mark) return el("span.who", {}, name);
  return el("span.who.marked", {}, el("span.start", {}, start), el("span.mark", {}, mark), el("span.rest", {}, rest));
}

/**
 * @param {string} name
 * @returns {string} For the middle of a sentence, where a long one would push the rest out of sight.
 */
export function shortened(name) {
  if ([...name].length <= LETTERS_IN_A_SENTENCE) return name;
  const [start = name, mark = ""] = marked.get(name) ?? [];
  const kept = [...start].slice(0, LETTERS_IN_A_SENTENCE - MARK_LETTERS).join("");
  return kept === start ? `${start}${mark}…` : `${kept}…${mark}`;
}

/**
 * @param {{name: string, seat: number}} player
 * @returns {string} A key for whatever shows this player's name. It changes when the name is drawn otherwise.
 */
export function keyOfName({ name, seat }) {
  return `${seat} ${marked.get(name) ?? name}`;
}

/**
 * @param {string} name
 * @param {string[]} names
 * @returns {string[] | undefined} Divided where it parts from the name that is most like it.
 */
function divide(name, names) {
  const letters = [...name];
  const shared = names.filter((other) => other !== name).map((other) => sharedLetters(letters, [...other]));
  const at = Math.max(0, ...shared);
  if (at < SHOWN) return undefined;
  const word = letters.lastIndexOf(" ", at - 1) + 1;
  const from = word && at - word < MARK_LETTERS ? word : at;
  return [letters.slice(0, from), letters.slice(from, from + MARK_LETTERS), letters.slice(from + MARK_LETTERS)].map(
    (part) => part.join(""),
  );
}

/**
 * @param {string[]} one
 * @param {string[]} other
 * @returns {number} How many letters both begin with.
 */
function sharedLetters(one, other) {
  const at = one.findIndex((letter, index) => letter !== other[index]);
  return at < 0 ? one.length : at;
}
