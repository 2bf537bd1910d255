// The chip sizes to bet with, on the dealer's screen. A phone gets its own from the table.

const USUAL = [1, 2, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 25_000, 50_000, 100_000];
const SHOWN = 5;

/**
 * @param {number[]} chosen The organiser's, if any.
 * @param {{min_bet: number, max_bet: number}} rules
 * @returns {number[]} Those that the limits allow, or else the usual ones from the least bet up.
 */
export function chipSizes(chosen, { min_bet, max_bet }) {
  const least = Math.max(1, min_bet);
  const allowed = (sizes) => sizes.filter((size) => size >= least && (!max_bet || size <= max_bet));
  return allowed(chosen).length ? allowed(chosen) : allowed([...new Set([least, ...USUAL])]).slice(0, SHOWN);
}

/**
 * @param {number[]} sizes
 * @returns {number} The one to begin with.
 */
export function firstSize(sizes) {
  return sizes.filter((size) => size <= 5).pop() ?? sizes[0];
}
