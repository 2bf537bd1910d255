// The Settings page. It asks the table every second, so it follows another tablet, a plug and a fault.

import { get, giveUpAfter, post } from "../api.js";
import { all, byId, setText } from "../draw/dom.js";
import { Panel } from "./panel.js";
import { showPins, wirePins } from "./pins.js";

const ASK_EVERY_MS = 1000;
const GIVE_UP_MS = 20_000;

const panels = all("form.panel").map((form) => new Panel(form, save));
/** Requests go one at a time. One that crossed a change would show old values, or carry an ended login. */
let latest = Promise.resolve();

/**
 * @param {(signal: AbortSignal) => Promise<any>} request
 * @returns {Promise<any>} Its answer.
 */
function inTurn(request) {
  const answer = latest.then(() => request(giveUpAfter(GIVE_UP_MS)));
  latest = answer.catch(() => {});
  return answer;
}

/**
 * @param {object} sections
 * @param {string} [url]
 * @returns {Promise<any>}
 */
function save(sections, url = "/api/settings") {
  return inTurn((signal) => post(url, sections, signal)).finally(refresh);
}

/** @returns {Promise<void>} Only if it fails: otherwise the page is left, and asks nothing more. */
function handBack() {
  return inTurn(async (signal) => {
    await post("/api/logout/organiser", {}, signal);
    await new Promise(() => location.replace("/"));
  });
}

/** Show how the table is now. */
async function refresh() {
  const page = await inTurn((signal) => get("/api/settings/page", { signal })).catch((error) => error);
  if ([401, 403].includes(page.status)) location.reload(); // it leads to the login page
  byId("offline").hidden = page.code !== "offline";
  if (!(page instanceof Error)) show(page);
}

/** @param {SettingsPageView} page */
function show(page) {
  for (const panel of panels) panel.show(page);
  showPins(page);
  byId("panels").hidden = false;
  byId("waiting").hidden = !page.waiting.length;
  if (!page.waiting.length) setText(byId("still-waiting"), "");
  setText(byId("waiting").firstElementChild, page.waiting_words);
  byId("change-now").hidden = page.waiting.every((key) => key === "rules");
}

wirePins(save, handBack);
byId("change-now").addEventListener("click", () =>
  save({}, "/api/settings/now").catch((error) => setText(byId("still-waiting"), error.message)),
);
addEventListener("pageshow", () => panels.forEach((panel) => panel.revert()));
follow();

/** Keep the page current. */
async function follow() {
  for (;;) {
    if (!document.hidden) await refresh();
    await new Promise((resume) => setTimeout(resume, ASK_EVERY_MS));
  }
}
