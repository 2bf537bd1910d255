// The prizes in Close up: what the board shows, the raffle's list, and the draws.

import { byId, el, setAttributes, setText, syncList } from "../draw/dom.js";
import { poll } from "../poll.js";
import { command } from "../outbox.js";
import { inFours } from "../room/words.js";
import { ask, on } from "../page.js";
import { counted } from "./words.js";

/** @type {PrizesView} */
let prizes;

/** @param {PrizesView} view */
function show(view) {
  const { raffle, shown } = (prizes = view);
  const draws = raffle?.draws ?? [];
  setAttributes(byId("on-board"), { "aria-pressed": shown });
  setText(byId("close-list"), raffle ? "Close a new list" : "Close the raffle’s list");
  byId("drawing").hidden = !raffle;
  byId("outdated").hidden = !raffle?.outdated;
  byId("redraw").hidden = !draws.length;
  setText(byId("redraw"), `${draws[draws.length - 1]?.guest} is absent: redraw`);
  const size = raffle && `${counted(raffle.guests, "guest")} with ${counted(raffle.tickets, "ticket")}`;
  setText(byId("list"), raffle ? `The list is closed: ${size}, fingerprint ${inFours(raffle.fingerprint)}.` : "");
  syncList(byId("draws"), draws, ({ guest }) => guest, () => el("li"), (line, { guest, ticket, out_of, absent }) => {
    setText(line, `${guest}, with ticket ${ticket} of ${out_of}${absent ? " (absent)" : ""}`);
  });
}

/**
 * @param {() => GuestsView} guests
 * @returns {() => Promise<void>} Brings the prizes up to date.
 */
export function wireRaffle(guests) {
  const refresh = poll("/api/prizes", show);
  const draw = async (type) => {
    if (!byId("room-call").reportValidity()) return;
    await command({ type, words: byId("room-call").value });
    byId("room-call").value = "";
    await refresh();
  };
  on("on-board", () => command({ type: "prizes", shown: !prizes.shown }).then(refresh));
  on("close-list", async () => {
    const { seated } = guests();
    const playing = seated ? ` Left out, as still seated and not counted: ${counted(seated, "guest")}.` : "";
    const question = `Later counts will not change this list, and the report will show it.${playing}`;
    if (await ask(question, "Close the list")) await command({ type: "raffle" }).then(refresh);
  });
  on("drawing", () => draw("draw"));
  on("redraw", async () => {
    const question = "The absent winner loses this prize, and cannot be drawn again.";
    if (byId("room-call").reportValidity() && (await ask(question, "Redraw"))) await draw("redraw");
  });
  return refresh;
}
