// One message over the page, or over the sheet that is open. Bad news stays until it has been read.

import { topDialog } from "./draw/dialog.js";
import { el, setAttributes, setText } from "./draw/dom.js";
import { _ } from "./language.js";

const DONE_STAYS_MS = 8000;

const banner = el("div", { id: "banner", role: "alert" }, el("p"), el("button", { type: "button" }, _("OK")));
const sheets = new MutationObserver(raise);
let timer;

banner.lastChild.addEventListener("click", hideBanner);

/**
 * @param {"waiting" | "done" | "failed"} kind
 * @param {string} words
 */
export function showBanner(kind, words) {
  clearTimeout(timer);
  if (kind === "done") timer = setTimeout(hideBanner, DONE_STAYS_MS);
  sheets.observe(document.body, { subtree: true, attributeFilter: ["open"] });
  raise();
  setText(setAttributes(banner, { "data-kind": kind }).firstChild, words.trim());
}

/** Take it off the page. */
export function hideBanner() {
  sheets.disconnect();
  banner.remove();
}

/** An open sheet covers everything outside it. */
function raise() {
  (topDialog() ?? document.body).append(banner);
}
