// Holds the styles to .browserslistrc. One plugin reads MDN's tables and the other Can I Use's: each finds what the other misses.

// A browser without these loses only a nicety. Each is given by its name in MDN's tables, then in Can I Use's.
const NICETIES = [
  ["properties.accent-color"],
  ["properties.contain", "css-containment"], // it only saves time
  ["properties.-webkit-tap-highlight-color"],
  ["properties.text-wrap", "css-text-wrap-balance"],
  ["properties.overscroll-behavior", "css-overscroll-behavior"],
  ["properties.touch-action", "css-touch-action"], // only Safari on a Mac lacks it
  ["properties.print-color-adjust", "css-color-adjust"],
  ["at-rules.page", "css-paged-media"],
];

export default {
  plugins: ["stylelint-browser-compat", "stylelint-no-unsupported-browser-features"],
  rules: {
    "plugin/browser-compat": [true, { allow: { features: NICETIES.map(([mdn]) => mdn), partialImplementation: true } }],
    "plugin/no-unsupported-browser-features": [
      true,
      { ignore: NICETIES.flatMap(([, ...canIUse]) => canIUse), ignorePartialSupport: true },
    ],
    // Neither plugin sees these. Safari 15 drops the whole declaration.
    "declaration-property-value-disallowed-list": { "/^overflow/": [/clip/], "text-decoration": [/\d/] },
    "function-disallowed-list": ["round", "mod", "rem", "abs", "sign", "pow", "sqrt", "hypot", "sin", "cos", "tan"],
  },
};
