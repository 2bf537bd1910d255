// Under the list to settle: one tap puts back the bets that the turn took, or those that opened the last deal.

import { drawChip } from "../draw/chip.js";
import { byId, el, setAttributes, setText, syncList } from "../draw/dom.js";
import { placeInWords } from "../draw/words.js";
import { _ } from "../language.js";
import { drawName, keyOfName } from "./names.js";
import { onTap } from "./taps.js";

/** @param {import("./hand.js").Hand} hand */
export function wireAgain(hand) {
  const send = (player) => hand.client.send({ type: "again", player });
  onTap(byId("all-again"), () => send());

  /** @type {(offer: AgainView) => Element} */
  const draw = ({ player, seat }) =>
    onTap(el("button", { "data-again": player }, drawChip(seat), drawName(player), el("small")), () => send(player));

  hand.watch(({ open, turn, desk: { again } }) => {
    const waiting = again.filter(({ used }) => !used);
    byId("again").hidden = !again.length;
    setText(byId("all-again"), turn ? _("All bet again") : _("All as last deal"));
    setAttributes(byId("all-again"), { disabled: !open || !waiting.length });
    const keyOf = ({ player, seat }) => keyOfName({ name: player, seat });
    syncList(byId("offers"), again, keyOf, draw, (button, { player, bets, used }) => {
      const words = bets.map((bet) => _("{chips} on {place}", { chips: bet.chips, place: placeInWords(bet) })).join(", ");
      setText(button.lastChild, words);
      setAttributes(button, { disabled: !open || used, "data-chosen": player === hand.holding.player });
    });
  });
}
