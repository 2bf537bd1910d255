// The Decks page. It asks for its state more often while cards are being presented.

import { upload } from "./api.js";
import { openDialog } from "./draw/dialog.js";
import { all, byId, el, setText, syncList } from "./draw/dom.js";
import { ask, keepShown, on, onFile, refresh, send } from "./page.js";

const BUSY_MS = 150;
const IDLE_MS = 1500;

/** @type {DecksView | undefined} */
let shown;

/**
 * @param {object} action
 * @returns {Promise<DeckActionView>}
 */
async function act(action) {
  for (const id of ["imported", "message"]) setText(byId(id), "");
  const answer = await send("/api/decks", action);
  setText(byId("message"), answer.message);
  return answer;
}

/** @param {DecksView} state */
function show(state) {
  syncList(byId("decks"), state.decks, ({ name }) => name, deckRow);
  list("problems", state.problems);
  let number = 1;
  while (state.decks.some(({ name }) => name === `Deck ${number}`)) number++;
  if (byId("name")) byId("name").placeholder = `Deck ${number}`;
  if (state.task) showTask(state.task);
  byId("current-task").hidden = !state.task;
  byId("tasks").hidden = Boolean(state.task);
  byId("dealing").hidden = state.between_deals;
  for (const button of all("[data-between-deals], #resume")) button.disabled = !state.between_deals;
  shown = state;
}

/** @param {ReaderTaskView} task */
function showTask(task) {
  const working = !task.done && !task.interrupted;
  setText(byId("current-task-title"), task.title);
  byId("progress").value = task.cards.length;
  setText(byId("count"), `${task.cards.length} of 52`);
  setText(byId("prompt"), task.interrupted ? "A deal began. You can carry on after it." : task.prompt);
  setText(byId("note"), task.note);
  setText(byId("remark"), task.interrupted ? "" : task.remark);
  byId("remark").classList.toggle("warning", task.warning && working);
  for (const tile of byId("cards").children) {
    const here = task.cards.includes(tile.dataset.card);
    tile.classList.toggle("here", here);
    tile.classList.toggle("wanted", working && tile.dataset.card === task.wanted);
    tile.classList.toggle("missing", task.done && !here);
  }
  list("foreign", task.foreign.map((card) => `Foreign: ${card}`));
  byId("back").hidden = !working || task.kind === "check";
  byId("back").disabled = !task.newest;
  byId("swap").hidden = !working || task.kind !== "enrol";
  byId("swap").disabled = task.cards.length < 2;
  byId("save").hidden = !working || task.kind !== "replace" || !task.newest;
  byId("finish").hidden = !working || task.kind !== "check";
  byId("resume").hidden = !task.interrupted;
  byId("cancel").hidden = task.done;
  byId("close").hidden = !task.done;
}

/**
 * @param {DeckView} deck
 * @returns {HTMLElement}
 */
function deckRow({ name, fixed }) {
  const row = byId("deck").content.firstElementChild.cloneNode(true);
  row.querySelector("strong").textContent = name;
  row.querySelector("a").href = `/decks/export?${new URLSearchParams({ deck: name })}`;
  for (const button of row.querySelectorAll("button")) {
    button.hidden = fixed && "own" in button.dataset;
    on(button, () => DECK_BUTTONS[button.dataset.do](name));
  }
  return row;
}

/** @type {Record<string, (deck: string) => unknown>} */
const DECK_BUTTONS = {
  check: (deck) => act({ type: "check", deck }),
  async remove(deck) {
    if (await ask(`The cards of “${deck}” will not be read until it is enrolled again.`, "Remove the deck")) await act({ type: "remove", deck });
  },
  async replace(deck) {
    const card = await pick("Which card is damaged?");
    if (card) await act({ type: "replace", deck, card });
  },
  swap,
};

/**
 * @param {string} deck
 * @param {string[]} [among] By default, every card.
 */
async function swap(deck, among) {
  const allowed = (choice) => !among || among.includes(choice);
  const card = await pick("Which card is read as another?", allowed);
  const words = card && byId("picker").querySelector(`[value="${card}"]`).getAttribute("aria-label");
  const other = card && (await pick(`Swap the ${words} with which card?`, (choice) => choice !== card && allowed(choice)));
  if (other) await act({ type: "swap", deck, card, other });
}

/**
 * @param {string} question
 * @param {(card: string) => boolean} [allowed]
 * @returns {Promise<string>} The card, or "" for none.
 */
function pick(question, allowed = () => true) {
  const picker = byId("picker");
  setText(byId("picker-title"), question);
  for (const button of picker.querySelectorAll(".picks button")) button.disabled = !allowed(button.value);
  return openDialog(picker);
}

/**
 * @param {string} id
 * @param {string[]} lines
 */
function list(id, lines) {
  syncList(byId(id), [...new Set(lines)], String, (line) => el("li", {}, line));
}

for (const type of ["finish", "resume"]) on(type, () => act({ type }));
on("save", () => act({ type: "finish" }));
on("back", () => act({ type: "back", card: shown.task.newest }));
on("swap", () => swap(shown.task.deck, shown.task.cards));
on("close", () => act({ type: "cancel" }));
on("cancel", async () => {
  await refresh();
  const { kind, cards, newest } = shown.task;
  const hasWork = kind === "replace" ? newest : cards.length;
  if (!hasWork || (await ask("The cards that were presented so far will be forgotten.", "Forget them"))) await act({ type: "cancel" });
});
on("enrol", async () => {
  await act({ type: "enrol", deck: byId("name").value.trim() || byId("name").placeholder });
  byId("enrol").reset();
});
onFile("import", async (file) => {
  setText(byId("imported"), "");
  const answer = await upload(`/api/decks/import?${new URLSearchParams({ file: file.name, deck: byId("import-name").value })}`, file);
  setText(byId("imported"), `“${answer.imported}” is on the shelf. ${answer.left_out}`.trim());
  byId("import-name").value = "";
  await refresh();
});

keepShown("/api/decks", show, () => (shown?.task && !shown.task.done && !shown.task.interrupted ? BUSY_MS : IDLE_MS));
keepShown("/api/setup", ({ devices: { shoe } }) => setText(byId("trouble"), shoe?.ok === false ? shoe.message : ""));
