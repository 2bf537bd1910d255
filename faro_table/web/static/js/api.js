// Calls to the table's HTTP API. Orders go through outbox.js.

import { _, inLanguage } from "./language.js";

/** A refusal by the table, with its `code`, or `offline` when the table could not be reached. */
export class ApiError extends Error {
  /**
   * @param {string} code
   * @param {string} message
   * @param {number} [status] With which the table answered, if it did.
   * @param {string} [key] The setting that is at fault.
   */
  constructor(code, message, status, key) {
    super(message);
    this.code = code;
    this.status = status;
    this.key = key;
  }
}

/**
 * @param {string} url
 * @param {RequestInit} [options]
 * @returns {Promise<any>} The JSON answer.
 */
export async function get(url, options) {
  let response, answer;
  try {
    response = await fetch(inLanguage(url), options);
    answer = await response.json();
  } catch {
    throw new ApiError("offline", _("The table cannot be reached. Check the Wi-Fi."));
  }
  if (response.ok) return answer;
  const { code, message, key } = answer.error;
  throw new ApiError(code, message, response.status, key);
}

/**
 * @param {string} url
 * @param {object} [body]
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>} The JSON answer.
 */
export function post(url, body = {}, signal) {
  const headers = { "Content-Type": "application/json" };
  return get(url, { method: "POST", headers, body: JSON.stringify(body), signal });
}

/**
 * @param {string} url
 * @param {File} file
 * @returns {Promise<any>} The JSON answer.
 */
export function upload(url, file) {
  return get(url, { method: "POST", headers: { "Content-Type": "application/octet-stream" }, body: file });
}

/**
 * @param {number} ms
 * @returns {AbortSignal} One that ends a request after that long.
 */
export function giveUpAfter(ms) {
  const giveUp = new AbortController();
  setTimeout(() => giveUp.abort(), ms);
  return giveUp.signal;
}
