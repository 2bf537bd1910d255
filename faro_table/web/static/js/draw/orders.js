// A tap, named in a few words, for when the page must say what became of it.

import { _ } from "../language.js";
import { placeInWords, theCard } from "./words.js";

/** @typedef {{type: string, [key: string]: any}} Order The body of a command, without its `id`. */

const NAMES = {
  new: _("the new deal"),
  burn: _("burning the soda"),
  void: _("voiding the deal"),
  undo: _("the undo"),
  fix: _("the correction"),
  insert: _("the correction"),
  remove: _("the correction"),
  swap: _("the correction"),
  seat: _("the buy-in"),
  buyin: _("the buy-in"),
  cashout: _("the cash-out"),
  leave: _("the move to another table"),
  goodwill: _("the goodwill"),
  admit: _("admitting the phone"),
  decline: _("declining the phone"),
  call: _("the call"),
  bet: _("the bet"),
  again: _("betting again"),
  reduce: _("reducing the bet"),
  take: _("taking down the bet"),
  move: _("changing the bet"),
  bar: _("barring the bet"),
  unbar: _("unbarring the bet"),
  claim: _("claiming the bet"),
};

/**
 * @param {Order} order
 * @returns {string} Such as "the queen", or "the bet on 9 for Ann".
 */
export function orderInWords({ type, card, spot, copper, player }) {
  if (type === "deal") return theCard(card);
  const tap = NAMES[type] ?? _("your tap");
  const placed = spot ? _("{tap} on {place}", { tap, place: placeInWords({ spot, copper }) }) : tap;
  return player ? _("{tap} for {name}", { tap: placed, name: player }) : placed;
}
