// A player's chip, known by its colour and by its mark, and a stake made of them.

import { CHIP_COLOURS } from "../vocabulary.js";
import { art } from "./card.js";
import { el, setAttributes, setText, svg } from "./dom.js";

/** @typedef {BetView & {player: string, seat: number}} Bet */

/**
 * @param {Partial<StateView>} state
 * @returns {Bet[]} Everything on the layout.
 */
export function betsOf({ players = [] }) {
  return players.flatMap(({ name, seat, bets }) => bets.map((bet) => ({ ...bet, player: name, seat })));
}

/**
 * @param {Bet} bet
 * @returns {string} What tells this bet from every other.
 */
export function keyOf({ seat, spot, copper }) {
  return `${seat} ${spot} ${copper}`;
}

/**
 * @template {Bet} T
 * @param {T[]} bets
 * @param {number} room For how many stakes. Figures of four digits take the room of two.
 * @returns {T[]} The largest that fit, in the order given.
 */
export function largest(bets, room) {
  const most = bets.some(({ chips }) => chips >= 1000) ? Math.ceil(room / 2) : room;
  const kept = [...bets].sort((one, other) => other.chips - one.chips).slice(0, most);
  return bets.filter((bet) => kept.includes(bet));
}

/**
 * @param {number} [seat] Past a dozen, the colours come round again with other marks. None: a house chip.
 * @returns {SVGElement}
 */
export function drawChip(seat) {
  const owned = seat !== undefined;
  const colour = owned && seat % CHIP_COLOURS;
  return svg(
    "svg",
    { class: "chip", "data-colour": colour, viewBox: "-20 -20 40 40", "aria-hidden": true },
    svg("circle", { class: "clay", r: 19.3 }),
    svg("circle", { class: "edge", r: 16.6, pathLength: 24 }),
    svg("circle", { class: "inlay", r: 12.4 }),
    ...(owned ? [art(`mark-${(seat + Math.floor(seat / CHIP_COLOURS)) % CHIP_COLOURS}`, "scale(.88)")] : []),
  );
}

/** @returns {HTMLElement} An empty stake, for `showStake`. */
export function drawStake() {
  return el("span.stake", {}, el("span"), el("b"));
}

/**
 * @param {HTMLElement} stake
 * @param {Partial<Bet>} bet
 */
export function showStake(stake, { seat, chips, copper, barred, dead }) {
  if (stake.dataset.seat !== String(seat)) stake.firstChild.replaceWith(drawChip(seat));
  setAttributes(stake, {
    "data-seat": seat,
    "data-copper": copper,
    "data-barred": barred,
    "data-dead": dead,
  });
  setText(stake.lastChild, chips < 10_000 ? chips : `${Math.floor(chips / 1000)}k`);
}

/**
 * @param {number[]} sizes The chip sizes that the table offers.
 * @returns {number} The one to begin with.
 */
export function firstSize(sizes) {
  return sizes.filter((size) => size <= 5).pop() ?? sizes[0];
}
