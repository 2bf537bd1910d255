// The way from one step of First start to another. The table keeps the step, so a second screen follows.

import { post } from "../api.js";
import { all, byId } from "../draw/dom.js";
import { hasUnsavedWork, keepShown, leave, mayLeave, on } from "../page.js";
import { inTurn } from "../poll.js";
import { save } from "./form.js";

const { step } = byId("steps").dataset;

/** @param {string} [to] By default, the step that follows this one. */
async function goTo(to) {
  if (!(await mayLeave())) return;
  const [url, body] = to ? ["/api/first-start", { step: to }] : ["/api/first-start/next", { step }];
  await inTurn((signal) => post(url, body, signal).then(() => leave()));
}

/** @param {string} url Where to go once First start is no longer offered. */
async function finish(url) {
  if (await mayLeave()) await inTurn((signal) => post("/api/first-start/finish", {}, signal).then(() => leave(url)));
}

for (const button of all("[data-goes-to]")) on(button, () => goTo(button.dataset.goesTo));
for (const button of all("[data-finishes]")) on(button, () => finish(button.dataset.finishes || "/"));
on("next", async () => {
  const isSaved = !byId("settings")?.hasAttribute("data-unsaved");
  if (isSaved || (await save())) await goTo();
});
keepShown("/api/first-start", (view) => view.step !== step && !hasUnsavedWork() && leave());
