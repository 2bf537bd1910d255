// The list of chips to move for entered bets, as the table gives it: a group of lines for each action, oldest first.

import { byId, el, setAttributes, setText, syncList } from "../draw/dom.js";
import { _ } from "../language.js";
import { drawColour, drawName } from "./names.js";

const STATUS_WORDS = { due: _("To do"), unsure: _("If not yet done"), done: _("Already done") };
/** A longer list takes the room of the turn's cards, and one longer still takes room from the map. */
const MAX_FEW_LINES = 4;
const MAX_MANY_LINES = 10;
const TYPE_SIZES_PX = [20, 18, 16, 15, 14, 13, 12];
const SCROLLING_TYPE_PX = 15;
/** A list whose box grows by less than this keeps the size of its type. */
const MAX_GROWTH = 1.3;
/** A line with its detail beside it needs about this much room, in em. The styles make columns of this width. */
const LINE = { width: 22, height: 1.25 };

/** @param {import("./client.js").TableClient} client */
export function wireSettling(client) {
  const list = byId("settle");
  let box = { width: 0, height: 0 };
  let rows = 0;
  let pendingFit;
  const fitSoon = () => {
    cancelAnimationFrame(pendingFit);
    pendingFit = requestAnimationFrame(() => fit(list, rows));
  };
  new ResizeObserver(([{ contentRect }]) => {
    const reshaped = contentRect.width !== box.width || contentRect.height > MAX_GROWTH * box.height;
    box = contentRect;
    if (reshaped || list.scrollHeight > list.clientHeight) fitSoon();
  }).observe(list);

  // The list's room is made with the card, so that nothing moves when the list follows.
  client.watchFirst((state) => {
    const lines = countLines(state);
    setAttributes(byId("screen"), { "data-lines": lines > MAX_MANY_LINES ? "crowd" : lines > MAX_FEW_LINES ? "many" : "few" });
  });
  client.watch((state) => {
    const groups = [...state.last_moves, ...state.moves];
    const lines = countLines(state);
    /** @type {(group: GroupView) => string} */
    const keyOf = ({ number, title, lines: [first] }) => `${number} ${title} ${first.player} ${first.words}`;
    const shown = [...list.children];
    syncList(list, groups, keyOf, (group) => drawGroup(group, state.call_lines[0]), (section, group, index) => {
      // The table cannot know whether a list was done before a later one joined it, such as a second cash-out.
      const overtaken = group.status === "due" && index < groups.length - 1 && !state.cloth_change;
      const status = overtaken ? "unsure" : group.status;
      setAttributes(section, { "data-status": status });
      setText(section.querySelector("strong"), STATUS_WORDS[status]);
    });
    setAttributes(list, { hidden: !lines, "data-few": lines <= MAX_FEW_LINES });
    setText(byId("advice"), lines ? "" : advice(state));
    rows = lines + groups.length;
    if (shown.length !== groups.length || shown.some((section) => !section.isConnected)) {
      queueMicrotask(() => fit(list, rows)); // The other parts of the screen are drawn first, and they decide its room.
    }
  });
}

/**
 * @param {DealerStateView} state
 * @returns {number}
 */
function countLines({ last_moves, moves }) {
  return [...last_moves, ...moves].reduce((count, group) => count + group.lines.length, 0);
}

/**
 * Choose the largest type in which the whole list shows. Measuring makes the browser lay the list out, which is
 * slow on an old tablet, so the sizes that cannot fit are ruled out by arithmetic first.
 * @param {HTMLElement} list
 * @param {number} rows
 */
function fit(list, rows) {
  if (!rows || !list.clientHeight) return;
  const { clientWidth: width, clientHeight: height } = list;
  const mayFit = (size) => {
    const columns = Math.floor(width / size / LINE.width);
    return (columns ? rows / columns : 1.5 * rows) * LINE.height * size <= height;
  };
  const likely = TYPE_SIZES_PX.filter(mayFit);
  for (const size of likely.length ? likely : TYPE_SIZES_PX.slice(-2)) {
    list.style.fontSize = `${size}px`;
    if (list.scrollHeight <= list.clientHeight) return;
  }
  list.style.fontSize = `${SCROLLING_TYPE_PX}px`;
  list.querySelector('section:not([data-status="done"])')?.scrollIntoView();
}

/**
 * @param {LineView} line
 * @returns {HTMLElement}
 */
export function drawLine({ player, seat, kind, words, detail }) {
  const sentence = el("span.words", {}, drawColour(seat), drawName(player), ": ", el("b", {}, words));
  return el("li", { "data-kind": kind }, sentence, " ", el("small", {}, detail));
}

/**
 * @param {GroupView} group
 * @param {string} call The heading does not repeat it.
 * @returns {HTMLElement}
 */
function drawGroup({ title, note, lines }, call) {
  const heading = el("h2", {}, el("b", {}, title), " ", el("span", {}, note === call ? "" : note), " ", el("strong"));
  return el("section", {}, heading, el("ol.moves", {}, ...lines.map(drawLine)));
}

/**
 * @param {DealerStateView} state
 * @returns {string} What stands in the place of an empty list.
 */
function advice({ players, dealing, phase, in_doubt, desk }) {
  if (in_doubt || desk.again.length) return "";
  if (phase === "winner") return _("Hands off the layout until the winner shows.");
  if (!players.length) return _("Seat a player to enter their bets.");
  return dealing ? _("No entered bet to settle. To bet, tap a player and then a spot.") : _("No entered bet to settle.");
}
