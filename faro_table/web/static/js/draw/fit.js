// Fits what is in a box to the box's size, on a screen that nobody can scroll.

const STEP = 0.05;

const observer = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    const { style } = /** @type {HTMLElement} */ (target);
    style.setProperty("--w", `${contentRect.width / 100}px`);
    style.setProperty("--h", `${contentRect.height / 100}px`);
  }
});

/**
 * Keep `--w` and `--h` at a hundredth of a box's width and height, as container units would in a newer browser.
 * @param {HTMLElement} box Its own size must not depend on them.
 * @returns {HTMLElement} The box.
 */
export function measured(box) {
  observer.observe(box);
  return box;
}

/**
 * Shrink a box's type until it holds all its words. Sizes inside it must be in em.
 * @param {HTMLElement} box
 * @param {number} least The smallest share of the usual size.
 */
export function keepFitted(box, least) {
  whenChanged(box, () => {
    box.style.fontSize = "";
    if (!overflows(box)) return;
    const usual = parseFloat(getComputedStyle(box).fontSize);
    for (let share = 1 - STEP; share > least - STEP / 2 && overflows(box); share -= STEP) {
      box.style.fontSize = `${usual * share}px`;
    }
  });
}

/**
 * Hide the last items of a list until a box holds the rest.
 * @param {HTMLElement} box
 * @param {HTMLElement} list
 * @param {(shown: number) => void} [tell] Writes in the box how many are left out.
 */
export function keepTrimmed(box, list, tell) {
  whenChanged(box, () => {
    const items = [...list.querySelectorAll("li")];
    for (const item of items) item.hidden = false;
    tell?.(items.length);
    while (items.length > 1 && overflows(box)) {
      items.pop().hidden = true;
      tell?.(items.length);
    }
  });
}

/**
 * @param {HTMLElement} box
 * @returns {boolean}
 */
function overflows(box) {
  return box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1;
}

/**
 * @param {HTMLElement} box
 * @param {() => void} fit Called when the box's words or size change, but not for changes that it makes itself.
 */
function whenChanged(box, fit) {
  const run = () => {
    fit();
    words.takeRecords();
  };
  const words = new MutationObserver(run);
  words.observe(box, { childList: true, characterData: true, subtree: true });
  new ResizeObserver(() => requestAnimationFrame(run)).observe(box);
  document.fonts.addEventListener("loadingdone", run);
}
