// Asks the table the same thing over and over, for what the stream does not tell.

import { get, giveUpAfter } from "./api.js";

const GIVE_UP_MS = 8000;

/** @type {Promise<unknown>} */
let line = Promise.resolve();

/**
 * Make a request when the page's earlier ones are answered. So an old answer is never drawn over a newer one,
 * and no request carries a login that the request before it has ended.
 * @template Answer
 * @param {(signal: AbortSignal) => Promise<Answer>} request The signal ends a request that is lost on the Wi-Fi.
 * @returns {Promise<Answer>}
 */
export function inTurn(request) {
  const answer = line.then(() => request(giveUpAfter(GIVE_UP_MS)));
  line = answer.catch(() => {});
  return answer;
}

/**
 * Ask at once, and again after each answer or failure. A hidden tab asks nothing.
 * @param {string | (() => string)} url
 * @param {(answer: any, signal: AbortSignal) => unknown} show
 * @param {object} [options]
 * @param {() => number} [options.pauseMs]
 * @param {(error: import("./api.js").ApiError) => void} [options.onFailure]
 * @returns {() => Promise<void>} Asks without the pause, and resolves once that answer is shown or has failed.
 */
export function poll(url, show, { pauseMs = () => 2000, onFailure = () => {} } = {}) {
  const address = typeof url === "string" ? () => url : url;
  let waiting, timer;
  const ask = async (signal) => {
    waiting = undefined;
    const asked = address();
    const answer = await get(asked, { signal }).catch((error) => void onFailure(error));
    if (answer && asked === address()) await show(answer, signal);
  };
  const pause = () => {
    clearTimeout(timer);
    timer = setTimeout(() => (document.hidden ? pause() : refresh()), pauseMs());
  };
  const refresh = () => (waiting ??= inTurn(ask).catch(console.error).then(pause));
  refresh();
  return refresh;
}
