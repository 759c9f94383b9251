const js = require("@eslint/js");
const esx = require("eslint-plugin-es-x");
const globals = require("globals");

const BROWSER_SCRIPTS = ["**/*.js", "**/*.mjs"];

module.exports = [
  { ignores: ["**/.venv/", "venv/", ".tools/", "**/build/", "dist/"] },
  {
    rules: {
      ...js.configs.recommended.rules,
      eqeqeq: "error",
      "no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
      "prefer-const": "error",
      // A player's name must stay text.
      "no-restricted-properties": ["error", ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property }))],
    },
  },
  { files: ["**/*.cjs"], languageOptions: { globals: globals.node } },

  // What Safari 14 and Chrome 80 can run: ES2020 and public class fields, less what Safari took longer over.
  { files: BROWSER_SCRIPTS, ...esx.configs["flat/restrict-to-es2020"] },
  { files: BROWSER_SCRIPTS, ...esx.configs["flat/restrict-to-es2020-intl-api"] },
  {
    files: BROWSER_SCRIPTS,
    languageOptions: { globals: globals.browser },
    settings: { "es-x": { aggressive: true } },
    rules: {
      "es-x/no-class-instance-fields": "off",
      "es-x/no-export-ns-from": "error",
      "es-x/no-regexp-lookbehind-assertions": "error",
      // Iterators share these names with arrays. tsc, which knows the types, tells them apart.
      ...Object.fromEntries(Object.keys(esx.rules).filter((rule) => rule.startsWith("no-iterator-prototype")).map((rule) => [`es-x/${rule}`, "off"])),
    },
  },
  { files: ["**/browser-check.js"], languageOptions: { ecmaVersion: 5, sourceType: "script" } },
];
