// The bets of the chosen player or spot, each with everything that can be done to it in one more tap.

import { drawChip, drawStake, keyOf, showStake } from "../draw/chip.js";
import { byId, el, setAttributes, setText, syncList, withSpoken } from "../draw/dom.js";
import { factsOf, placeInWords } from "../draw/words.js";
import { _ } from "../language.js";
import { takesLateBets } from "./hand.js";
import { drawName, shortened } from "./names.js";
import { onTap } from "./taps.js";

/** @typedef {import("../draw/chip.js").Bet} Bet */
/** @typedef {import("./hand.js").Hand} Hand */

/** @param {Hand} hand */
export function wireSlips(hand) {
  onTap(byId("done"), () => hand.hold({}));
  hand.watch((state) => {
    const { player, listed } = hand;
    const choosing = Boolean(player) || listed.length > 0;
    setAttributes(byId("screen"), { "data-choosing": choosing });
    setAttributes(byId("slips"), { hidden: !choosing });
    if (!choosing) return;
    byId("open-player").hidden = !player;
    syncList(byId("prompt").firstChild, player ? [player.seat] : [], String, drawChip);
    setText(byId("prompt").lastChild, prompt(hand, state));
    const draw = (bet) => drawSlip(hand, keyOf(bet), bet.player);
    syncList(byId("slip-list"), listed, keyOf, draw, (slip, bet) => showSlip(slip, bet, hand, state));
    byId("slip-list").querySelector('.lift[aria-pressed="true"]')?.scrollIntoView({ block: "nearest" });
  });
}

/**
 * @param {Hand} hand
 * @param {DealerStateView} state
 * @returns {string}
 */
function prompt({ player, lifted, claimed, size, holding }, state) {
  const name = shortened((lifted?.player ?? player?.name) || "");
  if (player && takesLateBets(state)) return _("{name}: bets are closed. Tap a spot to add one that was down in time", { name });
  if (!state.open) return player ? _("{name}: bets are closed", { name }) : _("Bets are closed");
  if (claimed) return _("Tap the player who called it");
  if (lifted) return _("Tap a spot to move {name}’s {chips} there", { name, chips: lifted.chips });
  if (player && holding.copper) return _("{name}: tap a spot to copper {chips}", { name, chips: size });
  if (player) return _("{name}: tap a spot to bet {chips}", { name, chips: size });
  return _("Tap a bet to move it");
}

/**
 * @param {Hand} hand
 * @param {string} key
 * @param {string} owner
 * @returns {HTMLElement}
 */
function drawSlip(hand, key, owner) {
  /** @type {(name: string, action: (bet: Bet) => void, ...children: (Node | string)[]) => Element} */
  const button = (name, action, ...children) =>
    onTap(el(`button.${name}`, {}, ...children), () => action(hand.listed.find((bet) => keyOf(bet) === key)));
  /** @param {"lifted" | "claimed"} what */
  const toggle = (what) => {
    const { player, spot, [what]: already } = hand.holding;
    hand.hold({ player, spot, [what]: already === key ? undefined : key });
  };
  return el(
    "li",
    {},
    button("lift", () => toggle("lifted"), ...withSpoken(drawStake(), drawName(owner), el("span.place"))),
    button("claim", () => toggle("claimed"), _("Claim")),
    button(
      "turn-over",
      (bet) => hand.change(bet, { type: "move", to: bet.spot, to_copper: !bet.copper }),
      _("Copper"),
    ),
    button("bar", (bet) => hand.change(bet, { type: bet.barred ? "unbar" : "bar" }), _("Bar")),
    button("reduce", (bet) => hand.change(bet, { type: "reduce", chips: reduction(bet, hand) })),
    button("take", (bet) => hand.change(bet, { type: "take" }), _("Take down")),
  );
}

/**
 * @param {HTMLElement} slip
 * @param {Bet} bet
 * @param {Hand} hand
 * @param {DealerStateView} state
 */
function showSlip(slip, bet, hand, { open, rules }) {
  const [lift, claim, copper, bar, reduce, take] = slip.children;
  const claimable = bet.dead && rules.dead_bet === "claim";
  const fixed = claimable || bet.spot.includes(">");
  const [disabled, less] = [!open, reduction(bet, hand)];
  showStake(lift.querySelector(".stake"), bet);
  setAttributes(lift.querySelector(".who"), { hidden: Boolean(hand.player) });
  setText(lift.querySelector(".place"), placeInWords({ spot: bet.spot }));
  setText(reduce, `−${less || rules.smallest_chip}`);
  setText(lift.lastChild, _("Move {name}’s {chips} on {place}", factsOf(bet)));
  setAttributes(lift, { disabled, "aria-pressed": keyOf(bet) === hand.holding.lifted });
  setAttributes(claim, { disabled, hidden: !claimable, "aria-pressed": keyOf(bet) === hand.holding.claimed });
  setAttributes(copper, { disabled, hidden: fixed, "aria-pressed": bet.copper });
  setAttributes(bar, { disabled, hidden: fixed, "aria-pressed": bet.barred });
  setAttributes(reduce, { disabled: disabled || !less, "aria-label": _("Reduce by {chips}", { chips: less || rules.smallest_chip }) });
  setAttributes(take, { disabled });
}

/**
 * @param {Bet} bet
 * @param {Hand} hand
 * @returns {number} A chip of the size in hand, or the smallest chip if that would leave less than the least bet.
 */
function reduction(bet, { size, client }) {
  const { min_bet, smallest_chip } = client.state.rules;
  const spare = bet.chips - Math.max(smallest_chip, min_bet);
  return [size, smallest_chip].find((chips) => chips <= spare) ?? 0;
}
