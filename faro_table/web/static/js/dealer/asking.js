// Phones that ask for a seat, as messages for the dealer to answer.

import { _, plural } from "../language.js";

const MOST_ASKING = 2;

/** The key of the message whose phone the dealer is about to give a seated player's chips. */
let handingOver;

/**
 * @param {import("./client.js").TableClient} client
 * @returns {import("./messages.js").Message[]}
 */
export function seatRequests(client) {
  const { asking } = client.state.desk;
  const messages = asking.slice(0, MOST_ASKING).map((phone) => question(client, phone));
  if (!messages.some(({ key }) => key === `${handingOver} sure`)) handingOver = null;
  const more = asking.length - MOST_ASKING;
  if (more > 0) messages[MOST_ASKING - 1].text += ` ${plural("{count} more waiting.", "{count} more waiting.", more)}`;
  return messages;
}

/**
 * @param {import("./client.js").TableClient} client
 * @param {AskingView} phone
 * @returns {import("./messages.js").Message}
 */
function question(client, { request, name, seated, free_name, arrival }) {
  const handover = arrival?.handover;
  const key = `phone ${request} ${seated} ${handover} ${arrival?.has_rack}`;
  const admit = (how) => client.send({ type: "admit", request, chips: client.state.desk.buy_in, ...how });
  const handOver = (which) => {
    handingOver = which;
    client.redraw();
  };
  const rackIsAway = !seated && arrival?.has_rack && !handover;
  const how = handover && !seated ? { handover } : { rename: true };
  const yes = { [rackIsAway ? _("Admit without the rack") : _("Admit")]: () => admit(how) };
  const no = { [_("Decline")]: () => client.send({ type: "decline", request }) };
  const asks = _("Phone {request}: {name} asks for a seat.", { request, name });
  if (!seated && free_name !== name) {
    const text = `${asks} ${arrival?.words ?? _("A guest of that name has been here before.")}`;
    const another = { [_("Another guest: {name}", { name: free_name })]: () => admit({ player: free_name }) };
    return { key: `${key} ${free_name}`, kind: "choice", text, buttons: { ...yes, ...another, ...no } };
  }
  if (!seated) return { key, kind: "question", text: asks, buttons: { ...yes, ...no } };
  if (key !== handingOver) {
    const text = `${asks} ${_("{seated} is seated already, so Admit seats them as {name}.", { seated, name: free_name })}`;
    return { key, kind: "choice", text, buttons: { ...yes, [_("Same player…")]: () => handOver(key), ...no } };
  }
  const other = client.state.desk.on_phones.includes(seated) ? _("The phone that has them now loses them.") : "";
  return {
    key: `${key} sure`,
    kind: "choice",
    text: `${_("Give phone {request} the seat and chips of {seated}?", { request, seated })} ${handover ? arrival.words : ""} ${other}`.trim(),
    buttons: { [_("Give the seat")]: () => admit({ player: seated, handover }), [_("Back")]: () => handOver(null) },
  };
}
