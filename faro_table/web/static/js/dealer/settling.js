// The list of chips to move, exactly as the table gives it: a group of lines for each action, oldest first.

import { drawChip } from "../draw/chip.js";
import { byId, el, setAttributes, setText, syncList } from "../draw/dom.js";
import { _ } from "../language.js";
import { fit } from "./fitting.js";
import { drawName } from "./names.js";

/** @param {import("./client.js").TableClient} client */
export function wireSettling(client) {
  const list = byId("settle");
  let firstNew;
  const refit = () => {
    fit(list);
    if (firstNew?.isConnected) list.scrollTop = firstNew.offsetTop;
  };
  // Fitting may resize the list, which is not allowed while a resize is being reported.
  new ResizeObserver(() => requestAnimationFrame(refit)).observe(list);

  client.watch((state) => {
    const { moves, players, phase, held } = state;
    const lines = moves.reduce((count, group) => count + group.lines.length, 0);
    list.hidden = !lines;
    setAttributes(byId("screen"), { "data-hands-off": held || phase === "winner" });
    setText(byId("all-square"), advice(state));
    byId("all-square").hidden = !advice(state) || (!lines && (held || !players.length || state.desk.again.length > 0));

    const reloaded = !firstNew;
    const known = new Set(list.children);
    syncList(list, moves, ({ number, lines: [first] }) => `${state.deal} ${number} ${first.player} ${first.words}`, drawGroup);
    const drawn = [...list.children].filter((group) => !known.has(group));
    if (drawn.length) firstNew = drawn[reloaded ? drawn.length - 1 : 0];
    if (drawn.length || known.size !== moves.length) refit();
  });
}

/**
 * @param {LineView} line
 * @returns {HTMLElement}
 */
export function drawLine({ player, seat, kind, words, detail }) {
  const sentence = el("span.words", {}, drawChip(seat), drawName(player), ": ", el("b", {}, words));
  return el("li", { "data-kind": kind }, sentence, " ", el("small", {}, detail));
}

/**
 * @param {GroupView} group
 * @returns {HTMLElement}
 */
function drawGroup({ title, note, lines }) {
  const heading = el("h2", { "data-newest": _("newest") }, el("b", {}, title), " ", el("span", {}, note));
  return el("section", {}, heading, el("ol.moves", {}, ...lines.map(drawLine)));
}

/**
 * @param {DealerStateView} state
 * @returns {string} What goes with the list, or stands in its place.
 */
function advice({ moves, dealing, phase, held }) {
  if (held && moves.length) return _("Finish this list, then hands off until the card is named.");
  if (held) return _("Hands off the layout until the card is named.");
  if (phase === "winner" && moves.length) return _("Finish this list, then hands off until the winner shows.");
  if (phase === "winner") return _("Hands off the layout until the winner shows.");
  if (moves.length) return "";
  return dealing ? _("Nothing to settle. To bet, tap a player and then a spot.") : _("Nothing to settle.");
}
