// Opens a <dialog> over the page, and keeps taps and the keyboard in it. Safari has no `showModal` before 15.4.

import { all, el, setAttributes } from "./dom.js";

/** The open dialogs, lowest first, each with the function that closes it. @type {Map<Element, (answer: string) => void>} */
const opened = new Map();

/**
 * A button in its `<form method="dialog">` closes it. So does Escape, or Android's Back.
 * @param {HTMLElement} dialog
 * @param {{tapOutsideCloses?: boolean}} [options]
 * @returns {Promise<string>} Once it is closed: the value of the button that closed it, or "".
 */
export function openDialog(dialog, { tapOutsideCloses = false } = {}) {
  closeDialog(dialog);
  const opener = /** @type {HTMLElement} */ (document.activeElement);
  const backdrop = el("div.backdrop");
  if (tapOutsideCloses) backdrop.addEventListener("click", () => closeDialog(dialog));
  const depth = Number(topDialog()?.style.getPropertyValue("--depth") ?? 0) + 1;
  for (const layer of [backdrop, dialog]) layer.style.setProperty("--depth", String(depth));
  dialog.before(backdrop);
  setAttributes(dialog, { open: true, role: "dialog", "aria-modal": true });
  const back = watchBack(() => closeDialog(dialog));

  return new Promise((resolve) => {
    opened.set(dialog, (answer) => {
      opened.delete(dialog);
      back?.destroy();
      backdrop.remove();
      setAttributes(dialog, { open: false });
      opener?.focus({ preventScroll: true });
      resolve(answer);
    });
    const controls = controlsOf(dialog);
    (controls.find((control) => control.hasAttribute("autofocus")) ?? controls[0])?.focus();
  });
}

/**
 * @param {Element} dialog Nothing happens if it is not open.
 * @param {string} [answer]
 */
export function closeDialog(dialog, answer = "") {
  opened.get(dialog)?.(answer);
}

/**
 * @param {Element} dialog
 * @returns {boolean}
 */
export function isOpen(dialog) {
  return opened.has(dialog);
}

/** @returns {any} The dialog that was opened last, if any is open. */
export function topDialog() {
  return [...opened.keys()].pop();
}

/**
 * @param {Element} dialog
 * @returns {HTMLElement[]} What Tab can reach in it.
 */
function controlsOf(dialog) {
  const controls = all("a[href], button, input, select, textarea, summary, [tabindex]", dialog);
  return controls.filter((control) => !control.disabled && control.getClientRects().length);
}

/**
 * @param {() => void} onBack
 * @returns {{destroy: () => void} | undefined} Nothing in a browser that does not tell pages of the Back button.
 */
function watchBack(onBack) {
  const Watcher = window["CloseWatcher"]; // eslint-disable-line no-restricted-properties
  return Watcher && Object.assign(new Watcher(), { onclose: onBack });
}

document.addEventListener("click", (event) => {
  const button = event.target instanceof Element && event.target.closest('form[method="dialog"] button');
  if (!button) return;
  event.preventDefault();
  closeDialog(button.closest("dialog"), button.getAttribute("value") ?? "");
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || !opened.size) return;
  event.preventDefault();
  closeDialog(topDialog());
});

// Tab goes round from the last control to the first, and back.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Tab" || !opened.size) return;
  const controls = event.shiftKey ? controlsOf(topDialog()).reverse() : controlsOf(topDialog());
  if (document.activeElement !== controls[controls.length - 1]) return;
  event.preventDefault();
  controls[0].focus();
});

document.addEventListener("focusin", ({ target }) => {
  if (opened.size && !topDialog().contains(target)) controlsOf(topDialog())[0]?.focus();
});
