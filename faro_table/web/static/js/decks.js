// The Decks page. It asks for its state over and over: often while cards are being presented.

import { get, post } from "./api.js";
import { openDialog } from "./draw/dialog.js";
import { follow } from "./live.js";

const BUSY_MS = 150;
const IDLE_MS = 1500;

/** @type {(id: string) => any} */
const element = (id) => document.getElementById(id);

/** @type {DecksView | undefined} */
let shown;
let asked = 0;
let timer;

/**
 * Show the answer to a request, unless a newer request has been made since.
 * @param {Promise<DecksView>} request
 * @returns {Promise<any>} The answer.
 */
async function showAnswer(request) {
  const number = ++asked;
  clearTimeout(timer);
  try {
    const state = await request;
    if (number === asked) show(state);
    return state;
  } finally {
    const busy = shown?.task && !shown.task.done && !shown.task.interrupted && !document.hidden;
    if (number === asked) timer = setTimeout(refresh, busy ? BUSY_MS : IDLE_MS);
  }
}

/** A failure is ignored here, because the stream's banner already reports it. */
function refresh() {
  const timeout = new AbortController();
  setTimeout(() => timeout.abort(), 2 * IDLE_MS);
  showAnswer(get("/api/decks", { signal: timeout.signal })).catch(() => {});
}

/**
 * @param {Promise<DecksView>} request One that the dealer has made.
 * @returns {Promise<any>} The answer, or nothing if it was refused.
 */
async function attempt(request) {
  banner("refusal", "");
  element("imported").textContent = element("message").textContent = "";
  try {
    return await showAnswer(request);
  } catch (error) {
    banner("refusal", error.message);
  }
}

/** @type {(action: object) => Promise<any>} */
const act = (action) => attempt(post("/api/decks", action));

/** @param {DecksView} state */
function show(state) {
  const changed = (key) => JSON.stringify(state[key]) !== JSON.stringify(shown?.[key]);
  if (changed("decks")) element("decks").replaceChildren(...state.decks.map(deckRow));
  if (changed("problems")) list("problems", state.problems);
  if (changed("task") && state.task) showTask(state.task);
  element("current-task").hidden = !state.task;
  element("tasks").hidden = Boolean(state.task);
  element("dealing").hidden = state.between_deals;
  for (const button of document.querySelectorAll("[data-between-deals], #resume")) {
    button.disabled = !state.between_deals;
  }
  shown = state;
}

/** @param {ReaderTaskView} task */
function showTask(task) {
  const working = !task.done && !task.interrupted;
  element("current-task-title").textContent = task.title;
  element("progress").value = task.cards.length;
  element("count").textContent = `${task.cards.length} of 52`;
  element("prompt").textContent = task.interrupted ? "A deal began. You can carry on after it." : task.prompt;
  element("note").textContent = task.note;
  element("remark").textContent = task.interrupted ? "" : task.remark;
  element("remark").classList.toggle("warning", task.warning && working);
  for (const tile of element("cards").children) {
    const here = task.cards.includes(tile.dataset.card);
    tile.classList.toggle("here", here);
    tile.classList.toggle("wanted", working && tile.dataset.card === task.wanted);
    tile.classList.toggle("missing", task.done && !here);
  }
  list("foreign", task.foreign.map((card) => `Foreign: ${card}`));
  element("back").hidden = !working || task.kind === "check";
  element("back").disabled = !task.newest;
  element("swap").hidden = !working || task.kind !== "enrol";
  element("swap").disabled = task.cards.length < 2;
  element("save").hidden = !working || task.kind !== "replace" || !task.newest;
  element("finish").hidden = !working || task.kind !== "check";
  element("resume").hidden = !task.interrupted;
  element("cancel").hidden = task.done;
  element("close").hidden = !task.done;
}

/**
 * @param {DeckView} deck
 * @returns {HTMLElement}
 */
