// Building elements, and changing them in place: one that is rebuilt under a finger loses the tap.

/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */

/**
 * @param {string} selector A tag with any classes: `button.primary`.
 * @param {Attributes} [attributes]
 * @param {...(Node | string)} children Strings stay text.
 * @returns {HTMLElement}
 */
export function el(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.classList.add(...classes);
  node.append(...children);
  return setAttributes(node, attributes);
}

/**
 * @param {string} tag
 * @param {Attributes} [attributes]
 * @param {...(Node | string)} children
 * @returns {SVGElement}
 */
export function svg(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  node.append(...children);
  return setAttributes(node, attributes);
}

/**
 * @param {...(Node | string)} seen What the eye is given.
 * @returns {HTMLElement[]} That, and a `.spoken` element for the words that a screen reader is given instead.
 */
export function withSpoken(...seen) {
  return [el("span.seen", { "aria-hidden": true }, ...seen), el("span.spoken")];
}

/**
 * @param {string} id
 * @returns {any}
 */
export function byId(id) {
  return document.getElementById(id);
}

/**
 * @param {string} selector
 * @param {ParentNode} [parent]
 * @returns {any[]} Every element that matches.
 */
export function all(selector, parent = document) {
  return [...parent.querySelectorAll(selector)];
}

/**
 * @param {Node} node
 * @param {string | number} text
 */
export function setText(node, text) {
  if (node.textContent !== String(text)) node.textContent = String(text);
}

/**
 * @template {Element} T
 * @param {T} node
 * @param {Attributes} attributes `false` or nothing removes one, but ARIA spells its booleans out.
 * @returns {T}
 */
export function setAttributes(node, attributes) {
  for (const [name, given] of Object.entries(attributes)) {
    const value = name.startsWith("aria-") && typeof given === "boolean" ? String(given) : (given ?? false);
    const text = value === true ? "" : String(value);
    if (value === false) node.removeAttribute(name);
    else if (node.getAttribute(name) !== text) node.setAttribute(name, text);
  }
  return node;
}

/**
 * Make a parent's children match a list, keeping the element of every item that is still in it.
 * @template Item
 * @param {Element} parent
 * @param {Item[]} items
 * @param {(item: NoInfer<Item>) => string | number} keyOf
 * @param {(item: NoInfer<Item>) => Element} create
 * @param {(node: any, item: NoInfer<Item>, index: number) => void} [update]
 */
export function syncList(parent, items, keyOf, create, update) {
  const keys = items.map((item) => String(keyOf(item)));
  const kept = new Map();
  for (const node of [...parent.children]) {
    const key = node.getAttribute("data-key");
    if (keys.includes(key)) kept.set(key, node);
    else node.remove();
  }
  items.forEach((item, index) => {
    const node = kept.get(keys[index]) ?? setAttributes(create(item), { "data-key": keys[index] });
    if (parent.children[index] !== node) parent.insertBefore(node, parent.children[index] ?? null);
    update?.(node, item, index);
  });
}

/** @param {() => void} draw It is called for the frame after the next, so that the next frame is painted sooner. */
export function inLaterFrame(draw) {
  requestAnimationFrame(() => requestAnimationFrame(draw));
}
