import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/target"] },
  js.configs.recommended,
  { files: ["app/**"], languageOptions: { globals: globals.browser } },
  { files: ["checks/**", "docker/**", "docs/**"], languageOptions: { globals: globals.node } },
];
