// A short lesson on the practice table, which is kept in memory and leaves the evening's record alone.

import { betsOf } from "../draw/chip.js";
import { byId, el } from "../draw/dom.js";
import { _ } from "../language.js";

const key = (rank) => `#keys [data-rank="${rank}"]`;
const spot = (rank) => `button[data-spot="${rank}"]`;
const dealt = (count) => (state) => state.cards.length >= count;
const betOn = (rank) => (state) => betsOf(state).some((bet) => bet.spot === rank);

/** @typedef {[string, string, (state: DealerStateView) => boolean]} Step What to say and light up, and when it is done. */

/**
 * @param {StateView["rules"]} rules The house's.
 * @returns {Step[]}
 */
const lessonUnder = (rules) => [
  [
    _("Nothing here touches the evening’s record. Begin a deal: tap New deal."),
    "#new-deal",
    (state) => state.deal > 0,
  ],
  rules.soda === "hidden"
    ? [_("The first card, the soda, does nothing, and here it stays face down. Tap Burn."), "#burn", dealt(1)]
    : [_("The first card, the soda, does nothing. Say it is a three: tap 3 on the keys."), key(3), dealt(1)],
  [_("Cards now come in pairs. The first loses. Say it is a king: tap K."), key("K"), dealt(2)],
  [_("The second wins. Say it is a four: tap 4."), key(4), dealt(3)],
  [
    _("Say the call aloud, and settle. That is all a turn needs. To track bets too, tap Seat Red."),
    "#seat",
    (state) => state.players.length > 0,
  ],
  [_("Red backs the nine. Tap Red, then the nine on the layout."), `.seat, ${spot(9)}`, betOn("9")],
  [_("Red backs the queen too. With Red still in hand, tap the queen."), spot("Q"), betOn("Q")],
  [_("The queen loses: tap Q on the keys. Bets close until the winner shows."), key("Q"), dealt(4)],
  [_("The nine wins: tap 9 on the keys."), key(9), dealt(5)],
  [
    rules.stakes_stay
      ? _("Take, then pay, as listed. Now Red bets that the nine will lose: tap its chip, then Copper.")
      : _("Take, then pay, as listed. Now Red bets that the nine will lose: tap Red, Copper next, then the nine."),
    rules.stakes_stay ? `${spot(9)}, .turn-over` : `.seat, #copper-next, ${spot(9)}`,
    (state) => betsOf(state).some((bet) => bet.copper),
  ],
  [_("The next card is a five: tap 5 on the keys."), key(5), dealt(6)],
  [
    _("A slip: it was really a six. Tap Problem, then Undo."),
    '[data-opens="problem"], #undo',
    (state) => state.cards.length < 6,
  ],
  [_("You can deal faro. Play on here as long as you like, then tap Leave practice."), "header a", () => false],
];

/** @param {import("./client.js").TableClient} client */
export function beginPractice(client) {
  let [step, lesson] = [0, null];
  const point = () => {
    for (const node of document.querySelectorAll(".coached")) node.classList.remove("coached");
    for (const node of lesson ? document.querySelectorAll(lesson[step][1]) : []) node.classList.add("coached");
  };
  client.watch((state) => {
    lesson = lessonUnder(state.rules);
    while (lesson[step][2](state)) step++;
    byId("coach").replaceChildren(el("b", {}, _("{step} of {steps}", { step: step + 1, steps: lesson.length })), " ", lesson[step][0]);
    point();
  });
  document.addEventListener("click", point);
}
