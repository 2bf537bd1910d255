// The page's language. Its translations and the names of cards and bets come with the page, from the server.

const { names, messages, forms } = JSON.parse(document.getElementById("words").textContent);
const COOKIE = "faro_language";
const YEAR_SECONDS = 365 * 24 * 3600;

export const LANGUAGE = document.documentElement.lang;

/** @type {{bets: Record<string, string>, suits: Record<string, string>, cards: Record<string, string>,
 *   definite: Record<string, string>, positions: string[]}} */
export const NAMES = names;

/**
 * @param {string} pattern English, in double quotes, so that `make languages` finds it.
 * @param {Record<string, any>} [facts] One for each `{name}`.
 * @returns {string}
 */
export function _(pattern, facts) {
  return filled(messages[pattern] ?? pattern, facts);
}

/**
 * @param {string} one
 * @param {string} many
 * @param {number} count It chooses the form, and fills `{count}`.
 * @param {Record<string, any>} [facts]
 * @returns {string}
 */
export function plural(one, many, count, facts) {
  const size = Math.abs(count);
  const pattern = messages[one]?.[forms[size < 100 ? size : 100 + (size % 100)]] ?? (size === 1 ? one : many);
  return filled(pattern, { count, ...facts });
}

/**
 * @param {string} pattern Already in the page's language. `{chips:,}` marks a number's thousands.
 * @param {Record<string, any>} [facts]
 * @returns {string}
 */
export function filled(pattern, facts = {}) {
  return pattern.replace(/\{(\w+)(:,)?\}/g, (_place, name, grouped) =>
    grouped ? facts[name].toLocaleString(LANGUAGE) : String(facts[name]),
  );
}

/**
 * @param {string} url Of a route that answers in English unless it is asked.
 * @returns {string}
 */
export function inLanguage(url) {
  return LANGUAGE === "en" ? url : `${url}${url.includes("?") ? "&" : "?"}lang=${LANGUAGE}`;
}

/** @param {HTMLSelectElement} picker This browser remembers the choice. */
export function offerLanguages(picker) {
  picker.addEventListener("change", () => {
    document.cookie = `${COOKIE}=${picker.value}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
    const address = new URL(location.href);
    address.searchParams.delete("lang");
    location.replace(address);
  });
}
