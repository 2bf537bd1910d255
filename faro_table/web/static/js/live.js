// Keeps a page joined to the table's stream. It reads with fetch, because EventSource hides
// the heartbeat and the status code, and gives up for good after an error.

import { inLanguage } from "./language.js";

const SILENCE_MS = 2300;
const RETRY_MS = 500;
const CANNOT_START = 409;
const CROWDED_RETRY_MS = 5000;

/**
 * @typedef {"live" | "lost" | "logged-out"} Link
 */

/**
 * @param {string} url
 * @param {(state: any) => void} onState Called with the whole state, at once and on every change.
 * @param {(link: Link) => void} onLink Called when the connection is made or lost.
 */
export async function follow(url, onState, onLink) {
  let link, seq;
  const report = (now) => now !== link && onLink((link = now));
  for (;;) {
    await visible();
    let rejoining = true;
    const status = await listen(url, (text) => {
      report("live");
      try {
        const state = JSON.parse(text);
        if (rejoining && state.seq < seq) location.reload(); // a backup has been restored
        [rejoining, seq] = [false, state.seq];
        onState(state);
      } catch (error) {
        console.error(error);
      }
    });
    if (status === CANNOT_START) break;
    if (document.hidden) continue;
    report(status === 401 ? "logged-out" : "lost");
    await new Promise((resume) => setTimeout(resume, status === 429 ? CROWDED_RETRY_MS : RETRY_MS));
  }
  location.reload(); // the page then says why
}

/**
 * Read one connection until it ends or falls silent, or the tab is hidden (a browser allows only six per host).
 * @param {string} url
 * @param {(text: string) => void} onData
 * @returns {Promise<number | undefined>} The status with which the server answered, if it did.
 */
async function listen(url, onData) {
  const connection = new AbortController();
  const hangUp = () => connection.abort();
  let silence = setTimeout(hangUp, SILENCE_MS);
  let status;
  document.addEventListener("visibilitychange", hangUp);
  try {
    const response = await fetch(inLanguage(url), { signal: connection.signal, cache: "no-store" });
    status = response.status;
    const [reader, decoder] = [response.body.getReader(), new TextDecoder()];
    let unfinished = "";
    while (response.ok) {
      const { done, value } = await reader.read();
      if (done) break;
      clearTimeout(silence);
      const events = (unfinished + decoder.decode(value, { stream: true })).split("\n\n");
      unfinished = events.pop();
      const newest = events.filter((event) => event.startsWith("data:")).pop();
      if (newest) onData(newest.slice("data:".length));
      silence = setTimeout(hangUp, SILENCE_MS);
    }
  } catch {
    // However the connection ended, the caller opens another.
  }
  clearTimeout(silence);
  document.removeEventListener("visibilitychange", hangUp);
  return status;
}

/** @returns {Promise<void>} Once the tab can be seen. */
async function visible() {
  while (document.hidden) {
    await new Promise((resume) => document.addEventListener("visibilitychange", resume, { once: true }));
  }
}
