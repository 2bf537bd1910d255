// Mending the record: pick a card in the piles, say what went wrong, and see which chips would move.

import { post } from "../api.js";
import { drawSuit } from "../draw/card.js";
import { isOpen } from "../draw/dialog.js";
import { byId, el, setAttributes, setText } from "../draw/dom.js";
import { theCard } from "../draw/words.js";
import { _, NAMES } from "../language.js";
import { RANKS, SUITS } from "../vocabulary.js";
import { momentOf } from "./client.js";
import { showPicture } from "./pictures.js";
import { showPiles } from "./piles.js";
import { drawLine } from "./settling.js";
import { closeAll, complain, tell } from "./sheets.js";
import { onTap } from "./taps.js";

const NO_CARD_TO_NAME = ["remove", "swap"];

/**
 * @typedef {object} Mend What the dealer has said so far.
 * @property {number} [position]
 * @property {"fix" | "before" | "after" | "remove" | "swap"} [kind]
 * @property {string} [rank]
 * @property {string} [suit]
 * @property {LineView[]} [lines] The chips to move, once the table has worked them out.
 */

/** @param {import("./client.js").TableClient} client */
export function wireMending(client) {
  /** @type {Mend} */
  let mend = {};

  const say = async (answers) => {
    const asked = (mend = { ...answers, lines: undefined });
    const order = orderOf(asked);
    const show = () => showMend(mend, client.state, pick);
    complain("");
    show();
    if (!order) return;
    try {
      /** @type {PreviewView} */
      const preview = await post(`${client.api}/preview`, { id: "preview", ...order, settle: true });
      asked.lines = preview.lines;
      show();
    } catch (error) {
      if (mend === asked) complain(error.message);
    }
  };
  const pick = (position) => say(mend.lines ? {} : { position });
  const key = (name, value, ...face) =>
    onTap(el("button", { [`data-${name}`]: value }, ...face), () =>
      say({ ...mend, [name]: mend[name] === value ? undefined : value }),
    );
  const accept = async (settle) => {
    if (!(await client.send({ ...orderOf(mend), settle }))) return;
    closeAll();
    tell(_("The record is mended."));
  };

  byId("mend-ranks").append(...RANKS.map((rank) => key("rank", rank, rank)));
  byId("mend-suits").append(
    ...Object.entries(SUITS).map(([suit, name]) => key("suit", suit, drawSuit(name))),
  );
  for (const button of byId("mend-kinds").children) {
    onTap(button, () => say({ position: mend.position, kind: button.dataset.kind }));
  }
  onTap(byId("mend-record"), () => accept(!mend.lines.length));
  onTap(byId("mend-settle"), () => accept(true));
  byId("problem").addEventListener("opened", () => say({}));

  /** @type {DealerStateView} */
  let shown;
  client.watch((state) => {
    const stillThere = mend.position <= state.cards.length && shown?.corrections === state.corrections;
    if (isOpen(byId("problem")) && momentOf(state) !== momentOf(shown)) say(stillThere ? mend : {});
    shown = state;
  });
}

/**
 * @param {Mend} mend
 * @returns {{type: string, position: number, card?: string} | undefined} The order, once enough has been said.
 */
function orderOf({ position, kind, rank, suit = "" }) {
  if (NO_CARD_TO_NAME.includes(kind)) return { type: kind, position };
  if (!rank) return undefined;
  return {
    type: kind === "fix" ? "fix" : "insert",
    position: position + (kind === "after" ? 1 : 0),
    card: rank + suit,
  };
}

/**
 * @param {Mend} mend
 * @param {DealerStateView} state
 * @param {(position: number) => void} onCard
 */
function showMend(mend, { cards, desk }, onCard) {
  const { position, kind, lines } = mend;
  const order = lines && orderOf(mend);
  const marked = order?.type === "remove" ? undefined : (order?.position ?? position);
  showPiles(byId("piles"), order ? mended(cards, order) : cards, marked, onCard);
  showPicture(byId("mend-picture"), desk.pictures[position - 1]);
  setText(byId("mend-ask"), question(mend, cards));

  byId("mend-kinds").hidden = !position;
  byId("mend-swap").disabled = position === cards.length;
  byId("mend-card").hidden = !kind || NO_CARD_TO_NAME.includes(kind);
  byId("mend-result").hidden = !lines;
  for (const name of ["kind", "rank", "suit"]) {
    for (const button of byId("problem").querySelectorAll(`button[data-${name}]`)) {
      setAttributes(button, { "aria-pressed": button.dataset[name] === mend[name] });
    }
  }
  if (!lines) return;
  const shown = lines.length ? lines.map(drawLine) : [el("li", {}, _("Nobody’s chips change."))];
  byId("differences").replaceChildren(...shown);
  byId("mend-presumes").hidden = !lines.length;
  byId("mend-settle").hidden = !lines.length;
  setText(byId("mend-record"), lines.length ? _("Fix the record only") : _("Fix the record"));
  byId("mend-record").classList.toggle("primary", !lines.length);
}

/**
 * @param {Mend} mend
 * @param {(string | null)[]} cards
 * @returns {string}
 */
function question({ position, kind, lines }, cards) {
  if (!cards.length) return _("No card is on record in this deal.");
  if (!position)
    return _("Hold these piles against the real ones, losers above winners. Tap the first card that differs.");
  if (lines) return _("The piles would then be like this. Check them against the real ones.");
  const at = { card: theCard(cards[position - 1]), position: NAMES.positions[position - 1] };
  if (kind === "fix") return _("Which card belongs in place of {card}, {position}?", at);
  if (kind === "before") return _("Which card was missed before {card}, {position}?", at);
  if (kind === "after") return _("Which card was missed after {card}, {position}?", at);
  return _("What is wrong at {card}, {position}?", at);
}

/**
 * @param {(string | null)[]} cards
 * @param {{type: string, position: number, card?: string}} order
 * @returns {(string | null)[]} The cards as they would be after it.
 */
function mended(cards, { type, position, card }) {
  const [here, next] = cards.slice(position - 1);
  const [gone, put] = { fix: [1, [card]], insert: [0, [card]], remove: [1, []], swap: [2, [next, here]] }[type];
  return [...cards.slice(0, position - 1), ...put, ...cards.slice(position - 1 + gone)];
}
