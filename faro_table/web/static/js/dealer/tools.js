// Under the layout: the chip size, the copper for the next bet, and how the bank stands.

import { drawChip } from "../draw/chip.js";
import { byId, el, setAttributes, setText, syncList } from "../draw/dom.js";
import { _ } from "../language.js";
import { onSubmit } from "./sheets.js";
import { onTap } from "./taps.js";

/** @param {import("./hand.js").Hand} hand */
export function wireTools(hand) {
  onTap(byId("copper-next"), () => hand.hold({ player: hand.holding.player, copper: !hand.holding.copper }));
  onSubmit("size-form", ({ chips }) => {
    hand.useSize(Number(chips));
    return true;
  });

  const draw = (size) =>
    onTap(el("button.size", { "data-long": size >= 1000 }, drawChip(), el("b", {}, size < 10_000 ? String(size) : `${size / 1000}k`)), () => hand.useSize(size));
  hand.watch(({ bank }) => {
    const { sizes } = hand;
    const inHand = hand.oneSize && hand.size;
    const odd = inHand && !sizes.includes(inHand);
    syncList(byId("sizes"), sizes, String, draw, (button, size) =>
      setAttributes(button, { "aria-pressed": size === inHand }),
    );
    setText(setAttributes(byId("other-size"), { class: odd && "primary" }), odd ? `${hand.size}…` : _("Other…"));
    setAttributes(byId("copper-next"), { "aria-pressed": Boolean(hand.holding.copper) });
    const ahead = bank > 0 ? _("Bank up {chips}", { chips: bank }) : _("Bank down {chips}", { chips: -bank });
    setText(byId("bank"), bank ? ahead : _("Bank even"));
  });
}
