// The cards: the turn and its call, hand entry on the casekeeper's keys, and beginning a deal.

import { showCard } from "../draw/card.js";
import { Casekeeper } from "../draw/casekeeper.js";
import { all, byId, setAttributes, setText } from "../draw/dom.js";
import { Turn } from "../draw/turn.js";
import { theCard } from "../draw/words.js";
import { _ } from "../language.js";
import { onTap } from "./taps.js";

const NARROW_LISTS_PX = 330;

/** @param {import("./client.js").TableClient} client */
export function wireStage(client) {
  const turn = new Turn(byId("turn"));
  const keys = new Casekeeper(byId("keys"), { onRank: (card) => client.send({ type: "deal", card }) });
  watchLists(byId("lists"));
  onTap(byId("new-deal"), () => client.send({ type: "new" }));
  onTap(byId("burn"), () => client.send({ type: "burn" }));

  client.watch((state) => {
    const { dealing, phase, cards, hock, rules } = state;
    turn.show(state);
    keys.show(state);
    setText(byId("call"), state.call);
    byId("burn").hidden = !(phase === "soda" && rules.soda === "hidden" && !cards.length);
    byId("between").hidden = dealing;
    showCard(byId("hock"), hock ?? undefined);
    setText(
      byId("between-title"),
      hock ? _("The hock is {card}", { card: theCard(hock) }) : _("Shuffle, and load the box"),
    );
  });
}

/** @param {HTMLElement} lists Marked for its styles when it is narrow, and when all that it holds is hidden. */
function watchLists(lists) {
  const upright = matchMedia("(orientation: portrait)"); // a player's bets then get half of the width at most
  const markNarrow = () => setAttributes(lists, { "data-narrow": upright.matches || lists.clientWidth < NARROW_LISTS_PX });
  const markEmpty = () => setAttributes(lists, { "data-empty": !all(":scope > :not([hidden])", lists).length });
  new ResizeObserver(markNarrow).observe(lists);
  new MutationObserver(markEmpty).observe(lists, { subtree: true, attributeFilter: ["hidden"] });
}
