// In the layout's place: a row for each player and a column for each plain spot, so that a bet is one tap.

import { betsOf, drawChip, drawStake, keyOf, showStake } from "../draw/chip.js";
import { byId, el, setAttributes, setText, syncList, withSpoken } from "../draw/dom.js";
import { OTHER, SIMPLE_SPOTS } from "../draw/positions.js";
import { callInWords, placeInWords } from "../draw/words.js";
import { _ } from "../language.js";
import { takesLateBets } from "./hand.js";
import { drawName, keyOfName } from "./names.js";
import { onTap } from "./taps.js";

const LABELS = { high: _("High"), [OTHER]: "…" };

/** @param {import("./hand.js").Hand} hand */
export function wireGrid(hand) {
  const wanted = () => localStorage.getItem("grid") === "true";
  onTap(byId("use-grid"), () => {
    localStorage.setItem("grid", String(!wanted()));
    hand.hold({});
  });

  /** @type {(player: PlayerView) => Element} */
  const drawRow = ({ name, seat }) =>
    el("li", { "data-player": name }, el("p", {}, drawChip(seat), drawName(name), el("b")), el("div"));
  /** @type {(name: string, spot: string) => Element} */
  const drawCell = (name, spot) => {
    const [label, words] =
      spot === OTHER
        ? [LABELS[spot], _("Other bets for {name}", { name })]
        : [LABELS[spot] ?? (spot.includes(">") ? callInWords(spot) : spot), _("{name} on {place}", { name, place: placeInWords({ spot }) })];
    const cell = el("button", { "data-cell": spot }, ...withSpoken(el("span", {}, label), el("span.lying")));
    setText(cell.lastChild, words);
    return onTap(cell, () => (spot === OTHER ? hand.tapSeat(name) : hand.tapCell(name, spot)));
  };

  hand.watch((state) => {
    const { player, spot } = hand.holding;
    const shown = wanted() && state.dealing && state.players.length > 0 && !player && !spot && !state.cloth_change;
    setAttributes(byId("use-grid"), { "aria-pressed": wanted() });
    setAttributes(byId("screen"), { "data-grid": shown });
    setAttributes(byId("grid"), { hidden: !shown });
    if (!shown) return;
    const [columns, bets] = [columnsOf(state), betsOf(state)];
    const columnOf = (bet) => (columns.includes(bet.spot) ? bet.spot : OTHER);
    syncList(byId("grid"), state.players, keyOfName, drawRow, (row, { name }) => {
      const own = bets.filter((bet) => bet.player === name);
      setText(row.firstChild.lastChild, hand.sizeFor(name));
      syncList(row.lastChild, columns, String, (column) => drawCell(name, column), (cell, column) => {
        const here = own.filter((bet) => columnOf(bet) === column).slice(0, 2);
        const dead = state.dead.includes(column);
        setAttributes(cell, { disabled: !(state.open || takesLateBets(state)) || dead, "data-dead": dead, "data-stakes": here.length || null });
        syncList(cell.querySelector(".lying"), here, keyOf, drawStake, showStake);
      });
    });
  });
}

/**
 * @param {StateView} state
 * @returns {string[]} Dead ranks keep their columns until the calls need the room.
 */
function columnsOf({ last_turn, dead, rules }) {
  const calls = last_turn?.calls ?? [];
  const plain = SIMPLE_SPOTS.filter((spot) => !calls.length || !dead.includes(spot));
  return [...plain, ...calls, ...(rules.bets === "all" ? [OTHER] : [])];
}
