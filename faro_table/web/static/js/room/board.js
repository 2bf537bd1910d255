// The board: the table as the whole room sees it.

import { get } from "../api.js";
import { Casekeeper } from "../draw/casekeeper.js";
import { betsOf, drawStake, keyOf, largest, showStake } from "../draw/chip.js";
import { closeDialog, isOpen, openDialog } from "../draw/dialog.js";
import { byId, el, setAttributes, setText, syncList } from "../draw/dom.js";
import { keepFitted } from "../draw/fit.js";
import { wireFullScreen } from "../draw/full-screen.js";
import { Layout } from "../draw/layout.js";
import { OTHER } from "../draw/positions.js";
import { Turn } from "../draw/turn.js";
import { callInWords, turnInWords } from "../draw/words.js";
import { showFace } from "../face.js";
import { _, offerLanguages } from "../language.js";
import { follow } from "../live.js";
import { Chances } from "./chances.js";
import { Lesson } from "./lesson.js";
import { Picker } from "./picker.js";
import { showTurnResults } from "./players.js";
import { showPrizes } from "./prizes.js";
import { showAudit } from "./audit.js";
import { Voice } from "./voice.js";
import { callOf, signOf } from "./words.js";

const MOST_STAKES_ON_A_CALL = 3;
/** The share of its usual size down to which the type in each of these may shrink. */
const LEAST_TYPE = { "event-name": 0.5, thanks: 0.7, call: 0.55, sign: 0.6, audit: 0.75, winning: 0.6, raffle: 0.6 };
const ASK_ADDRESS_MS = 30_000;
const CHANCES_STAY_MS = 45_000;
const NOTE_STAYS_MS = 10_000;

const asked = new URLSearchParams(location.search);
const layout = new Layout(byId("layout"), { onSpot: askChances, largestOnly: true });
const turns = [new Turn(byId("turn")), new Turn(byId("last-cards"))];
const pieces = [...turns, layout, new Casekeeper(byId("casekeeper")), new Lesson(byId("lesson"))];
const picker = new Picker(byId("asking-body"), showChances);
const chances = new Chances(byId("asking-body"));
const voice = new Voice(byId("speak"), note, asked.has("speak"));

/** @type {StateView} */
let state;
let link, closing;
let mirrored = asked.has("mirror");

/** @param {StateView} now */
function show(now) {
  state = now;
  document.body.dataset.scene = state.dealing ? "dealing" : state.phase;
  setText(byId("deal"), state.deal ? _("Deal {deal}", state) : "Faro");
  setText(byId("turn-number"), state.dealing ? turnInWords(state) : "");
  setText(byId("call"), callOf(state));
  byId("join").hidden = !state.phones;
  for (const piece of pieces) piece.show(state);
  showFace(state.face);
  showSign();
  showPrizes(state);
  showTurnResults(state);
  showCalls();
  showChances();
  showAudit(state);
  voice.follow(state);
}

/** Show whether bets are open, or that the connection is lost. */
function showSign() {
  const { kind, words } = signOf(state, state ? link : "lost");
  setText(setAttributes(byId("sign"), { "data-kind": kind }), words);
}

/** The ways in which the last turn can fall, with the chips on each. */
function showCalls() {
  const { calls = [], pays = 0, cat_hop } = state.last_turn ?? {};
  const bets = betsOf(state);
  byId("calling").hidden = !calls.length;
  setAttributes(document.body, { "data-calling": calls.length > 0 });
  setText(byId("call-pays"), cat_hop ? _("A cat-hop pays {pays} to 1", { pays }) : _("A right call pays {pays} to 1", { pays }));
  const create = (call) => {
    const button = el("button", {}, el("b", {}, callInWords(call)), el("span.row"));
    button.addEventListener("click", () => askChances(call));
    return button;
  };
  syncList(byId("calls"), calls, String, create, ({ lastChild }, call) => {
    const here = bets.filter((bet) => bet.spot === call);
    const drawn = largest(here, MOST_STAKES_ON_A_CALL);
    syncList(lastChild, drawn, keyOf, drawStake, showStake);
    setAttributes(lastChild, { "data-more": here.length - drawn.length || null });
  });
}

/** @param {string} spot */
function askChances(spot) {
  openDialog(byId("asking"));
  picker.start(spot, state.rules);
}

/** Update the chances, if someone has opened them. */
function showChances() {
  const { spot } = picker.place;
  if (spot.includes(">") && !state.last_turn?.calls.includes(spot)) closeDialog(byId("asking"));
  if (!isOpen(byId("asking")) || !state) return;
  setText(byId("asking-title"), picker.title);
  chances.show(picker.place, state);
}

/** @param {string} message */
function note(message) {
  setText(byId("aside-note"), message);
  setTimeout(() => setText(byId("aside-note"), ""), NOTE_STAYS_MS);
}

/** Close the chances after a while, in case the person who opened them has left. */
function closeChancesSoon() {
  clearTimeout(closing);
  closing = setTimeout(() => closeDialog(byId("asking")), CHANCES_STAY_MS);
}

/** The address can change under a running board: the Wi-Fi often comes up after the table. */
async function showWayIn() {
  /** @type {Partial<JoinView>} */
  const { address, problem } = await get("/api/join").catch(() => ({}));
  if (!address && !problem) return;
  setAttributes(byId("code"), { hidden: !address, src: address && `/join.svg?${new URLSearchParams({ address })}` });
  setText(byId("join-title"), address ? _("Scan to play") : _("Play on a phone"));
  setText(byId("address"), address?.replace("http://", "") ?? "");
  setText(byId("no-way-in"), problem ?? "");
  byId("try").hidden = !problem;
}

byId("ask").addEventListener("click", () => askChances(OTHER));
byId("mirror").addEventListener("click", () => layout.flip({ mirrored: (mirrored = !mirrored) }));
wireFullScreen(byId("full"));
document.addEventListener("click", closeChancesSoon);
layout.flip({ mirrored });
for (const [id, least] of Object.entries(LEAST_TYPE)) keepFitted(byId(id), least);
offerLanguages(byId("language"));
setInterval(showWayIn, ASK_ADDRESS_MS);
follow("/api/stream", show, (now) => {
  link = now;
  showSign();
  if (link === "live") showWayIn();
});
