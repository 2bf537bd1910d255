// The cashier's page: a name or a number, a count, and the next guest.

import { get } from "../api.js";
import { byId, el, setText, syncList } from "../draw/dom.js";
import { command } from "../outbox.js";
import { GuestList, ticketsDue } from "./guest-list.js";
import { ask, attempt, followTable, on } from "../page.js";
import { counted } from "./words.js";

const list = new GuestList(show);

/** @type {GuestView | null} The guest whose name is typed. */
let typed;
/** @type {GuestView | null} The guest who was counted last. */
let last;

/** @param {GuestsView} view */
function show({ exact }) {
  typed = exact;
  setText(byId("who"), byId("find").value.trim() ? whoInWords(exact) : "");
  byId("same").hidden = !exact;
  setText(byId("same-name"), exact?.name ?? "");
  syncList(byId("aliases"), exact?.names.slice(1) ?? [], String, drawAlias);
}

/**
 * @param {GuestView | null} guest
 * @returns {string}
 */
function whoInWords(guest) {
  if (!guest) return "Nobody has that name or number yet. Choose a guest below, or save the count to add one.";
  const chips = counted(guest.chips, "chip");
  return guest.counted ? `${guest.name} was counted at ${chips}.` : `${guest.name} has ${chips} by the record.`;
}

/**
 * @param {string} alias
 * @returns {HTMLElement}
 */
function drawAlias(alias) {
  const button = el("button", { type: "button" }, `Unmerge ${alias}`);
  button.addEventListener("click", () => attempt(button, () => command({ type: "unmerge", guest: alias })));
  return button;
}

/**
 * @param {string} name
 * @returns {Promise<GuestsView>}
 */
function lookUp(name) {
  return get(`/api/guests?${new URLSearchParams({ find: name })}`);
}

/** Nobody's count is replaced without a question, because two guests may have one name. */
async function saveCount() {
  const [name, chips] = [byId("find").value, byId("chips").valueAsNumber];
  const { exact, free_name } = await lookUp(name);
  let guest = exact?.name ?? name;
  if (exact?.counted) {
    const another = `Another guest: ${free_name}`;
    const answer = await ask(whoInWords(exact), `Correct it to ${chips.toLocaleString("en")}`, another);
    if (!answer) return;
    if (answer === another) guest = free_name;
  }
  await command({ type: "count", guest, chips });
  byId("counting").reset();
  byId("find").focus();
  list.refresh();
  await showSaved(guest);
}

/** @param {string} name */
async function showSaved(name) {
  last = (await lookUp(name)).exact;
  byId("saved").hidden = !last;
  if (!last) return;
  const [due, tickets] = [ticketsDue(last), last.tickets === null ? "" : `, ${counted(last.tickets, "ticket")}`];
  setText(byId("saved-words"), `Saved. ${last.name}: ${counted(last.chips, "chip")}${tickets}.`);
  setText(byId("hand"), due?.words ?? "");
  byId("hand").hidden = !due;
}

/** Make what is typed in #alias another name of the guest above. */
async function merge() {
  const [alias, into] = [byId("alias").value, typed];
  const { exact } = await lookUp(alias);
  if (exact && exact.name !== into.name) {
    const both = `${whoInWords(into)} ${whoInWords(exact)} As one guest, only the later count stands.`;
    if (!(await ask(both, "They are one guest"))) return;
  }
  await command({ type: "merge", guest: alias, into: into.names[0] });
  byId("merging").reset();
}

byId("find").addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  byId("chips").focus();
});
on("counting", saveCount);
on("merging", merge);
on("hand", async () => {
  await command(ticketsDue(last).order);
  await showSaved(last.name);
  byId("find").focus();
});
followTable(list.refresh);
