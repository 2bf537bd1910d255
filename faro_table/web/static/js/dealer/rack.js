// One player's rack: top up, goodwill, cash out, and their phone. Cards may go on while it is open.

import { closeDialog, isOpen } from "../draw/dialog.js";
import { byId, el, setText, syncList } from "../draw/dom.js";
import { _ } from "../language.js";
import { showGuest } from "./guest.js";
import { closeAll, onSubmit, tell } from "./sheets.js";
import { onTap } from "./taps.js";

/** @param {import("./hand.js").Hand} hand */
export function wireRack(hand) {
  const { client } = hand;
  /** @type {PlayerView} */
  let player;
  const send = async (order, told) => {
    const done = await client.send({ player: player.name, ...order });
    if (done) {
      closeAll();
      if (told) tell(told);
    }
    return done;
  };
  /** @type {(phone: AskingView) => Element} */
  const offer = ({ request, name }) =>
    onTap(el("button", {}, _("Give this seat to phone {request}, {name}", { request, name })), () =>
      send({ type: "admit", request, chips: 1 }, _("{name} now plays from a phone.", player)),
    );

  /** @type {(state: DealerStateView) => void} */
  const show = ({ players, desk: { asking, on_phones, devices } }) => {
    const now = players.find(({ name }) => name === player.name);
    if (!now) return closeDialog(byId("player"));
    const { name, rack, staked, bought } = (player = now);
    setText(byId("player-title"), name);
    showGuest(name);
    setText(byId("standing"), _("{rack} in the rack, {staked} on the layout, {bought} bought.", { rack, staked, bought }));
    setText(
      byId("cash-out-due"),
      rack + staked < 0
        ? _("Cash out, owing {chips}", { chips: -rack - staked })
        : _("Cash out {chips}", { chips: rack + staked }),
    );
    syncList(byId("phone-offers"), asking, ({ request }) => request, offer);
    byId("leave").hidden = !devices.hall || !on_phones.includes(name);
    byId("revoke").hidden = !on_phones.includes(name);
  };
  byId("player").addEventListener("opened", () => {
    player = hand.player;
    if (player) show(client.state);
    else closeAll();
  });
  client.watch((state) => isOpen(byId("player")) && show(state));

  onSubmit("top-up", ({ chips }) => send({ type: "buyin", chips: Number(chips) }));
  onSubmit("goodwill", ({ chips, reason }) => send({ type: "goodwill", chips: Number(chips), reason }));
  onSubmit("cash-out", ({ counted }) => send({ type: "cashout", counted: counted ? Number(counted) : null }));
  onTap(byId("leave"), () => send({ type: "leave" }));
  onTap(byId("revoke"), () => send({ type: "revoke" }, _("You enter {name}’s bets again.", player)));
}
