// In a player's sheet: their figure for the whole event, which may take in other seats, tables and a count.

import { get } from "../api.js";
import { byId, setText } from "../draw/dom.js";
import { _ } from "../language.js";
import { signed } from "../room/words.js";

/** @param {string} name */
export async function showGuest(name) {
  const line = byId("guest-figure");
  if (!line) return; // the practice table has no guests
  if (line.dataset.name !== name) setText(line, "");
  line.dataset.name = name;
  /** @type {Partial<GuestsView>} */
  const { exact } = await get(`/api/guests?${new URLSearchParams({ find: name })}`).catch(() => ({}));
  if (!exact || line.dataset.name !== name) return;
  setText(line, _("Chips in the whole event: {chips:,}. Won: {won}.", { chips: exact.chips, won: signed(exact.result) }));
}
