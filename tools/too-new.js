// What the browsers of .browserslistrc lack, read from MDN's tables, as options for ESLint's rules.

import { createRequire } from "node:module";
import browserslist from "browserslist";

const { api, javascript } = createRequire(import.meta.url)("@mdn/browser-compat-data");

const MDN_NAMES = { ios_saf: "safari_ios" };
const BROWSERS = browserslist().map((entry) => {
  const [name, version] = entry.split(" ");
  return { name: MDN_NAMES[name] ?? name, version: parseFloat(version) };
});
const message = "A browser in .browserslistrc lacks it.";

// The kinds of object that a page holds without naming the kind. Only the last few have their properties checked as
// well as their methods, because the others use plain words that the table's own data uses too.
const WITH_METHODS = /^(Array|String|Set|Map|Iterator|HTML(Dialog|Form|Input|Select)?Element|Element|Node|Document|AbortSignal|Response|Blob)$/;
const WITH_PROPERTIES = /^(HTMLElement|SubmitEvent)$/;
const OUR_NAMES = ["show"];
const GLOBAL_OBJECTS = { document: api.Document, navigator: api.Navigator, crypto: api.Crypto };

/**
 * @param {object} feature An entry of MDN's tables.
 * @returns {boolean} Whether every browser has all of it, with no prefix and no flag.
 */
function everywhere({ __compat: { support } }) {
  const plain = (way) => !way.flags && !way.partial_implementation && !way.prefix && !way.alternative_name;
  const number = (version) => parseFloat(String(version).replace("≤", ""));
  return BROWSERS.every(({ name, version }) =>
    [support[name]].flat().some((way) => plain(way) && number(way.version_added) <= version && !(number(way.version_removed) <= version)),
  );
}

/**
 * @param {object} owner An interface or a built-in.
 * @returns {[string, object][]} Its members, by the names that scripts use.
 */
function members(owner) {
  const named = Object.entries(owner).map(([name, feature]) => [name.replace(/_static$/, ""), feature]);
  return named.filter(([name, feature]) => /^[a-zA-Z0-9]+$/.test(name) && feature.__compat);
}

/**
 * @param {object} owner
 * @returns {string[]}
 */
function lacking(owner) {
  return members(owner).flatMap(([name, feature]) => (everywhere(feature) ? [] : [name]));
}

const owners = Object.entries({ ...api, ...javascript.builtins });
const globalNames = [...new Set([api, javascript.builtins, api.Window].flatMap(lacking))];
// ESLint knows no types. So a member is refused by its name alone, but only if no object has an older one of that name.
const oldNames = new Set(owners.flatMap(([, owner]) => members(owner).flatMap(([name, feature]) => (everywhere(feature) ? [name] : []))));
const newMembers = (kinds) =>
  [...new Set(owners.flatMap(([name, owner]) => (kinds.test(name) ? lacking(owner) : [])))].filter((name) => !oldNames.has(name) && !OUR_NAMES.includes(name));

/** For `no-restricted-globals`. */
export const newGlobals = globalNames.map((name) => ({ name, message }));

/** For `no-restricted-properties`. */
export const newProperties = [
  ...[...owners, ...Object.entries(GLOBAL_OBJECTS)].flatMap(([object, owner]) =>
    [...new Set(lacking(owner))].map((property) => ({ object, property, message })),
  ),
  ...globalNames.map((property) => ({ object: "window", property, message })),
  ...newMembers(WITH_PROPERTIES).map((property) => ({ property, message })),
];

/** For `no-restricted-syntax`. */
export const newMethods = {
  selector: `CallExpression > MemberExpression.callee > Identifier.property[name=/^(${newMembers(WITH_METHODS).join("|")})$/]`,
  message,
};

/** The parser takes nothing after ES2022. These rules refuse the parts of ES2022 and before that came late. */
export const newSyntax = Object.fromEntries(
  Object.entries({
    "no-class-static-block": javascript.classes.static.initialization_blocks,
    "no-private-in": javascript.classes.private_class_fields_in,
    "no-regexp-d-flag": javascript.builtins.RegExp.hasIndices,
    "no-regexp-lookbehind-assertions": javascript.regular_expressions.lookbehind_assertion,
    "no-top-level-await": javascript.operators.await.top_level,
  }).map(([rule, feature]) => [`es-x/${rule}`, everywhere(feature) ? "off" : "error"]),
);
