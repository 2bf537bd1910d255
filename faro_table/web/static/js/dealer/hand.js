// The dealer's selection (a player, a bet, a chip size), which decides what a tap on a spot or a seat does.

import { betsOf, firstSize, keyOf } from "../draw/chip.js";
import { OTHER } from "../draw/positions.js";
import { factsOf } from "../draw/words.js";
import { _ } from "../language.js";
import { momentOf } from "./client.js";
import { ask, complain, open, tell } from "./sheets.js";

/** @typedef {import("../draw/chip.js").Bet} Bet */

/**
 * @typedef {object} Holding
 * @property {string} [player] Whose chips a tap on a spot puts down.
 * @property {string} [spot] With no player: the position whose bets are listed.
 * @property {string} [lifted] The key of the bet that a tap on a spot moves.
 * @property {string} [claimed] The key of the dead bet that a tap on a seat claims.
 * @property {boolean} [copper] The next bet goes down coppered.
 */

const OUTDATED = _("A card has shown since that tap, so it was not applied. Look again.");

/**
 * @param {StateView} state
 * @returns {boolean} Between a loser and its winner, the dealer can add a bet that was on the cloth in time.
 */
export function takesLateBets({ phase, held }) {
  return phase === "winner" && !held;
}

export class Hand {
  /** @type {Holding} */
  holding = {};
  /** @type {number[]} The sizes on offer. */
  sizes = [];
  /** The size last tapped. It serves players who have no usual stake. */
  #chosen = 0;
  /** Whether that size has yet to be used. Until then it overrules anyone's usual stake. */
  #fresh = false;
  /** @type {Map<string, number>} What a tap has been worth to each player since the last card. */
  #inUse = new Map();
  #views = [];
  #positionOf;

  /**
   * @param {import("./client.js").TableClient} client
   * @param {(spot: string) => string} positionOf Where on the screen a bet on a spot lies.
   */
  constructor(client, positionOf) {
    this.client = client;
    this.#positionOf = positionOf;
    let moment;
    client.watchFirst((state) => {
      // A new card clears the selection, so that a tap meant for one turn cannot land in the next.
      const gone = this.holding.player && !this.player;
      const emptied = this.holding.spot && !this.listed.length;
      const sizes = state.desk.chip_sizes;
      if (`${sizes}` !== `${this.sizes}` && !sizes.includes(this.#chosen)) this.#chosen = firstSize(sizes);
      this.sizes = sizes;
      if (moment !== momentOf(state)) {
        this.#inUse.clear();
        this.#fresh = false;
      }
      this.hold(moment !== momentOf(state) || gone || emptied ? {} : this.holding);
      moment = momentOf(state);
    });
  }

  /** @param {import("./client.js").View} view It is called as the client's views are, and when the hand changes. */
  watch(view) {
    this.#views.push(this.client.afterTheCard(view));
  }

  /** @param {Holding} holding */
  hold(holding) {
    this.holding = holding;
    for (const view of this.#views) view(this.client.state);
  }

  /** @param {number} size */
  useSize(size) {
    [this.#chosen, this.#fresh] = [size, true];
    this.hold(this.holding);
  }

  /**
   * @param {string} [name]
   * @returns {number} The chips that one tap bets for this player.
   */
  sizeFor(name) {
    if (this.#fresh) return this.#chosen;
    const usual = this.client.state.desk.usual_stakes.find(({ player }) => player === name);
    return this.#inUse.get(name) ?? usual?.chips ?? this.#chosen;
  }

  /** @returns {number} The chips in one tap. */
  get size() {
    return this.sizeFor(this.holding.player);
  }

  /** @returns {boolean} Whether a tap bets `size`, whoever it is for. */
  get oneSize() {
    const { player } = this.holding;
    return Boolean(player) || this.client.state.players.every(({ name }) => this.sizeFor(name) === this.size);
  }

  /** @returns {PlayerView | undefined} */
  get player() {
    return this.client.state.players.find(({ name }) => name === this.holding.player);
  }

  /** @returns {Bet[]} The chosen player's bets, or those at the chosen position. */
  get listed() {
    const { player, spot } = this.holding;
    return betsOf(this.client.state).filter(
      (bet) => bet.player === player || this.#positionOf(bet.spot) === spot,
    );
  }

  /** @returns {Bet | undefined} */
  get lifted() {
    return this.listed.find((bet) => keyOf(bet) === this.holding.lifted);
  }

  /** @returns {Bet | undefined} */
  get claimed() {
    return this.listed.find((bet) => keyOf(bet) === this.holding.claimed);
  }

  /** @param {string} player */
  tapSeat(player) {
    const { claimed, holding } = this;
    if (claimed) this.change(claimed, { type: "claim", owner: claimed.player, player });
    else this.hold({ player, copper: holding.copper });
  }

  /**
   * @param {string} spot
   * @param {string} [key] The stake that was under the finger.
   */
  tapSpot(spot, key) {
    const { lifted, player } = this;
    if (this.client.outdated) complain(OUTDATED);
    else if (!lifted && !player) this.#list(spot, key);
    else if (spot === OTHER) open("composer");
    else if (lifted) this.move(lifted, spot);
    else this.#bet(player.name, spot);
  }

  /**
   * @param {string} player
   * @param {string} spot
   */
  tapCell(player, spot) {
    if (this.client.outdated) complain(OUTDATED);
    else this.#bet(player, spot);
  }

  /**
   * @param {Bet} bet
   * @param {string} to
   */
  move(bet, to) {
    if (to === bet.spot) this.hold({ player: this.holding.player });
    else this.change(bet, { type: "move", to });
  }

  /**
   * @param {Bet} bet
   * @param {import("../draw/words.js").Order} order
   */
  change({ player, spot, copper }, order) {
    this.client.send({ player, spot, copper, ...order });
    if (order.type === "reduce") this.#use(player);
    this.hold({ player: this.holding.player, spot: this.holding.spot });
  }

  /**
   * @param {string} player
   * @param {string} spot
   */
  #bet(player, spot) {
    const { copper = false } = this.holding;
    const bet = { player, spot, copper, chips: this.#use(player) };
    if (takesLateBets(this.client.state)) this.#betLate(bet);
    else this.client.send({ type: "bet", ...bet });
    this.hold({ player: this.holding.player });
  }

  /** @param {StakeView & {player: string}} bet It is refused if the winner shows before the dealer has answered. */
  async #betLate(bet) {
    const { seq } = this.client.state;
    const question = _("Was {name}’s {chips} on {place} on the cloth before the loser was drawn?", factsOf(bet));
    if (await ask(_("Bets are closed"), question, _("Yes, add it late"), _("No"))) this.client.send({ type: "late", ...bet }, seq);
  }

  /**
   * @param {string} player
   * @returns {number} The chips of this tap. Further taps for the player are worth the same.
   */
  #use(player) {
    const size = this.sizeFor(player);
    this.#inUse.set(player, size);
    this.#fresh = false;
    return size;
  }

  /**
   * @param {string} spot
   * @param {string} [key]
   */
  #list(spot, key) {
    const here = betsOf(this.client.state).filter((bet) => this.#positionOf(bet.spot) === spot);
    if (here.length) this.hold({ spot, lifted: key ?? (here.length === 1 ? keyOf(here[0]) : undefined) });
    else tell(_("To bet, tap a player first, then the spot."));
  }
}
