// Run from the top of the repository, by `npm run lint`.
import { fileURLToPath, URL } from "node:url";
import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

const markupIsNotText = "A game's text must stay text: build nodes, and set textContent.";

export default defineConfig(
  { ignores: ["**/generated/", "**/dist/", "**/eslint.config.js"] },
  js.configs.recommended,
  typescript.configs.strictTypeChecked,
  {
    languageOptions: {
      parserOptions: { project: fileURLToPath(new URL("tsconfig.json", import.meta.url)) },
    },
    rules: {
      // tsc checks names, in JavaScript too.
      "no-undef": "off",
      // With noUncheckedIndexedAccess, `!` is how an inner loop says that an index is in range.
      "@typescript-eslint/no-non-null-assertion": "off",
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/no-floating-promises": [
        "error",
        { allowForKnownSafeCalls: [{ from: "package", package: "node:test", name: "test" }] },
      ],
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: markupIsNotText,
        })),
      ],
    },
  },
);
