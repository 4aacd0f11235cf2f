// Runs one call of the library at a time.

import * as wasm from "../target/bound/exactpath_web.js";

Object.assign(globalThis, { report: (/** @type {string} */ json) => postMessage(JSON.parse(json)) });

/** @param {MessageEvent<{module: WebAssembly.Module, name: keyof import("./library.js").Results, args: unknown[]}>} event */
onmessage = ({ data: { module, name, args } }) => {
  try {
    wasm.initSync({ module });
    postMessage({ value: JSON.parse(Reflect.apply(wasm[name], undefined, args)), status: "done" });
  } catch (error) {
    const isRefusal = typeof error === "string";
    postMessage({ error: isRefusal ? error : `the solver has failed, perhaps for lack of memory (${error})`, status: "failed" });
  }
};
