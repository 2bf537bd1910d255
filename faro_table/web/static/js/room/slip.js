// The slip on which a player makes a bet or changes one.

import { get } from "../api.js";
import { firstSize } from "../draw/chip.js";
import { closeDialog, isOpen, openDialog } from "../draw/dialog.js";
import { byId, el, setAttributes, setText, syncList } from "../draw/dom.js";
import { _, plural } from "../language.js";
import { Chances } from "./chances.js";
import { Picker } from "./picker.js";

/** @typedef {import("../draw/chip.js").Bet} Bet */

const ANSWER_TIMEOUT_MS = 2500;

export class Slip {
  /** @type {number | undefined} */
  #chips;
  /** @type {number[]} As the table last gave them: with the page, and then with each spot's terms. */
  #sizes = JSON.parse(byId("sizes").dataset.sizes);
  /** @type {Bet | null} */
  #moving = null;
  /** @type {StateView | null} */
  #state;
  /** @type {PlayerView | undefined} */
  #me;
  /** @type {SlipView | undefined} The table's terms for the chosen spot, once it has answered. */
  #terms;
  #asked = { query: "", moment: "" };

  /** @param {(action: object) => void} act */
  constructor(act) {
    this.node = byId("slip");
    this.picker = new Picker(byId("slip-picker"), () => this.#draw());
    this.chances = new Chances(byId("slip-chances"));
    byId("slip-chances").addEventListener("toggle", () => this.#draw());
    byId("amounts").addEventListener("click", ({ target }) => {
      const { chips, step } = target.dataset;
      if (step) this.#chips = this.#stake + Number(step) * this.#sizes[0];
      else if (chips) this.#chips = Number(chips);
      this.#draw();
    });
    byId("place").addEventListener("click", () => {
      closeDialog(this.node);
      act(this.#action());
    });
  }

  /**
   * @param {string} spot
   * @param {Bet} [moving] A bet to move there, in place of new chips.
   */
  open(spot, moving = null) {
    this.#moving = moving;
    this.#asked = { query: "", moment: "" };
    openDialog(this.node);
    this.picker.start(spot, this.#state.rules, moving?.copper);
  }

  /**
   * @param {StateView | null} state Null while the connection is lost.
   * @param {PlayerView} me
   */
  show(state, me) {
    [this.#state, this.#me] = [state, me];
    const { spot } = this.picker.place;
    if (!state || !me || (spot.includes(">") && !state.last_turn?.calls.includes(spot))) closeDialog(this.node);
    this.#draw();
  }

  /** @returns {number} The chips last chosen, brought within the table's terms. */
  get #stake() {
    const { least = 1, most = Infinity } = this.#terms ?? {};
    return Math.max(least, Math.min(this.#chips ?? firstSize(this.#sizes), most));
  }

  /** @returns {BetView | undefined} The player's bet that new chips would join. */
  get #there() {
    const { spot, copper } = this.picker.place;
    return this.#me.bets.find((bet) => bet.spot === spot && bet.copper === copper);
  }

  /** @returns {object} */
  #action() {
    const { spot, copper } = this.picker.place;
    const from = this.#moving;
    if (from) return { type: "move", spot: from.spot, copper: from.copper, to: spot, to_copper: copper };
    return { type: "bet", spot, copper, chips: this.#stake };
  }

  /** Asks the table only when the spot, the cards or the player's own chips have changed. */
  async #askTerms() {
    const [{ spot, copper }, from] = [this.picker.place, this.#moving];
    const moving = from && { from: from.spot, from_copper: String(from.copper) };
    const query = String(new URLSearchParams({ spot, copper: String(copper), ...moving }));
    const { cards, dealing, open, rules } = this.#state;
    const moment = JSON.stringify([cards, dealing, open, rules, this.#me]);
    if (query === this.#asked.query && moment === this.#asked.moment) return;
    if (query !== this.#asked.query) this.#terms = undefined;
    const asked = (this.#asked = { query, moment });
    if (!spot) return;
    const timeout = new AbortController();
    setTimeout(() => timeout.abort(), ANSWER_TIMEOUT_MS);
    const terms = await get(`/api/seat/slip?${query}`, { signal: timeout.signal }).catch(() => undefined);
    if (asked !== this.#asked) return;
    // Without an answer the player may still try: the table checks every bet anyway.
    this.#terms = terms ?? { least: 1, most: Infinity, hindrance: null, chip_sizes: this.#sizes };
    this.#sizes = this.#terms.chip_sizes;
    this.#draw();
  }

  /**
   * @param {number} stake
   * @returns {string} What the slip's button will do.
   */
  #inWords(stake) {
    if (this.#moving) return plural("Move {count:,} chip", "Move {count:,} chips", this.#moving.chips);
    if (this.#there) return plural("Add {count:,} chip", "Add {count:,} chips", stake);
    return plural("Bet {count:,} chip", "Bet {count:,} chips", stake);
  }

  /** Redraw the slip, if it is open. */
  #draw() {
    if (!isOpen(this.node)) return;
    this.#askTerms();
    const stake = this.#stake;
    const hindrance = this.picker.place.spot ? this.#terms?.hindrance : _("Choose a card");
    setText(byId("slip-title"), this.picker.title);
    setText(byId("stake"), stake);
    byId("amounts").hidden = Boolean(this.#moving);
    const draw = (size) => el("button", { "data-chips": size }, String(size));
    syncList(byId("sizes"), this.#sizes, String, draw, (button, size) =>
      setAttributes(button, { "aria-pressed": size === stake }),
    );
    setText(byId("place"), hindrance || this.#inWords(stake));
    byId("place").disabled = Boolean(hindrance) || !this.#terms;
    if (byId("slip-chances").open) this.chances.show(this.picker.place, this.#state);
  }
}
