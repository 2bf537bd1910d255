// The event's leading guests on the board: a short list during a deal, a large one between deals, then the winners and the raffle.

import { byId, el, setAttributes, setText, syncList } from "../draw/dom.js";
import { keepTrimmed } from "../draw/fit.js";
import { keepFresh } from "../fresh.js";
import { _, LANGUAGE } from "../language.js";
import { showPlayers } from "./players.js";
import { inFours, signed } from "./words.js";

const MOST_LEADERS = 5;
const MOST_BETWEEN_DEALS = 8;
const LONG_NAME = 22;
const PODIUM = 3;
const MOST_EARLIER_DRAWS = 4;

/** @type {StateView} */
let state;
/** @type {PrizesView} */
let latest = { shown: false, leaders: [], raffle: null, out_of_touch: [] };

const refresh = keepFresh(() => "/api/prizes", show);
keepTrimmed(byId("leading"), byId("leaders"));

/** @param {StateView} now */
export function showPrizes(now) {
  state = now;
  show(latest);
  refresh();
}

/** @param {PrizesView} prizes */
function show(prizes) {
  const { leaders, raffle, out_of_touch } = (latest = prizes);
  const giving = prizes.shown && !state.dealing;
  const anyLead = leaders.some(({ result }) => result);
  const seated = (guest) => ({ ...guest, seat: state.players.find(({ name }) => name === guest.name)?.seat });
  setAttributes(document.body, { "data-prizes": giving, "data-leaders": anyLead });
  byId("prizes").hidden = state.dealing || !(giving || anyLead);
  byId("leading").hidden = !state.dealing || !leaders.length;
  showPlayers(byId("leaders"), leaders.slice(0, MOST_LEADERS).map(seated));
  setText(byId("winning-title"), giving ? _("The winners") : _("Leaders"));
  syncList(byId("winners"), giving ? leaders : leaders.slice(0, MOST_BETWEEN_DEALS), ({ name }) => name, drawWinner, showWinner);
  byId("prize-seal").hidden = !giving || !state.seal;
  setText(byId("prize-hash"), inFours(state.seal ?? ""));
  setText(byId("out-of-touch"), out_of_touch.length ? _("Out of touch: {tables}", { tables: out_of_touch.join(", ") }) : "");
  byId("raffle").hidden = !giving || !raffle;
  if (raffle) showRaffle(raffle);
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
  const earlier = draws.slice(-1 - MOST_EARLIER_DRAWS, -1).reverse();
  syncList(byId("drawn-before"), earlier, ({ guest }) => guest, () => el("li"), (line, { guest, absent }) => {
    setAttributes(line, { "data-absent": absent });
    setText(line, absent ? _("Absent: {guest}", { guest }) : _("Won before: {guest}", { guest }));
  });
  setText(byId("raffle-size"), _("Guests: {guests:,}. Tickets: {tickets:,}.", { guests, tickets }));
  setText(byId("fingerprint"), inFours(fingerprint));
}
