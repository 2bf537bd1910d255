// The players along the rail, each with a chip and a rack, and seating another.

import { drawChip } from "../draw/chip.js";
import { byId, el, setAttributes, setText, syncList } from "../draw/dom.js";
import { measured } from "../draw/measure.js";
import { _ } from "../language.js";
import { drawName, keyOfName } from "./names.js";
import { onSubmit } from "./sheets.js";
import { onTap } from "./taps.js";

/** @param {import("./hand.js").Hand} hand */
export function wireSeats(hand) {
  const { client } = hand;
  const seat = (name, chips) =>
    client.send({ type: "seat", player: name || client.state.desk.next_name, chips, rename: !name });
  onTap(byId("seat"), () => seat("", client.state.desk.buy_in));
  onSubmit("newcomer-form", ({ player, chips }) => seat(player.trim(), Number(chips)));

  /** @type {(player: PlayerView) => Element} */
  const draw = ({ name, seat }) => {
    const button = el("button.seat", {}, drawChip(seat), drawName(name), el("b.rack"));
    return onTap(measured(button), () => hand.tapSeat(name));
  };
  hand.watch(({ players, desk: { next_name, on_phones, buy_in } }) => {
    for (const form of ["newcomer-form", "top-up"]) setAttributes(byId(form).elements.chips, { value: buy_in });
    setText(byId("seat"), _("Seat {name}", { name: next_name }));
    syncList(
      byId("seats"),
      players,
      keyOfName,
      draw,
      (button, { name, rack }) => {
        setText(button.lastChild, rack < 0 ? _("owes {chips}", { chips: -rack }) : rack);
        setAttributes(button, {
          "aria-pressed": name === hand.holding.player,
          "data-phone": on_phones.includes(name),
        });
      },
    );
  });
}
