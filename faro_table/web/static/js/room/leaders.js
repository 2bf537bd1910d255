// The guests on the board: who won and lost on the latest turn, who leads, and at the end the winners and the raffle.

import { drawChip } from "../draw/chip.js";
import { byId, el, setAttributes, setText, syncList } from "../draw/dom.js";
import { keepTrimmed } from "../draw/fit.js";
import { _, LANGUAGE, plural } from "../language.js";
import { inFours, signed } from "./words.js";

const MAX_LEADERS = 8;
const MAX_RESULTS = 16;
const MAX_EARLIER_DRAWS = 4;
const PODIUM = 3;
/** With more players than this, their results get two lines of smaller type. */
const FEW_PLAYERS = 5;
/** A name with more letters than these is set in smaller type: in a list, and in the table of winners. */
const [SHORT_NAME, LONG_NAME] = [11, 22];
const MAX_NAME_LETTERS = 17;
const KEPT_AT_START = 9;

/** How many players won or lost on the latest turn. */
let moved = 0;

/**
 * @param {StateView} state
 * @param {PrizesView} prizes
 * @param {boolean} giving Whether the prizes are being given.
 */
export function showLeaders(state, { leaders, raffle, out_of_touch }, giving) {
  const seated = (guest) => ({ ...guest, seat: state.players.find(({ name }) => name === guest.name)?.seat });
  setAttributes(byId("leading"), { hidden: giving || !leaders.some(({ result }) => result || state.dealing) });
  showPlayers(byId("leaders"), leaders.slice(0, MAX_LEADERS).map(seated));
  setText(byId("out-of-touch"), out_of_touch.length ? _("Out of touch: {tables}", { tables: out_of_touch.join(", ") }) : "");
  setAttributes(byId("prizes"), { hidden: !giving });
  if (!giving) return;
  syncList(byId("winners"), leaders, ({ name }) => name, drawWinner, showWinner);
  byId("prize-seal").hidden = !state.seal;
  setText(byId("prize-hash"), inFours(state.seal ?? ""));
  byId("raffle").hidden = !raffle;
  if (raffle) showRaffle(raffle);
}

/**
 * @param {HTMLElement} list
 * @param {{name: string, seat: number | undefined, result: number}[]} players One with no seat has no chip.
 */
function showPlayers(list, players) {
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
export function showTurnResults({ phase, settle, players, in_doubt }) {
  const gains = new Map();
  for (const { player, gain } of phase === "winner" || in_doubt ? [] : settle) gains.set(player, (gains.get(player) ?? 0) + gain);
  const results = players.map(({ name, seat }) => ({ name, seat, result: gains.get(name) })).filter(({ result }) => result);
  results.sort((one, other) => Math.abs(other.result) - Math.abs(one.result) || other.result - one.result);
  if (moved !== results.length) tellOfTheRest(0, (moved = results.length));
  setAttributes(byId("moved"), { "data-crowded": players.length > FEW_PLAYERS });
  showPlayers(byId("results"), results.slice(0, MAX_RESULTS));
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
  if (letters.length <= MAX_NAME_LETTERS) return name;
  letters.splice(KEPT_AT_START, letters.length - MAX_NAME_LETTERS + 1, "…");
  return letters.join("");
}

/**
 * @param {LeaderView} guest
 * @returns {HTMLElement}
 */
function drawWinner({ name }) {
  return el("tr", {}, el("td"), el("th", { scope: "row", "data-long": name.length > LONG_NAME }, el("bdi", {}, name)), el("td"), el("td"));
}

/**
 * @param {HTMLTableRowElement} row
 * @param {LeaderView} guest
 */
function showWinner(row, { place, chips, result }) {
  setAttributes(row, { "data-podium": place <= PODIUM });
  setText(row.cells[0], place);
  setText(row.cells[2], chips.toLocaleString(LANGUAGE));
  setText(row.cells[3], signed(result));
}

/** @param {RaffleView} raffle */
function showRaffle({ fingerprint, guests, tickets, draws }) {
  const newest = draws[draws.length - 1];
  setAttributes(byId("drawn"), { "data-waiting": !newest });
  setText(byId("drawn"), newest?.guest ?? _("The list is closed. The room calls the draw."));
  setText(byId("drawn-how"), newest ? _("Ticket {ticket:,} of {out_of:,}, on the call “{words}”", newest) : "");
  const earlier = draws.slice(-1 - MAX_EARLIER_DRAWS, -1).reverse();
  syncList(byId("drawn-before"), earlier, ({ guest }) => guest, () => el("li"), (line, { guest, absent }) => {
    setAttributes(line, { "data-absent": absent });
    setText(line, absent ? _("Absent: {guest}", { guest }) : _("Won before: {guest}", { guest }));
  });
  setText(byId("raffle-size"), _("Guests: {guests:,}. Tickets: {tickets:,}.", { guests, tickets }));
  setText(byId("fingerprint"), inFours(fingerprint));
}

keepTrimmed(byId("leading"), byId("leaders"));
keepTrimmed(byId("moved"), byId("results"), (shown) => tellOfTheRest(shown, moved));
