// The top rail: where the deal stands, the connection, the menu and the demo's controls.

import { post } from "../api.js";
import { byId, setAttributes, setText } from "../draw/dom.js";
import { wireFullScreen } from "../draw/full-screen.js";
import { nextInWords, turnInWords } from "../draw/words.js";
import { _, offerLanguages } from "../language.js";
import { closeAll, complain } from "./sheets.js";
import { onTap } from "./taps.js";

/** @param {import("./client.js").TableClient} client */
export function wireHead(client) {
  const ask = (url, body) => post(url, body).catch((error) => complain(error.message));
  onTap(byId("take-over"), () => ask("/api/demo/pause", { paused: !client.state.desk.demo.paused }));
  onTap(byId("draw"), () => ask("/api/demo/draw"));
  onTap(byId("phones"), () => client.send({ type: "phones", allowed: !client.state.phones }));
  wireFullScreen(onTap(byId("full-screen"), closeAll));
  onTap(byId("log-out"), async () => (await ask("/api/logout")) && location.assign("/login"));
  offerLanguages(byId("language"));
  client.watch(showHead);
}

/** @param {import("../live.js").Link} link */
export function showLink(link) {
  if (link === "logged-out") location.replace("/login");
  byId("offline").hidden = link === "live";
  setAttributes(document.body, { "data-link": link });
}

/** @param {DealerStateView} state */
function showHead(state) {
  const { deal, dealing, phase, held, open, desk } = state;
  setText(byId("turn-number"), deal ? turnInWords(state) : "Faro Table");
  setText(byId("deal-number"), byId("coach") ? _("Practice") : deal ? _("Deal {deal}", { deal }) : "");
  setText(byId("next-card"), held ? _("Held: name the card") : nextInWords(state));
  setText(byId("bets-open"), dealing ? (open ? _("Bets open") : _("Bets closed")) : "");
  setAttributes(byId("next"), { "data-fate": held ? "held" : { loser: "loses", winner: "wins" }[phase] });
  setAttributes(document.body, {
    "data-ready": true,
    "data-seq": state.seq,
    "data-tracked": state.players.length + state.moves.length > 0,
  });
  setText(byId("phones"), state.phones ? _("Turn phones off") : _("Turn phones on"));
  setText(byId("take-over"), desk.demo?.paused ? _("Resume") : _("Take over"));
  byId("take-over").hidden = !desk.demo;
  byId("draw").hidden = !desk.demo?.paused;
}
