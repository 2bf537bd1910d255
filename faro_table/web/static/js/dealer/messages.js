// What needs the dealer's eye but never stops the game: faults, a question, phones asking for a seat, notices.

import { post } from "../api.js";
import { byId, el, setAttributes, setText, syncList } from "../draw/dom.js";
import { _ } from "../language.js";
import { seatRequests } from "./asking.js";
import { complain, open } from "./sheets.js";
import { onTap } from "./taps.js";

const NOTICE_MS = 20_000;
const CHECK = {
  shoe: _("Check the shoe."),
  lamps: _("Check the lamps."),
  buttons: _("Check the buttons."),
  disk: _("Check the disk."),
  backup: _("Check the backup."),
  power: _("Check the power."),
  hall: _("Check the hall."),
};

/**
 * @typedef {{key: string, kind: string, text: string, buttons?: Record<string, () => unknown>}} Message
 */

/** @param {import("./client.js").TableClient} client */
export function wireMessages(client) {
  let newest, timer;
  let read = sessionStorage.getItem("notice");
  const markRead = () => {
    sessionStorage.setItem("notice", (read = newest));
    show(client.state);
  };
  /** @param {DealerStateView} state */
  const show = (state) => {
    const [notice] = state.desk.notices.slice(-1);
    const key = notice && `${notice.number} ${notice.message}`;
    if (key !== newest) {
      clearTimeout(timer);
      if ((newest = key)) timer = setTimeout(markRead, NOTICE_MS);
    }
    const fresh = key && key !== read && !state.desk.question?.reasons.includes(notice.message);
    const unread = fresh ? [{ key, kind: "notice", text: notice.message, buttons: { [_("OK")]: markRead } }] : [];
    const messages = [...losses(state), ...faults(state), ...question(client), ...seatRequests(client), ...unread];
    byId("messages").hidden = !messages.length && !byId("coach");
    syncList(
      byId("message-list"),
      messages,
      (each) => each.key,
      draw,
      (node, { text }) => setText(node.firstChild, text),
    );
  };
  client.watch(show);
}

/**
 * @param {Message} message
 * @returns {HTMLElement}
 */
function draw({ kind, buttons = {} }) {
  const drawn = Object.entries(buttons).map(([words, action]) => onTap(el("button", {}, words), action));
  return setAttributes(el("li.message", {}, el("p"), ...drawn), { "data-kind": kind });
}

/**
 * @param {DealerStateView} state
 * @returns {Message[]}
 */
function losses(state) {
  return (state.desk.losses ?? []).map(({ id, words }) => ({
    key: `loss ${id}`,
    kind: "fault",
    text: words,
    buttons: { [_("OK")]: () => post("/api/losses/seen", { id }).catch((error) => complain(error.message)) },
  }));
}

/**
 * @param {DealerStateView} state
 * @returns {Message[]}
 */
function faults(state) {
  return Object.entries(state.desk.devices)
    .filter(([, health]) => !health.ok)
    .map(([device, { message }]) => ({
      key: device,
      kind: "fault",
      text: `${CHECK[device] ?? _("Check the {device}.", { device })} ${message}`,
    }));
}

/**
 * @param {import("./client.js").TableClient} client
 * @returns {Message[]}
 */
function question(client) {
  const { reasons, ask } = client.state.desk.question ?? {};
  if (!ask) return [];
  const buttons = { [_("Yes")]: () => client.send({ type: "confirm" }), [_("No")]: () => open("problem") };
  return [{ key: "cards", kind: "cards", text: [...reasons, ask].join(" "), buttons }];
}
