// The chip sizes to bet with. The table gives them.

/**
 * @param {number[]} sizes
 * @returns {number} The one to begin with.
 */
export function firstSize(sizes) {
  return sizes.filter((size) => size <= 5).pop() ?? sizes[0];
}
