// The summary of a deal that has ended: its cards, its corrections, and the journal's hash.

import { get } from "../api.js";
import { byId, el, setAttributes, setText } from "../draw/dom.js";
import { theCard } from "../draw/words.js";
import { _, plural } from "../language.js";
import { inFours } from "./words.js";

const MAX_LISTED = 1;

let shown = null;

/** @param {StateView} state */
export async function showAudit(state) {
  setAttributes(byId("audit"), { hidden: !state.seal });
  if (state.seal === shown || !(shown = state.seal)) return;
  setText(byId("accounted"), cardsInWords(state).join(". "));
  setText(byId("hash"), inFours(state.seal));
  list([state.corrections ? plural("{count} correction.", "{count} corrections.", state.corrections) : _("No corrections.")]);
  try {
    /** @type {AuditView} */
    const audit = await get("/api/audit");
    if (audit.hash === shown) list(changesInWords(audit));
  } catch {
    shown = null; // try again at the next state
  }
}

/**
 * @param {StateView} state
 * @returns {[string, string]} How many cards were seen, and a sentence that explains it.
 */
function cardsInWords({ cards, hock, tab, voided }) {
  if (voided)
    return [plural("Void after {count} card", "Void after {count} cards", cards.length), _("Every standing stake went back.")];
  const found = Object.values(tab).join("").length;
  if (found < 52) return [_("{found} of 52 cards accounted for", { found }), _("The soda was never turned up.")];
  const card = theCard(hock);
  const last =
    cards.length === 52
      ? _("All were shown. The hock was {card}.", { card })
      : _("51 were shown, which leaves {card}.", { card });
  return [_("All 52 cards accounted for"), last];
}

/**
 * @param {AuditView} audit
 * @returns {string[]}
 */
function changesInWords({ corrections, cards_undone }) {
  const unlisted = corrections.length - MAX_LISTED;
  const rest = [
    !corrections.length && _("No corrections."),
    unlisted > 0 && plural("And {count} more, in the dealer’s report.", "And {count} more, in the dealer’s report.", unlisted),
    cards_undone && plural("{count} card taken back by undo.", "{count} cards taken back by undo.", cards_undone),
  ];
  return [...corrections.slice(0, MAX_LISTED), rest.filter(Boolean).join(" ")].filter(Boolean);
}

/** @param {string[]} lines */
function list(lines) {
  byId("changes").replaceChildren(...lines.map((line) => el("li", {}, line)));
}
