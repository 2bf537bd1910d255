// What the camera saw of a card. Old pictures make way for new ones, so one that is gone is left out.

import { el, setAttributes } from "../draw/dom.js";
import { _ } from "../language.js";

/**
 * @param {HTMLElement} image
 * @param {string | null | undefined} name
 * @returns {HTMLElement}
 */
export function showPicture(image, name) {
  const src = name ? `/camera/pictures/${encodeURIComponent(name)}` : null;
  if (image.getAttribute("src") === src) return image;
  image.onerror = () => (image.hidden = true);
  return setAttributes(image, { src, hidden: !name });
}

/**
 * @param {string} name
 * @returns {HTMLElement}
 */
export function drawPicture(name) {
  return showPicture(el("img", { class: "read-picture", alt: _("What the camera saw"), loading: "lazy" }), name);
}
