// The board's lists of players, each with a chip, a name and the chips won or lost.

import { drawChip } from "../draw/chip.js";
import { byId, el, setAttributes, setText, syncList } from "../draw/dom.js";
import { keepTrimmed } from "../draw/fit.js";
import { plural } from "../language.js";
import { signed } from "./words.js";

const MOST_RESULTS = 30;
const ROOMY_RESULTS = 4;
const SHORT_NAME = 11;
const LONGEST_NAME = 17;
const KEPT_AT_START = 9;

let moved = 0;

/**
 * @param {HTMLElement} list
 * @param {{name: string, seat: number | undefined, result: number}[]} players One with no seat has no chip.
 */
export function showPlayers(list, players) {
  const create = ({ name, seat }) => {
    const words = el("bdi", { "data-long": name.length > SHORT_NAME }, shortened(name));
    return el("li", {}, ...(seat === undefined ? [] : [drawChip(seat)]), words, el("b"));
  };
  syncList(list, players, ({ seat, name }) => `${seat} ${name}`, create, (item, { result }) => {
    setAttributes(item, { "data-lost": result < 0 });
    setText(setAttributes(item.lastChild, { "data-sign": Math.sign(result) }), signed(result));
  });
}

/**
 * Who won and lost on the latest turn, until the next begins. If there is no room for all, the smallest sums go.
 * @param {StateView} state
 */
export function showTurnResults({ phase, settle, players }) {
  const gains = new Map();
  for (const { player, gain } of phase === "winner" ? [] : settle) gains.set(player, (gains.get(player) ?? 0) + gain);
  const results = players.map(({ name, seat }) => ({ name, seat, result: gains.get(name) })).filter(({ result }) => result);
  results.sort((one, other) => Math.abs(other.result) - Math.abs(one.result) || other.result - one.result);
  if (moved !== results.length) tellOfTheRest(0, (moved = results.length));
  setAttributes(byId("moved"), { "data-crowded": moved > ROOMY_RESULTS });
  showPlayers(byId("results"), results.slice(0, MOST_RESULTS));
}

/**
 * @param {number} shown
 * @param {number} count
 */
function tellOfTheRest(shown, count) {
  setText(byId("more-results"), count > shown ? plural("and {count} more", "and {count} more", count - shown) : "");
}

/**
 * @param {string} name
 * @returns {string} Without its middle, if it is long: two names often differ only at the end.
 */
function shortened(name) {
  const letters = [...name];
  if (letters.length <= LONGEST_NAME) return name;
  letters.splice(KEPT_AT_START, letters.length - LONGEST_NAME + 1, "…");
  return letters.join("");
}

keepTrimmed(byId("moved"), byId("results"), (shown) => tellOfTheRest(shown, moved));
