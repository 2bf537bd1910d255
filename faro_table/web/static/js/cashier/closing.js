// Closing up: the event's name and rate, cashing players out, the prizes, and a new event.

import { byId, setText } from "../draw/dom.js";
import { command } from "../outbox.js";
import { signed } from "../room/words.js";
import { GuestList } from "./guest-list.js";
import { ask, attempt, followTable, leave, on } from "../page.js";
import { wireRaffle } from "./raffle.js";

/** @type {StateView} */
let state;
/** @type {GuestsView} */
let guests;

const list = new GuestList(showRate);
const refreshPrizes = wireRaffle(() => guests);

/** @param {StateView} now */
function show(now) {
  state = now;
  byId("dealing").hidden = !state.dealing;
  byId("everyone").disabled = !state.players.length || state.dealing;
  byId("on-board").disabled = state.dealing;
  byId("begin").disabled = Boolean(state.players.length) || state.dealing;
  byId("not-yet").hidden = !byId("begin").disabled;
  setText(byId("bank"), signed(state.bank));
  list.refresh();
  refreshPrizes();
}

/** @param {GuestsView} now A field is filled only when its figure changes, so that typing is not lost. */
function showRate(now) {
  if (now.chips_per_ticket !== guests?.chips_per_ticket) byId("rate").value = now.chips_per_ticket ?? "";
  if (now.starting_chips !== guests?.starting_chips) byId("starting").value = now.starting_chips || "";
  guests = now;
  byId("rate").disabled = byId("starting").disabled = byId("close-list").disabled = false;
}

/** An empty field is 0. */
async function saveRate() {
  const fields = [byId("rate"), byId("starting")];
  if (!fields.every((field) => field.validity.valid)) {
    throw new Error("The rate was not changed. Chips are whole numbers, from 1 to 1,000,000.");
  }
  const [chips_per_ticket, starting_chips] = fields.map((field) => Number(field.value));
  await command({ type: "rate", chips_per_ticket, starting_chips });
}

/** A player whom another screen has cashed out meanwhile is no error. */
async function cashEveryoneOut() {
  if (!(await list.saved())) return;
  for (const { name } of state.players) {
    await command({ type: "cashout", player: name }).catch((error) => {
      if (error.code !== "no_such_player") throw error;
    });
  }
}

for (const field of [byId("rate"), byId("starting")]) field.addEventListener("change", () => attempt(field, saveRate));
on("naming", () => command({ type: "name", name: byId("present-name").value }).then(() => leave()));
on("void", async () => {
  const seen = state.seq;
  if (await ask("Void this deal? Every standing stake goes back.", "Void it")) await command({ type: "void", seen });
});
on("everyone", cashEveryoneOut);
on("new-event", async () => {
  const question = "This event’s counts, tickets and raffle cannot be changed once the next has begun. The next has no logo or colour yet.";
  const holdsSomething = guests?.total || state.deal || state.face.logo || state.face.accent || state.face.thanks;
  if (holdsSomething && !(await ask(question, "Begin the next"))) return;
  await command({ type: "event", name: byId("event-name").value });
  leave();
});
followTable(show);
