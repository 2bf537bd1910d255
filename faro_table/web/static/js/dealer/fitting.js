// Finding room for the list to settle, so that every line can be read with no scrolling.

import { all, byId, setAttributes } from "../draw/dom.js";

/**
 * Each takes more from its neighbours: the cards shrink, then go, and at last the layout narrows.
 * A bet needs the whole layout, so while one is entered the lines lose their details instead.
 */
const ROOMS = [
  { room: "usual", sizes: [20, 18, 16] },
  { room: "more", sizes: [18, 16, 15] },
  { room: "all", sizes: [18, 16, 15, 14] },
  { room: "wide", sizes: [16, 15, 14, 13], when: () => byId("slips").hidden && byId("grid").hidden },
  { room: "all", sizes: [13, 12] },
  { room: "all", sizes: [15, 14, 13, 12], brief: true, when: () => !byId("slips").hidden },
];
const SCROLLING_SIZE = 15;
const MOST_LINES = 48;
const LINES_IN_ONE_COLUMN = 4;
const LEAST_NAME_EM = 3.5;

/** @param {HTMLElement} list */
export function fit(list) {
  const lines = all("li", list).length;
  const use = ({ room, brief = false }, size, columns) => {
    setAttributes(byId("screen"), { "data-room": room });
    setAttributes(list, { "data-brief": brief });
    foldOffers(lines > 0);
    list.style.fontSize = `${size}px`;
    list.style.setProperty("--columns", String(columns));
  };
  for (const each of lines > MOST_LINES ? [] : ROOMS.filter(({ when }) => when?.() ?? true)) {
    for (const size of each.sizes) {
      for (const columns of lines > LINES_IN_ONE_COLUMN ? [1, 2, 3] : [1]) {
        use(each, size, columns);
        if (!lines || (readable(list, size) && (each.room === "all" || !scrolls(byId("slip-list"))))) return;
      }
    }
  }
  use({ room: "all" }, SCROLLING_SIZE, 1);
}

/** @param {boolean} allowed If the offers to bet again do not all fit, only the chosen player's shows. */
function foldOffers(allowed) {
  const offers = byId("offers");
  setAttributes(byId("again"), { "data-folded": false });
  setAttributes(byId("again"), { "data-folded": allowed && (scrolls(offers) || offers.scrollWidth > offers.clientWidth) });
}

/**
 * @param {HTMLElement} list
 * @param {number} size Of its type.
 * @returns {boolean}
 */
function readable(list, size) {
  const squeezed = (name) =>
    name.clientWidth < LEAST_NAME_EM * size && [name, ...name.children].some((part) => part.scrollWidth > part.clientWidth);
  return !scrolls(list) && !all(".who", list).some(squeezed);
}

/**
 * @param {HTMLElement} box
 * @returns {boolean}
 */
function scrolls(box) {
  return box.scrollHeight > box.clientHeight;
}
