// The screen's connection to the table: the state that is showing, and the orders that are sent from it.

import { inLaterFrame } from "../draw/dom.js";
import { orderInWords, theCard } from "../draw/words.js";
import { _ } from "../language.js";
import { follow } from "../live.js";
import { Outbox } from "../outbox.js";
import { ask, complain, tell } from "./sheets.js";
import { ignoreDoubleTaps } from "./taps.js";

/** @typedef {import("../draw/words.js").Order} Order */
/** @typedef {(state: DealerStateView) => void} View */

/** These orders mean the same whichever card is showing. */
const TIMELESS = ["seat", "buyin", "goodwill", "admit", "decline", "revoke", "phones"];
/** No chip moves while a hold or a question is open, so no part of the screen is given any to move. */
const NOTHING_TO_MOVE = { cloth: null, last_cloth: null, cloth_change: null, moves: [], last_moves: [] };

export class TableClient {
  /** @type {DealerStateView} */
  state;
  /** @type {DealerStateView} The latest state that every view has drawn. */
  #drawn;
  /** @type {DealerStateView} The state that the whole screen showed when the finger came down. */
  #touched;
  /** @type {View[]} */
  #views = [];
  /** @type {Set<View> | undefined} While a new card is being painted, the views that wait for it. */
  #waiting;
  #outbox = new Outbox("/api/commands?desk").resume();
  /** The latest order, with the state that it was tapped on. It is forgotten if the table refuses it. */
  #latest = "";
  /** @type {{from: number, to: number}} The seqs of a run of cards that were entered on this screen. */
  #run;

  /** There is one client for the page, and it watches every tap. */
  constructor() {
    for (const type of ["pointerdown", "keydown"]) {
      document.addEventListener(type, () => (this.#touched = this.#drawn), true);
    }
    ignoreDoubleTaps((first, second) =>
      this.#doubleTap(first.closest("#keys") && second.closest("[data-rank]")?.getAttribute("data-rank")),
    );
  }

  /** @param {(link: import("../live.js").Link) => void} onLink */
  connect(onLink) {
    let rejoined;
    /** @param {DealerStateView} state */
    const onState = (state) => {
      if (rejoined || state.seq >= this.state.seq) this.#show(state);
      rejoined = false;
    };
    follow("/api/dealer/stream", onState, (link) => {
      rejoined = true;
      onLink(link);
    });
  }

  /** @param {View} view It is called with every state. After a new card, it is called one frame later. */
  watch(view) {
    this.watchFirst(this.afterTheCard(view));
  }

  /** @param {View} view It is called at once, so it should draw only what the dealer waits for after a card. */
  watchFirst(view) {
    this.#views.push(view);
  }

  /**
   * @param {View} view
   * @returns {View} The same view, which waits if a new card has yet to be painted.
   */
  afterTheCard(view) {
    return (state) => (this.#waiting ? this.#waiting.add(view) : view(state));
  }

  /** Call every view again, because something that only this screen knows has changed. */
  redraw() {
    this.#show(this.state);
  }

  /** @returns {boolean} Whether a card has shown since the finger came down. */
  get outdated() {
    return momentOf(this.#touched ?? this.state) !== momentOf(this.state);
  }

  /**
   * Send the order that the dealer has just tapped. Orders reach the table in the order of their taps.
   * The same tap again, before the screen has shown the first, is treated as a double tap.
   * @param {Order} order
   * @param {number} [seq] Of the state that the dealer had in mind.
   * @returns {Promise<boolean>} Whether it was carried out. If it was not, the dealer has been told why.
   */
  async send(order, seq = (this.#touched ?? this.state).seq) {
    const key = `${seq} ${JSON.stringify(order)}`;
    if (key === this.#latest && !this.#outbox.stalled) {
      this.#doubleTap(order.type === "deal" && order.card);
      return false;
    }
    this.#latest = key;
    try {
      await this.#outbox.send(orderInWords(order), (send) => this.#carryOut(order, seq, send));
      if (this.state.seq === seq) this.#latest = ""; // The order is done, and there is nothing new to show.
      return true;
    } catch (error) {
      this.#latest = "";
      complain(error.message);
      return false;
    }
  }

  /**
   * A second tap is never dropped in silence. On a card it may be a split, so the dealer is asked.
   * @param {string} [card]
   */
  async #doubleTap(card) {
    if (!card) {
      tell(_("That was a double tap. It counted once."));
      return;
    }
    const question = _("The first tap has counted. Was {card} drawn after it?", { card: theCard(card) });
    if (!(await ask(_("Two taps at once"), question, _("Yes, a second card"), _("No, only one card")))) return;
    this.#latest = "";
    await this.send({ type: "deal", card });
  }

  /**
   * @param {Order} order
   * @param {number} seq
   * @param {(order: object) => Promise<DealerStateView>} send
   */
  async #carryOut(order, seq, send) {
    const before = this.state;
    const seen = TIMELESS.includes(order.type) ? undefined : this.#seenFor(order, seq);
    const after = await send({ ...order, seen });
    const alone = before.seq === seen && `${after.cards}` === `${[...before.cards, order.card]}`;
    if (order.type === "deal" && alone && !before.held) {
      const from = this.#run?.to === seen ? this.#run.from : seen;
      this.#run = { from, to: after.seq };
    }
    if (after.seq > this.state.seq) this.#show(after);
  }

  /**
   * Cards that were entered on this screen count as seen, even before the screen has shown them.
   * @param {Order} order
   * @param {number} seq
   * @returns {number} The `seen` to send with the order.
   */
  #seenFor(order, seq) {
    const run = this.#run;
    return order.type === "deal" && run && run.from <= seq && seq < run.to ? run.to : seq;
  }

  /** @param {DealerStateView} state */
  #show(state) {
    const waiting = (this.#waiting = isNextCard(this.state, state) ? new Set() : undefined);
    this.state = state.in_doubt ? { ...state, ...NOTHING_TO_MOVE } : state;
    for (const view of this.#views) view(this.state);
    if (waiting) inLaterFrame(() => waiting === this.#waiting && this.#drawTheRest());
    else this.#drawn = this.state;
  }

  /** Call the views that have waited. Until then, a tap counts as made before the card. */
  #drawTheRest() {
    const views = this.#waiting;
    this.#waiting = undefined;
    for (const view of views) view(this.state);
    this.#drawn = this.state;
  }
}

/**
 * @param {DealerStateView | undefined} before
 * @param {DealerStateView} after
 * @returns {boolean} Whether play went on by one ordinary card. Any other change, such as a hold, is drawn all at once.
 */
function isNextCard(before, after) {
  const playing = [before, after].every((state) => state?.dealing && !state.in_doubt);
  return playing && after.corrections === before.corrections && after.cards.length === before.cards.length + 1;
}

/**
 * @param {DealerStateView} state
 * @returns {string} A key that changes whenever a card shows or the record is mended.
 */
export function momentOf({ deal, cards, phase, held }) {
  return `${deal} ${cards} ${phase} ${held}`;
}
