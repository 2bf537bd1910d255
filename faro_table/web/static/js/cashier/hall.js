// Close up's list of the hall's tables. Prizes should wait until all are in touch.

import { post } from "../api.js";
import { byId, el, setAttributes, setText, syncList } from "../draw/dom.js";
import { poll } from "../poll.js";
import { ask, attempt } from "../page.js";

const refresh = poll("/api/hall/tables", show);

/** @param {HallTablesView} hall */
function show({ tables, troubles, warning }) {
  syncList(byId("hall-tables"), tables, ({ key }) => key, draw, (row, { name, online, words }) => {
    setText(row.firstChild, name);
    setText(setAttributes(row.children[1], { class: online ? "muted" : "problem" }), words);
    row.lastChild.hidden = online;
  });
  syncList(byId("hall-troubles"), troubles, String, (words) => el("p.problem", {}, words));
  setText(setAttributes(byId("hall-warning"), { hidden: !warning }), warning ?? "");
}

/**
 * @param {HallPartView} table
 * @returns {HTMLElement}
 */
function draw({ key }) {
  const [name, button] = [el("bdi"), el("button", {}, "Remove…")];
  const remove = async () => {
    const question = `Leave the results of ${name.textContent} out, at every table? They count again if it comes back.`;
    if (await ask(question, "Remove it")) await post("/api/hall/remove", { key });
    await refresh();
  };
  button.addEventListener("click", () => attempt(button, remove));
  return el("li", {}, name, el("span"), button);
}
