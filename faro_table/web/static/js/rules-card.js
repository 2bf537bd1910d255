// The rules card's picture of the layout, the event's face, and its two buttons.

import { byId } from "./draw/dom.js";
import { Layout } from "./draw/layout.js";
import { FIRST_FACE, showFace } from "./face.js";
import { poll } from "./poll.js";
import { _ } from "./language.js";

const EXAMPLES = [{ spot: "2" }, { spot: "9-10" }, { spot: "6-7-8" }, { spot: "Q", copper: true }];
const { bets } = byId("layout").dataset;
const offered = EXAMPLES.filter(({ spot }) => bets === "all" || !spot.includes("-"));

new Layout(byId("layout"), { compact: true }).show(
  { rules: /** @type {RulesView} */ ({ bets }) },
  offered.map((bet, seat) => ({ copper: false, barred: false, dead: false, ...bet, seat, player: _("A player"), chips: 5 })),
);
showFace(FIRST_FACE);
poll("/api/face", showFace);
byId("print").addEventListener("click", () => print());
byId("back").addEventListener("click", () => history.back());
byId("back").hidden = history.length < 2;
