// Finding room for the list to settle, so that every line can be read with no scrolling.

import { all, byId, setAttributes } from "../draw/dom.js";

/** Each takes more from its neighbours: the cards shrink, then go, and at last the layout narrows. */
const ROOMS = [
  { room: "usual", sizes: [20, 18, 16] },
  { room: "more", sizes: [18, 16, 15] },
  { room: "all", sizes: [18, 16, 15, 14] },
  { room: "wide", sizes: [16, 15, 14, 13] },
  { room: "all", sizes: [13, 12] },
];
const SCROLLING = { room: "all", size: 15 };
const MOST_LINES = 48;
const LINES_IN_ONE_COLUMN = 4;
const LEAST_NAME_EM = 3.5;

/** @param {HTMLElement} list */
export function fit(list) {
  const lines = all("li", list).length;
  const use = (room, size, columns) => {
    setAttributes(byId("screen"), { "data-room": room });
    list.style.fontSize = `${size}px`;
    list.style.setProperty("--columns", String(columns));
  };
  if (!lines) return use("usual", 20, 1);

  const betting = !byId("slips").hidden || !byId("grid").hidden;
  const rooms = lines > MOST_LINES ? [] : ROOMS.filter(({ room }) => !(room === "wide" && betting));
  for (const { room, sizes } of rooms) {
    for (const size of sizes) {
      for (const columns of lines > LINES_IN_ONE_COLUMN ? [1, 2, 3] : [1]) {
        use(room, size, columns);
        if (readable(list, size) && (room === "all" || !scrolls(byId("slip-list")))) return undefined;
      }
    }
  }
  return use(SCROLLING.room, SCROLLING.size, 1);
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
