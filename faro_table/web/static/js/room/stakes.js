// The lists on a player's phone: their own bets and what became of them, the calls of the last turn, and others' dead bets.

import { get } from "../api.js";
import { betsOf, drawStake, keyOf, showStake } from "../draw/chip.js";
import { all, byId, el, setAttributes, setText, syncList } from "../draw/dom.js";
import { callInWords, factsOf } from "../draw/words.js";
import { _, plural } from "../language.js";
import { signed } from "./words.js";

const TITLES = { won: _("Won"), lost: _("Lost"), split: _("Split"), wash: _("Wash"), push: _("Push"), dead: _("Dead"), returned: _("Returned") };

/** The moment of the game for which the results were last asked. */
let asked = "";

/**
 * @typedef {import("../draw/chip.js").Bet} Bet
 * @typedef {object} Hands
 * @property {(action: object) => void} act
 * @property {(bet: Bet) => void} lift Begins a move.
 * @property {(spot: string) => void} choose
 */

/**
 * @param {StateView} state
 * @param {PlayerView} me
 * @param {boolean} open Whether bets can be touched.
 * @param {Hands} hands
 */
export function showStakes(state, me, open, hands) {
  const bets = betsOf(state);
  const mine = bets.filter((bet) => bet.seat === me.seat);
  byId("my-bets").hidden = !mine.length;
  syncList(byId("bets"), mine, keyOf, (bet) => drawBet(bet, hands), showBet);

  // A new player may think that a stake comes back with its winnings, and then lose it without knowing.
  const stayed = state.settle.filter(({ player, result, left }) => player === me.name && ["won", "split"].includes(result) && left);
  const stillDown = stayed.some(({ spot, copper }) => mine.some((bet) => bet.spot === spot && bet.copper === copper));
  setText(byId("stays"), stillDown && open && !state.in_doubt ? _("Your stake stays down and plays again, unless you take it down.") : "");
  byId("latest").hidden = state.in_doubt;

  const dead = state.rules.dead_bet === "claim" ? bets.filter((bet) => bet.dead && bet.seat !== me.seat) : [];
  byId("claiming").hidden = !dead.length;
  syncList(byId("claims"), dead, (bet) => `${keyOf(bet)} ${bet.player}`, (bet) => drawClaim(bet, hands), showClaim);

  const { calls = [], pays = 0 } = state.last_turn ?? {};
  byId("calling").hidden = !calls.length;
  setText(byId("call-pays"), _("Name the losing card, then the winning card. It pays {pays} to 1.", { pays }));
  syncList(byId("calls"), calls, String, (call) => button(callInWords(call), () => hands.choose(call)));

  for (const change of all("#bets button, #claims button")) change.disabled = !open;
}

/**
 * @param {string} words
 * @param {(button: HTMLElement) => void} onTap
 * @param {string} [name]
 * @returns {HTMLElement}
 */
function button(words, onTap, name) {
  const node = el("button", { name }, words);
  node.addEventListener("click", () => onTap(node));
  return node;
}

/**
 * @param {Bet} bet
 * @param {Hands} hands
 * @returns {HTMLElement}
 */
function drawBet(bet, { act, lift }) {
  const { spot, copper } = bet;
  const changes = [
    button(copper ? _("Uncopper") : _("Copper"), () => act({ type: "move", spot, copper, to: spot, to_copper: !copper })),
    button(_("Move"), () => lift(bet)),
    button(_("Bar"), (node) => act({ type: node.getAttribute("value"), spot, copper }), "bar"),
  ];
  const takeDown = button(_("Take down"), () => act({ type: "take", spot, copper }));
  const buttons = el("div.changes", {}, ...(spot.includes(">") ? [] : changes), takeDown);
  return el("li", {}, drawStake(), el("p", {}, el("b"), el("small")), buttons);
}

/**
 * @param {HTMLElement} row
 * @param {Bet} bet
 */
function showBet(row, bet) {
  showStake(row.querySelector(".stake"), bet);
  setText(row.querySelector("p b"), plural("{count} chip on {place}", "{count} chips on {place}", bet.chips, factsOf(bet)));
  setText(row.querySelector("small"), hopeInWords(bet));
  const bar = row.querySelector("[name=bar]");
  if (bar) setText(setAttributes(bar, { value: bet.barred ? "unbar" : "bar" }), bet.barred ? _("Unbar") : _("Bar"));
}

/**
 * @param {Bet} bet
 * @returns {string} What must happen for it to win.
 */
function hopeInWords({ spot, copper, barred, dead }) {
  if (dead) return _("Dead: no card is left for it. Take it down.");
  if (barred) return _("Barred: it sits out until you unbar it.");
  if (spot === "high")
    return copper ? _("Wins if the winning card is the lower.") : _("Wins if the winning card is the higher.");
  const [loser, winner] = spot.split(">");
  if (winner) return _("Wins if {loser} loses and {winner} wins.", { loser, winner });
  const sides = spot.split("/").map((side) => side.split("-").reduce((one, other) => _("{one} or {other}", { one, other })));
  const [win, lose] = copper ? [sides[1], sides[0]] : sides;
  if (win && lose) return _("Wins if the winning card is {win}, or the losing card is {lose}.", { win, lose });
  return win ? _("Wins if the winning card is {win}.", { win }) : _("Wins if the losing card is {lose}.", { lose });
}

/**
 * @param {Bet} bet
 * @param {Hands} hands
 * @returns {HTMLElement}
 */
function drawClaim({ player, spot, copper }, { act }) {
  const claim = button(_("Call it"), () => act({ type: "claim", owner: player, spot, copper }));
  claim.classList.add("primary");
  return el("li", {}, drawStake(), el("p"), claim);
}

/**
 * @param {HTMLElement} row
 * @param {Bet} bet
 */
function showClaim(row, bet) {
  showStake(row.querySelector(".stake"), bet);
  setText(row.querySelector("p"), _("{name}’s {chips} on {place}", factsOf(bet)));
}

/**
 * Asks the table only when a turn has settled or the player's chips have changed.
 * @param {StateView} state
 * @param {PlayerView} me
 */
export async function showResults(state, me) {
  const moment = JSON.stringify([me.name, state.deal, state.turn, state.voided, state.corrections, me.result]);
  if (moment === asked) return;
  asked = moment;
  try {
    /** @type {ResultsView} */
    const { results } = await get("/api/seat/results");
    if (moment !== asked) return;
    const earlier = results.filter(({ turn }) => turn !== state.turn);
    const dated = earlier.map((told) => (told.turn ? { ...told, why: _("Turn {turn}. {why}", told) } : told));
    byId("latest").replaceChildren(...results.filter(({ turn }) => turn === state.turn).map(drawResult));
    byId("earlier").replaceChildren(...dated.map(drawResult));
    byId("history").hidden = !earlier.length;
  } catch {
    asked = ""; // the next state asks again
  }
}

/**
 * @param {ResultView} told
 * @returns {HTMLElement}
 */
function drawResult({ result, what, gain, why }) {
  const heading = el("b", {}, TITLES[result] ? `${TITLES[result]}: ${what}` : what);
  const words = el("p", {}, heading, el("small", {}, why));
  return el("li", { "data-result": result }, words, el("strong", { "data-sign": Math.sign(gain) }, gain ? signed(gain) : ""));
}
