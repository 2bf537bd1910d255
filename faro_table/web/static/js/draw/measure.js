// Lets the styles inside a box follow its size, as container units would in a newer browser.

const observer = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    const { style } = /** @type {HTMLElement} */ (target);
    style.setProperty("--w", `${contentRect.width / 100}px`);
    style.setProperty("--h", `${contentRect.height / 100}px`);
  }
});

/**
 * Keep `--w` and `--h` at a hundredth of a box's width and height.
 * @param {HTMLElement} box Its own size must not depend on them.
 * @returns {HTMLElement} The box.
 */
export function measured(box) {
  observer.observe(box);
  return box;
}
