// The last turn: its three cards, the calls that can be made on them, and their price.

import { drawCard } from "../draw/card.js";
import { betsOf } from "../draw/chip.js";
import { byId, el, setText, syncList } from "../draw/dom.js";
import { showStakes } from "../draw/layout.js";
import { callInWords } from "../draw/words.js";
import { _ } from "../language.js";

/**
 * @param {import("./hand.js").Hand} hand
 * @param {(spot: string, event: MouseEvent) => void} onSpot
 */
export function wireCalls(hand, onSpot) {
  const draw = (spot) => {
    const button = el("button", { "data-spot": spot }, callInWords(spot), el("span.stakes"));
    button.addEventListener("click", (event) => onSpot(spot, event));
    return button;
  };

  hand.watch((state) => {
    byId("last-turn").hidden = !state.last_turn;
    if (!state.last_turn) return;
    const { ranks, calls } = state.last_turn;
    const bets = betsOf(state);
    syncList(byId("last-three"), [...ranks.entries()], String, ([, rank]) => drawCard(rank, { jumbo: true }));
    setText(byId("price"), priceInWords(state.last_turn, state.rules));
    syncList(byId("calls"), calls, String, draw, (button, spot) =>
      showStakes(
        button.lastChild,
        bets.filter((bet) => bet.spot === spot),
      ),
    );
  });
}

/**
 * @param {LastTurnView} lastTurn
 * @param {RulesView} rules
 * @returns {string}
 */
function priceInWords({ pays, cat_hop }, rules) {
  if (pays !== null) return cat_hop ? _("Cat-hop: pays {pays} to 1", { pays }) : _("Call the turn: pays {pays} to 1", { pays });
  return rules.call_pays && rules.bets === "all"
    ? _("The last three cards are alike, so there is no call.")
    : _("The last three cards. These rules have no call.");
}
