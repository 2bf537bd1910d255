// The list of the hall's tables, with the taps that move the head and join two events.

import { post } from "./api.js";
import { byId, el, setAttributes, setText, syncList } from "./draw/dom.js";
import { ask, on } from "./page.js";
import { poll } from "./poll.js";

const refresh = poll("/api/hall/tables", show);

/** @param {HallTablesView} hall */
function show({ in_hall, tables, joinable, troubles, warning, doubts_to_check, head_fault, stood_down, broker }) {
  byId("hall").hidden = !in_hall;
  const isHead = tables.some(({ here, head }) => here && head) && !head_fault;
  syncList(byId("hall-tables"), [...tables, ...joinable], ({ id }) => id, draw, (row, table) => {
    const [name, words, join, retire] = row.children;
    setText(name, table.name);
    setText(setAttributes(words, { class: table.awaited || joinable.includes(table) ? "problem" : "muted" }), table.words);
    setAttributes(join, { hidden: !joinable.includes(table) });
    setAttributes(retire, { hidden: !(table.awaited && isHead) });
  });
  const problems = [...new Set([...troubles, head_fault].filter(Boolean))];
  syncList(byId("hall-troubles"), problems, String, (words) => el("p.problem", {}, words));
  syncList(byId("hall-doubts"), doubts_to_check, String, drawDoubt);
  byId("take-head").hidden = stood_down || isHead;
  byId("new-table").hidden = !stood_down;
  for (const [id, words] of [["hall-warning", warning], ["hall-broker", broker]]) {
    const line = document.getElementById(id);
    if (line) setText(setAttributes(line, { hidden: !words }), words ?? "");
  }
}

/**
 * @param {MemberView} table
 * @returns {HTMLElement}
 */
function draw({ id }) {
  const [name, join, retire] = [el("bdi"), el("button", {}, "Join its event…"), el("button", {}, "It is gone for good…")];
  on(join, () => askAndPost(
    `Take this table, with all its guests and counts, to the event at ${name.textContent}? That cannot be undone.`,
    "Join it",
    "/api/hall/join",
    { table: id },
  ));
  on(retire, () => askAndPost(
    `Stop waiting for ${name.textContent}? Its last known results count. Any play there that did not reach this table is missing, and no page will warn of it.`,
    "Stop waiting",
    "/api/hall/retire",
    { table: id },
  ));
  return el("li", {}, name, el("span"), join, retire);
}

/**
 * @param {string} words
 * @returns {HTMLElement}
 */
function drawDoubt(words) {
  const button = el("button", {}, "I have checked this…");
  on(button, () => askAndPost(
    `${words}\n\nAsk the people concerned, and correct any sale or count first. After this, only the report tells of the warning.`,
    "The figures are right",
    "/api/hall/checked",
    { words },
  ));
  return el("div", {}, el("p.problem", {}, words), button);
}

/**
 * @param {string} question
 * @param {string} answer
 * @param {string} url
 * @param {object} [body]
 */
async function askAndPost(question, answer, url, body) {
  if (await ask(question, answer)) await post(url, body);
  await refresh();
}

on("take-head", () => askAndPost(
  "Make this table the head? If the present head is out of touch but still running, stop its cashier first.",
  "Make it the head",
  "/api/hall/head",
));
on("new-table", () => askAndPost(
  "Use this Pi as one more table? Give it a name of its own afterwards.", "Make it a new table", "/api/hall/new-table",
));
