// The list of guests, narrowed by what is typed in #find. A count in it is saved as soon as it is entered.

import { byId, el, setAttributes, setText, syncList } from "../draw/dom.js";
import { poll } from "../poll.js";
import { command } from "../outbox.js";
import { signed } from "../room/words.js";
import { attempt } from "../page.js";
import { counted } from "./words.js";

const MAX_CHIPS = 1_000_000;

/** @type {WeakMap<Element, GuestView>} The guest that each row shows. */
const guests = new WeakMap();

export class GuestList {
  /** Counts that are on their way to the table. */
  #saving = Promise.resolve();

  /** @param {(view: GuestsView) => void} onView */
  constructor(onView) {
    const url = () => `/api/guests?${new URLSearchParams({ find: byId("find").value })}`;
    this.refresh = poll(url, (view) => {
      this.#show(view);
      onView(view);
    });
    byId("find").addEventListener("input", this.refresh);
  }

  /** @returns {Promise<boolean>} Whether every count in the list is on record. If not, the first other is pointed out. */
  async saved() {
    await this.#saving;
    const unsaved = byId("guests").querySelector("[data-unsaved]");
    if (unsaved?.reportValidity()) setText(byId("problem"), "A count was not saved. Enter it again.");
    unsaved?.focus();
    return !unsaved;
  }

  /** @param {GuestsView} view */
  #show(view) {
    const owed = view.chips_per_ticket ? `${counted(view.tickets_owed, "ticket")} to hand out.` : "No ticket rate is set.";
    setText(byId("totals"), `${counted(view.total, "guest")}, ${view.counted} counted. ${owed}`);
    setText(byId("more"), view.more ? `And ${view.more} more. Type a name or a number to find them.` : "");
    byId("no-start").hidden = !view.needs_starting_chips;
    syncList(byId("guest-warnings"), [...new Set(view.warnings)], String, (words) => el("p.problem", {}, words));
    byId("guest-list").hidden = !view.guests.length;
    syncList(byId("guests"), view.guests, ({ names }) => names[0], () => this.#drawRow(), showRow);
  }

  /** @returns {HTMLElement} */
  #drawRow() {
    const name = el("button", {}, el("bdi"));
    const count = /** @type {HTMLInputElement} */ (el("input", { type: "number", min: 0, max: MAX_CHIPS, inputmode: "numeric" }));
    const action = el("button");
    const figure = () => el("td", {}, el("span"), el("small"));
    const cells = [figure(), el("td", {}, count), figure(), figure(), el("td", {}, action)];
    const row = el("tr", {}, el("th", { scope: "row" }, name, el("small")), ...cells);
    name.addEventListener("click", () => {
      byId("find").value = guests.get(row).name;
      byId("find").scrollIntoView({ block: "center" });
      this.refresh();
    });
    count.addEventListener("input", () => setAttributes(count, { "data-unsaved": true }));
    count.addEventListener("change", () => {
      this.#saving = this.#saving.then(() => attempt(count, () => this.#save(guests.get(row), count)));
    });
    count.addEventListener("blur", () => {
      if (count.validity.valid && count.value === countOf(guests.get(row))) setAttributes(count, { "data-unsaved": false });
    });
    action.addEventListener("click", () => {
      const order = nextStep(guests.get(row))?.order;
      attempt(action, async () => order && (await this.saved()) && command(order).then(this.refresh));
    });
    return row;
  }

  /**
   * @param {GuestView} guest
   * @param {HTMLInputElement} count
   */
  async #save({ name }, count) {
    if (!count.reportValidity()) return;
    const sent = count.value;
    await command(sent ? { type: "count", guest: name, chips: Number(sent) } : { type: "uncount", guest: name });
    await this.refresh();
    if (count.value === sent) setAttributes(count, { "data-unsaved": false });
  }
}

/**
 * @param {HTMLTableRowElement} row
 * @param {GuestView} guest
 */
function showRow(row, guest) {
  guests.set(row, guest);
  const [who, recorded, , chips, tickets, action] = row.cells;
  const write = (cell, figure, note) => {
    setText(cell.querySelector("bdi, span"), figure);
    setText(cell.lastChild, note);
  };
  const others = guest.names.filter((name) => name !== guest.name);
  write(who, guest.name, [...others, ...(guest.seated ? ["seated"] : [])].join(" · "));
  write(recorded, guest.recorded?.toLocaleString("en") ?? "", gapInWords(guest.over_count));
  write(chips, guest.chips.toLocaleString("en"), `${signed(guest.result)} · place ${guest.place}`);
  write(tickets, guest.tickets ?? "", guest.handed ? `${guest.handed} handed` : "");
  const count = setAttributes(row.querySelector("input"), { "aria-label": `Counted for ${guest.name}` });
  if (!count.hasAttribute("data-unsaved") && count.value !== countOf(guest)) count.value = countOf(guest);
  const step = nextStep(guest);
  setText(setAttributes(action.firstElementChild, { hidden: !step }), step?.words ?? "");
}

/**
 * @param {GuestView} guest
 * @returns {string}
 */
function countOf(guest) {
  return guest.counted ? String(guest.chips) : "";
}

/**
 * @param {number | null} over
 * @returns {string}
 */
function gapInWords(over) {
  if (!over) return over === 0 ? "count agrees" : "";
  return `count ${Math.abs(over).toLocaleString("en")} ${over > 0 ? "over" : "short"}`;
}

/**
 * @param {GuestView} guest
 * @returns {{words: string, order: object} | null}
 */
function nextStep(guest) {
  return guest.player ? { words: "Cash out", order: { type: "cashout", player: guest.player } } : ticketsDue(guest);
}

/**
 * @param {GuestView} guest
 * @returns {{words: string, order: object} | null} What to do so that they hold the tickets that they have earned.
 */
export function ticketsDue({ name, tickets, handed, seated, counted: isCounted }) {
  if (tickets === null || tickets === handed || (seated && !isCounted)) return null;
  const words = `${tickets > handed ? "Hand out" : "Take back"} ${counted(Math.abs(tickets - handed), "ticket")}`;
  return { words, order: { type: "tickets", guest: name, handed: tickets } };
}
