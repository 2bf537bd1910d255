// The Problem sheet: undo, void, and mending the record.

import { byId, setText } from "../draw/dom.js";
import { _ } from "../language.js";
import { wireMending } from "./mending.js";
import { closeAll, tell } from "./sheets.js";
import { onTap } from "./taps.js";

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
    byId("undo").disabled = !undo;
    byId("void").disabled = !dealing;
  });
  wireMending(client);
}
