// A finger that bounces makes two taps where one was meant.

const BOUNCE_MS = 350;
const BOUNCE_PX = 20;

/**
 * Stop the second of two quick taps in one place, even if the first has put something new under the finger.
 * @param {(first: Element, second: Element) => void} [onStopped] It is given what the two taps landed on.
 */
export function ignoreDoubleTaps(onStopped) {
  let last;
  const sift = (event) => {
    if (!event.detail) return; // A keyboard made this click.
    const { target, clientX, clientY, timeStamp } = event;
    const near = last && Math.hypot(clientX - last.clientX, clientY - last.clientY) < BOUNCE_PX;
    if (near && timeStamp - last.timeStamp < BOUNCE_MS) {
      event.preventDefault();
      event.stopImmediatePropagation();
      onStopped?.(last.target, target);
    } else {
      last = { target, clientX, clientY, timeStamp };
    }
  };
  document.addEventListener("click", sift, true);
}

/**
 * @param {Element} node
 * @param {() => unknown} action
 * @returns {any} The node.
 */
export function onTap(node, action) {
  node.addEventListener("click", () => action());
  return node;
}
