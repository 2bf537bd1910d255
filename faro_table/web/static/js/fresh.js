// An answer that is kept up to date. The stream tells of this table's changes, but not of the hall's.

import { get, giveUpAfter } from "./api.js";

const AGAIN_MS = 2000;
const GIVE_UP_MS = 8000;

/**
 * @param {() => string} url
 * @param {(answer: any) => void} show
 * @returns {() => Promise<void>} Asks now, and resolves once an answer at least that new is shown, or has failed.
 */
export function keepFresh(url, show) {
  let line = Promise.resolve();
  let waiting = false;
  let timer;
  const ask = async () => {
    waiting = false;
    clearTimeout(timer);
    const asked = url();
    const answer = await get(asked, { signal: giveUpAfter(GIVE_UP_MS) }).catch(() => null);
    timer = setTimeout(refresh, AGAIN_MS);
    if (answer && asked === url()) show(answer);
  };
  const refresh = () => {
    if (!waiting) line = line.then(ask).catch(console.error);
    waiting = true;
    return line;
  };
  return refresh;
}
