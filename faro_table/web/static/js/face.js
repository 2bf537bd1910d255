// The event's name, logo, accent and thanks, on any page that has the parts in face_parts.html.

import { byId, setAttributes, setText } from "./draw/dom.js";

const SHADES = { colour: "--accent", ink: "--accent-ink", on_baize: "--accent-on-baize", on_paper: "--accent-on-paper" };

/** @type {FaceView} As it was when the page was sent. */
export const FIRST_FACE = JSON.parse(byId("face").dataset.face);

/** @param {FaceView} face */
export function showFace({ name, logo, accent, thanks }) {
  byId("face").hidden = !name && !logo;
  setText(byId("event-name"), name);
  setText(byId("thanks"), thanks);
  if (byId("logo").getAttribute("src") !== logo) setAttributes(byId("logo"), { src: logo, hidden: !logo });
  setAttributes(document.body, { "data-face": Boolean(name || logo || thanks || accent) });
  showAccent(accent);
}

/** @param {AccentView | null} accent */
export function showAccent(accent) {
  for (const [shade, property] of Object.entries(SHADES)) document.body.style.setProperty(property, accent?.[shade] ?? "");
}

/** A journal that was restored on a new SD card names a logo that is not there. */
function hideMissingLogo() {
  byId("logo").hidden = !byId("logo").naturalWidth;
}

byId("logo").addEventListener("error", hideMissingLogo);
if (byId("logo").complete) hideMissingLogo();