function deckRow({ name, fixed }) {
  const row = element("deck").content.firstElementChild.cloneNode(true);
  row.querySelector("strong").textContent = name;
  row.querySelector("a").href = `/decks/export?${new URLSearchParams({ deck: name })}`;
  for (const button of row.querySelectorAll("button")) {
    button.hidden = fixed && "own" in button.dataset;
    button.onclick = () => DECK_BUTTONS[button.dataset.do](name);
  }
  return row;
}

/** @type {Record<string, (deck: string) => unknown>} */
const DECK_BUTTONS = {
  check: (deck) => act({ type: "check", deck }),
  remove: (deck) => confirm(`Remove “${deck}”? Its cards will no longer be read.`) && act({ type: "remove", deck }),
  async replace(deck) {
    const card = await pick("Which card is damaged?");
    if (card) act({ type: "replace", deck, card });
  },
  async swap(deck) {
    const answer = await swap(deck);
    if (answer) element("message").textContent = answer.message;
  },
};

/**
 * @param {string} deck
 * @param {string[]} [among] By default, every card.
 * @returns {Promise<any>} The answer, if two cards were chosen and swapped.
 */
async function swap(deck, among) {
  const allowed = (each) => !among || among.includes(each);
  const card = await pick("Which card is read as another?", allowed);
  const words = card && element("picker").querySelector(`[value="${card}"]`).getAttribute("aria-label");
  const other = card && (await pick(`Swap the ${words} with which card?`, (each) => each !== card && allowed(each)));
  return other && act({ type: "swap", deck, card, other });
}

/**
 * @param {string} question
 * @param {(card: string) => boolean} [allowed]
 * @returns {Promise<string>} The card, or "" for none.
 */
function pick(question, allowed = () => true) {
  const picker = element("picker");
  element("picker-title").textContent = question;
  for (const button of picker.querySelectorAll(".picks button")) button.disabled = !allowed(button.value);
  return openDialog(picker);
}

/**
 * @param {string} id
 * @param {string[]} lines
 */
function list(id, lines) {
  element(id).replaceChildren(...lines.map((textContent) => Object.assign(document.createElement("li"), { textContent })));
}

/**
 * @param {string} id
 * @param {string} message Empty to hide it.
 */
function banner(id, message) {
  if (element(id).textContent !== message) element(id).textContent = message;
  element(id).hidden = !message;
}

for (const type of ["finish", "resume"]) element(type).onclick = () => act({ type });
element("save").onclick = () => act({ type: "finish" });
element("back").onclick = () => act({ type: "back", card: shown.task.newest });
element("swap").onclick = () => swap(shown.task.deck, shown.task.cards);
element("close").onclick = () => act({ type: "cancel" });
element("cancel").onclick = () => {
  const learnt = shown.task.kind === "enrol" && shown.task.cards.length;
  if (!learnt || confirm("Forget the cards presented so far?")) act({ type: "cancel" });
};

element("enrol")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (await act({ type: "enrol", deck: element("name").value })) event.target.reset();
});

element("import").onclick = () => element("file").click();
element("file").onchange = async ({ target }) => {
  const [file] = target.files;
  if (!file) return;
  const url = `/api/decks/import?${new URLSearchParams({ file: file.name, deck: element("import-name").value })}`;
  const answer = await attempt(get(url, { method: "POST", headers: { "Content-Type": "text/csv" }, body: file }));
  if (answer) element("imported").textContent = `“${answer.imported}” is on the shelf. ${answer.left_out}`.trim();
  if (answer) element("import-name").value = "";
  target.value = "";
};

refresh();
follow(
  "/api/dealer/stream",
  ({ desk: { devices } }) => banner("trouble", devices.shoe?.ok === false ? devices.shoe.message : ""),
  (link) => {
    if (link === "logged-out") location.reload();
    if (link === "lost") banner("trouble", "The table cannot be reached. Check the Wi-Fi.");
  },
);
