// Finding a reader's kind and speed from one card.

import { byId, setAttributes, setText } from "../draw/dom.js";
import { keepShown, on, send } from "../page.js";
import { foundFor, revert, valueOf } from "./form.js";

let listening = false;

/** @param {ReaderSearchView} search */
function show({ stage, port, words }) {
  if (listening && stage === "found") revert(); // The table has saved the settings that it found.
  listening = stage === "opening" || stage === "listening";
  setAttributes(byId("search"), { hidden: stage === "idle", "data-stage": stage });
  setText(byId("search-words"), words);
  setText(byId("search-port"), port);
  byId("stop-search").hidden = !listening;
}

on("listen", async () => {
  const found = foundFor("shoe.port");
  const port = valueOf("shoe.port") ?? (found.length === 1 && found[0].path);
  if (!port) throw new Error("Plug the reader in, and choose its port first.");
  listening = true;
  await send("/api/reader/search", { port });
});
on("stop-search", () => send("/api/reader/search/stop"));
keepShown("/api/reader/search", show, () => (listening ? 250 : 2000));
