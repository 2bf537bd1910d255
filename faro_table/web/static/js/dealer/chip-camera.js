// What the chip camera adds beside the map: the list of marked stacks, and its pictures of the cloth.

import { drawSeenChip } from "../draw/chip.js";
import { byId, el, setAttributes, setText, syncList } from "../draw/dom.js";
import { placeOfStack } from "../draw/words.js";
import { _ } from "../language.js";
import { open } from "./sheets.js";
import { onTap } from "./taps.js";

/** The dealer takes first, and pays last. */
const ORDER = ["look", "take", "half", "pay"];
const MAX_FEW_MARKS = 6;

/** @param {import("./client.js").TableClient} client */
export function wireChipCamera(client) {
  client.watchFirst(({ chip_camera }) => {
    const marked = ORDER.flatMap((verb) => (chip_camera?.stacks ?? []).filter(({ mark }) => mark?.verb === verb));
    setAttributes(byId("call-lines"), { "data-marked": marked.length > 0 });
    /** @type {(stack: StackView) => string} */
    const keyOf = (stack) => `${marked.indexOf(stack)} ${JSON.stringify(stack)}`;
    syncList(setAttributes(byId("stack-marks"), { "data-many": marked.length > MAX_FEW_MARKS }), marked, keyOf, (stack) => {
      const where = [stack.name, placeOfStack(stack)].filter(Boolean).join(", ");
      return el("li", { "data-tone": stack.mark.verb }, drawSeenChip(stack.colour), el("b", {}, stack.mark.words), el("small", {}, where));
    });
  });
}

/**
 * @param {DealerStateView} state
 * @returns {ChipAlertView[]} Those that the dealer has not put away on this screen.
 */
export function alertsOf({ desk }) {
  return (desk.chip_alerts ?? []).filter((alert) => !seenAlerts().includes(JSON.stringify(alert)));
}

/**
 * @param {ChipAlertView} alert
 * @param {import("./client.js").TableClient} client
 */
export function markSeen(alert, client) {
  const stillOpen = client.state.desk.chip_alerts.map((listed) => JSON.stringify(listed));
  sessionStorage.setItem("chip-alerts", JSON.stringify([...seenAlerts().filter((seen) => stillOpen.includes(seen)), JSON.stringify(alert)]));
  client.redraw();
}

/** @returns {string[]} */
function seenAlerts() {
  return JSON.parse(sessionStorage.getItem("chip-alerts")) ?? [];
}

/**
 * @param {ChipAlertView} alert
 * @returns {HTMLElement} Both its pictures, small. A tap shows them large.
 */
export function drawPictures({ words, before, after }) {
  const pictures = [[before, _("Before")], [after, _("After")]].filter(([name]) => name);
  const small = pictures.map(([name, caption]) => el("img", { src: addressOf(name), alt: caption }));
  return onTap(el("button.pictures", { hidden: !pictures.length }, ...small), () => {
    setText(byId("chip-alert-words"), words);
    byId("chip-alert-pictures").replaceChildren(...pictures.map(([name, caption]) => drawClothPicture(name, caption)));
    open("chip-alert");
  });
}

/**
 * @param {string} name
 * @param {string} caption
 * @returns {HTMLElement}
 */
export function drawClothPicture(name, caption) {
  const image = el("img.read-picture", { src: addressOf(name), alt: _("What the camera saw"), loading: "lazy" });
  return el("figure.cloth-picture", {}, el("figcaption", {}, caption), image);
}

/**
 * @param {string} name
 * @returns {string}
 */
function addressOf(name) {
  return `/chip-camera/pictures/${encodeURIComponent(name)}`;
}
