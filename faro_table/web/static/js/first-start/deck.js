// The step that enrols a deck, through the Decks page's own routes.

import { byId, setText } from "../draw/dom.js";
import { look, on, send } from "./page.js";

/** The newest card on show. Step back names it, so that it never forgets one that came since. */
let newestCard = "";

/** @param {ReaderTaskView} task */
function showTask({ cards, newest, prompt, remark, note, warning, interrupted }) {
  setText(byId("wanted"), interrupted ? "The enrolment was stopped. It can carry on between deals." : prompt);
  setText(byId("remark"), interrupted ? "" : remark || note);
  byId("remark").className = warning ? "problem" : "muted";
  byId("progress").value = cards.length;
  setText(byId("count"), `${cards.length} of 52`);
  byId("step-back").hidden = interrupted;
  byId("step-back").disabled = !cards.length;
  byId("carry-on").hidden = !interrupted;
  newestCard = newest ?? "";
}

/** @type {import("./page.js").Show} */
export async function showDeck(state, standing) {
  byId("teach").hidden = state.shoe !== "camera";
  byId("tags").hidden = state.shoe !== "reader";
  const { task, decks = [] } = state.shoe === "reader" ? await look("/api/decks") : {};
  const busy = Boolean(task) && !task.done;
  setText(byId("deck-standing"), busy ? "" : standing.words);
  byId("deck-standing").classList.toggle("good", standing.done && state.shoe === "reader");
  byId("begin-enrolling").classList.toggle("primary", !standing.done);
  byId("enrolling").hidden = !busy;
  byId("enrol").hidden = busy;
  byId("deck-name").placeholder = `Deck ${decks.filter(({ fixed }) => !fixed).length + 1}`;
  if (busy) showTask(task);
}

on(byId("enrol"), async () => {
  const name = byId("deck-name");
  await send("/api/decks", { type: "enrol", deck: name.value.trim() || name.placeholder });
  name.value = "";
});
on(byId("step-back"), () => send("/api/decks", { type: "back", card: newestCard }));
on(byId("carry-on"), () => send("/api/decks", { type: "resume" }));
on(byId("cancel-enrolling"), () => send("/api/decks", { type: "cancel" }));
