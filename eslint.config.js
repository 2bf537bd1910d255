import js from "@eslint/js";
import esX from "eslint-plugin-es-x";
import jsdoc from "eslint-plugin-jsdoc";
import globals from "globals";
import { newGlobals, newMethods, newProperties, newSyntax } from "./tools/too-new.js";

export default [
  { ignores: [".venv*/", "build/"] },
  js.configs.recommended,
  {
    files: ["faro_table/**/*.js"],
    languageOptions: { ecmaVersion: 2022, globals: globals.browser },
    plugins: { jsdoc, "es-x": esX },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "no-var": "error",
      ...newSyntax,
      "no-restricted-globals": ["error", ...newGlobals],
      "no-restricted-syntax": ["error", newMethods],
      "no-restricted-properties": [
        "error",
        ...newProperties,
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Users' text must stay text: build elements and set textContent.",
        })),
      ],
      "jsdoc/require-jsdoc": ["error", { require: { FunctionDeclaration: true, MethodDefinition: true } }],
      "jsdoc/require-param": ["error", { checkDestructured: false }],
      "jsdoc/require-param-type": "error",
      "jsdoc/require-returns": "error",
      "jsdoc/require-returns-type": "error",
      "jsdoc/check-param-names": ["error", { checkDestructured: false }],
      "jsdoc/valid-types": "error",
    },
  },
  {
    files: ["faro_table/web/static/js/too-old.js"],
    languageOptions: { ecmaVersion: 5, sourceType: "script" },
    rules: { "no-var": "off" },
  },
];
