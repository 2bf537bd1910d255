// The event's leading guests on the board: a short list during play, then the winners and the raffle.

import { drawChip } from "../draw/chip.js";
import { byId, el, setAttributes, setText, syncList } from "../draw/dom.js";
import { keepFresh } from "../fresh.js";
import { _, LANGUAGE } from "../language.js";
import { inFours, signed } from "./words.js";

const MOST_LEADERS = 5;
const PODIUM = 3;
const MOST_EARLIER_DRAWS = 4;

/** @type {StateView} */
let state;

const refresh = keepFresh(() => "/api/prizes", show);

/** @param {StateView} now */
export function showPrizes(now) {
  state = now;
  if (state.dealing) takeScreen(false);
  refresh();
}

/** @param {PrizesView} prizes */
function show({ shown, leaders, raffle, out_of_touch }) {
  takeScreen(shown && !state.dealing);
  showLeaders(leaders.slice(0, MOST_LEADERS));
  syncList(byId("winners"), leaders, ({ name }) => name, drawWinner, showWinner);
  byId("prize-seal").hidden = !state.seal;
  setText(byId("prize-hash"), inFours(state.seal ?? ""));
  setText(byId("out-of-touch"), out_of_touch.length ? _("Out of touch: {tables}", { tables: out_of_touch.join(", ") }) : "");
  byId("raffle").hidden = !raffle;
  if (raffle) showRaffle(raffle);
}

/** @param {boolean} taken */
function takeScreen(taken) {
  byId("prizes").hidden = !taken;
  setAttributes(document.body, { "data-prizes": taken });
}

/** @param {LeaderView[]} leaders Those who are seated here get their chip. */
function showLeaders(leaders) {
  const seatOf = (name) => state.players.find((player) => player.name === name)?.seat;
  const chipOf = (name) => (seatOf(name) === undefined ? [] : [drawChip(seatOf(name))]);
  const draw = ({ name }) => el("li", {}, ...chipOf(name), el("bdi", {}, name), el("b"));
  byId("leading").hidden = !leaders.length;
  syncList(byId("leaders"), leaders, ({ name }) => `${seatOf(name)} ${name}`, draw, ({ lastChild }, { result }) => {
    setText(setAttributes(lastChild, { "data-sign": Math.sign(result) }), signed(result));
  });
}

/**
 * @param {LeaderView} guest
 * @returns {HTMLElement}
 */
function drawWinner({ name }) {
  return el("tr", {}, el("td"), el("th", { scope: "row" }, el("bdi", {}, name)), el("td"), el("td"));
}

/**
 * @param {HTMLTableRowElement} row
 * @param {LeaderView} guest
 * @param {number} index
 */
function showWinner(row, { place, chips, result }, index) {
  setAttributes(row, { "data-podium": index < PODIUM });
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
  const earlier = draws.slice(-1 - MOST_EARLIER_DRAWS, -1).reverse();
  syncList(byId("drawn-before"), earlier, ({ guest }) => guest, () => el("li"), (line, { guest, absent }) => {
    setAttributes(line, { "data-absent": absent });
    setText(line, absent ? _("Absent: {guest}", { guest }) : _("Won before: {guest}", { guest }));
  });
  setText(byId("raffle-size"), _("Guests: {guests:,}. Tickets: {tickets:,}.", { guests, tickets }));
  setText(byId("fingerprint"), inFours(fingerprint));
}
