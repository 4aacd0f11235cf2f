import js from "@eslint/js";

// The type checker finds undefined names, and knows those of a browser.
export default [js.configs.recommended, { rules: { "no-undef": "off" } }];
