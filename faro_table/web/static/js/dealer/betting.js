// Tracked bets: the layout under the dealer's finger, and the parts that share the dealer's hand.

import { betsOf, keyOf } from "../draw/chip.js";
import { byId, setAttributes } from "../draw/dom.js";
import { Layout } from "../draw/layout.js";
import { measured } from "../draw/measure.js";
import { wireAgain } from "./again.js";
import { wireCalls } from "./calls.js";
import { wireComposer } from "./composer.js";
import { wireDragging } from "./dragging.js";
import { wireGrid } from "./grid.js";
import { Hand } from "./hand.js";
import { wireRack } from "./rack.js";
import { wireSeats } from "./seats.js";
import { wireSlips } from "./slips.js";
import { onTap } from "./taps.js";
import { wireTools } from "./tools.js";

/** @param {import("./client.js").TableClient} client */
export function wireBetting(client) {
  const everyPosition = matchMedia("(min-width: 768px)").matches;
  const onSpot = (spot, { target }) => hand.tapSpot(spot, target.closest(".stake")?.dataset.key);
  const layout = new Layout(byId("cloth"), { onSpot, everyPosition });
  const picture = new Layout(byId("cloth")); // larger cards, for a table that tracks no bets
  const hand = new Hand(client, (spot) => layout.positionOf(spot));
  measured(byId("cloth"));
  setAttributes(byId("felt"), { "data-every-position": everyPosition });

  hand.watch((state) => {
    layout.node.hidden = !state.players.length;
    picture.node.hidden = !layout.node.hidden;
    if (layout.node.hidden) return picture.show(state);
    const { player, lifted } = hand.holding;
    /** @type {(bet: import("../draw/chip.js").Bet) => string} */
    const look = (bet) => (keyOf(bet) === lifted ? "lifted" : player && bet.player !== player && "faint");
    layout.show(
      state,
      betsOf(state).map((bet) => ({ ...bet, look: look(bet) })),
    );
    setAttributes(layout.node, { "data-aiming": Boolean(player || lifted) && state.open });
  });
  wireFlipping([layout, picture]);
  wireCalls(hand, onSpot);
  for (const wire of [wireSeats, wireSlips, wireTools, wireComposer, wireRack, wireDragging, wireAgain, wireGrid]) wire(hand);
}

/** @param {Layout[]} layouts Each tablet remembers which way round its real layout lies. */
function wireFlipping(layouts) {
  const way = (name) => localStorage.getItem(name) === "true";
  const show = () =>
    layouts.forEach((each) => each.flip({ mirrored: way("mirrored"), rowsSwapped: way("rowsSwapped") }));
  for (const [id, name] of [
    ["flip", "mirrored"],
    ["swap-rows", "rowsSwapped"],
  ]) {
    onTap(byId(id), () => {
      localStorage.setItem(name, String(!way(name)));
      show();
    });
  }
  show();
}
