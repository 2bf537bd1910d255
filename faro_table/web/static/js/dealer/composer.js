// Any set of ranks, or a heeled bet: the spots that have no position of their own.

import { closeDialog } from "../draw/dialog.js";
import { byId, el, setAttributes, setText } from "../draw/dom.js";
import { spotOf } from "../draw/positions.js";
import { placeInWords } from "../draw/words.js";
import { _ } from "../language.js";
import { RANKS } from "../vocabulary.js";
import { closeAll } from "./sheets.js";
import { onTap } from "./taps.js";

const SIDES = ["to-win", "to-lose"];

/** @param {import("./hand.js").Hand} hand */
export function wireComposer(hand) {
  let sideOf = {};
  const chosen = () => SIDES.map((side) => RANKS.filter((rank) => sideOf[rank] === side));

  const show = () => {
    const { player, lifted, size, holding } = hand;
    if (!player && !lifted) return closeDialog(byId("composer"));
    for (const side of SIDES) {
      for (const key of byId(side).children)
        setAttributes(key, { "aria-pressed": sideOf[key.textContent] === side });
    }
    const [win, lose] = chosen();
    const place = placeInWords({ spot: spotOf(win, lose), copper: (lifted ?? holding).copper });
    const words = lifted
      ? _("Move {name}’s {chips} to {place}", { name: lifted.player, chips: lifted.chips, place })
      : _("{name} bets {chips} on {place}", { name: player.name, chips: size, place });
    setText(byId("composed"), win.length ? words : _("Choose a rank to win"));
    byId("composed").disabled = !win.length;
  };
  const choose = (rank, side) => {
    sideOf[rank] = sideOf[rank] === side ? undefined : side;
    show();
  };

  for (const side of SIDES) {
    byId(side).append(...RANKS.map((rank) => onTap(el("button", {}, rank), () => choose(rank, side))));
  }
  byId("composer").addEventListener("opened", () => {
    sideOf = {};
    show();
  });
  onTap(byId("composed"), () => {
    closeAll();
    const [win, lose] = chosen();
    hand.tapSpot(spotOf(win, lose));
  });
  hand.watch(show);
}
