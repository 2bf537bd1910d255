// The Problem sheet: undo, void, and mending the record. To mend it, the dealer picks a card in the piles,
// says what went wrong, and sees which chips would move.

import { post } from "../api.js";
import { drawSuit } from "../draw/card.js";
import { isOpen } from "../draw/dialog.js";
import { byId, el, setAttributes, setText, syncList, withSpoken } from "../draw/dom.js";
import { cardInWords, rankOf, theCard } from "../draw/words.js";
import { _, NAMES } from "../language.js";
import { RANKS, SUITS } from "../vocabulary.js";
import { momentOf } from "./client.js";
import { showPicture } from "./history.js";
import { drawLine } from "./settling.js";
import { closeAll, complain, tell } from "./sheets.js";
import { onTap } from "./taps.js";

const NO_CARD_TO_NAME = ["remove", "swap"];

/** @param {import("./client.js").TableClient} client */
export function wireProblem(client) {
  onTap(byId("undo"), async () => {
    if (!(await client.send({ type: "undo" }))) return;
    closeAll();
    tell(_("The last action is undone."));
  });
  onTap(byId("void-now"), async () => (await client.send({ type: "void" })) && closeAll());
  client.watch(({ dealing, desk: { undo } }) => {
    setText(byId("undo"), undo ? _("Undo: {action}", { action: undo }) : _("Nothing to undo"));
    setAttributes(byId("undo"), { disabled: !undo });
    setAttributes(byId("void"), { disabled: !dealing });
  });
  wireMending(client);
}

/**
 * @typedef {object} Mend What the dealer has said so far.
 * @property {number} [position]
 * @property {"fix" | "before" | "after" | "remove" | "swap"} [kind]
 * @property {string} [rank]
 * @property {string} [suit]
 * @property {PreviewView} [preview] What settling would do, once the table has worked that out.
 */

/** @param {import("./client.js").TableClient} client */
function wireMending(client) {
  /** @type {Mend} */
  let mend = {};

  const say = async (answers) => {
    const asked = (mend = { ...answers, preview: undefined });
    const order = orderOf(asked);
    const show = () => showMend(mend, client.state, pick);
    complain("");
    show();
    if (!order) return;
    try {
      asked.preview = await post("/api/preview", { id: "preview", ...order, settle: true });
      show();
    } catch (error) {
      if (mend === asked) complain(error.message);
    }
  };
  const pick = (position) => say(mend.preview ? {} : { position });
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
  onTap(byId("mend-record"), () => accept(!movesChips(mend.preview)));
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
  const { position, kind, preview } = mend;
  const order = preview && orderOf(mend);
  const marked = order?.type === "remove" ? undefined : (order?.position ?? position);
  showPiles(byId("piles"), order ? mended(cards, order) : cards, marked, onCard);
  showPicture(byId("mend-picture"), desk.pictures[position - 1]);
  setText(byId("mend-ask"), question(mend, cards));

  byId("mend-kinds").hidden = !position;
  byId("mend-swap").disabled = position === cards.length;
  byId("mend-card").hidden = !kind || NO_CARD_TO_NAME.includes(kind);
  byId("mend-result").hidden = !preview;
  for (const name of ["kind", "rank", "suit"]) {
    for (const button of byId("problem").querySelectorAll(`button[data-${name}]`)) {
      setAttributes(button, { "aria-pressed": button.dataset[name] === mend[name] });
    }
  }
  if (!preview) return;
  const settling = movesChips(preview);
  const onCloth = preview.cloth_change?.words ?? (settling ? [] : [_("Nobody’s chips change.")]);
  byId("cloth-changes").replaceChildren(...onCloth.map((line) => el("li", {}, line)));
  byId("differences").replaceChildren(...preview.lines.map(drawLine));
  byId("mend-presumes").hidden = !settling;
  byId("mend-settle").hidden = !settling;
  setText(byId("mend-record"), settling ? _("Fix the record only") : _("Fix the record"));
  byId("mend-record").classList.toggle("primary", !settling);
}

/**
 * @param {PreviewView} preview
 * @returns {boolean} Whether settling would move any chips, entered or not.
 */
function movesChips({ lines, cloth_change }) {
  return lines.length > 0 || Boolean(cloth_change);
}

/**
 * @param {Mend} mend
 * @param {(string | null)[]} cards
 * @returns {string}
 */
function question({ position, kind, preview }, cards) {
  if (!cards.length) return _("No card is on record in this deal.");
  if (!position)
    return _("Hold these piles against the real ones, losers above winners. Tap the first card that differs.");
  if (preview) return _("The piles would then be like this. Check them against the real ones.");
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

/**
 * Show the two piles as recorded, turn by turn, to compare with the real ones. The soda begins the winners' pile.
 * @param {HTMLElement} parent
 * @param {(string | null)[]} cards
 * @param {number | undefined} marked The position to pick out.
 * @param {(position: number) => void} onCard
 */
function showPiles(parent, cards, marked, onCard) {
  const turns = Array.from({ length: cards.length && Math.floor(cards.length / 2) + 1 }, (_, turn) => turn);
  const draw = (turn) => {
    const name = turn ? (2 * turn === NAMES.positions.length ? _("Hock") : String(turn)) : _("Soda");
    const place = (position) => onTap(el("button", { "data-position": position }), () => onCard(position));
    return el("div", { "data-rows": !turn && `${_("Losers")}\n${_("Winners")}` }, el("small", {}, name), place(2 * turn), place(2 * turn + 1));
  };
  syncList(parent, turns, String, draw);
  for (const button of parent.querySelectorAll("button")) {
    const position = Number(button.dataset.position);
    showPlace(button, position, cards[position - 1]);
    setAttributes(button, { "aria-current": position === marked });
  }
}

/**
 * @param {HTMLElement} button
 * @param {number} position
 * @param {string | null | undefined} card
 */
function showPlace(button, position, card) {
  if (button.dataset.card === String(card)) return;
  const suit = SUITS[card?.slice(-1)];
  setAttributes(button, { "data-card": String(card), class: suit, hidden: card === undefined });
  button.replaceChildren(
    ...withSpoken(el("span", {}, card ? rankOf(card) : "?"), suit ? drawSuit(suit) : ""),
  );
  setText(button.lastChild, `${NAMES.positions[position - 1]}: ${cardInWords(card)}`);
}
