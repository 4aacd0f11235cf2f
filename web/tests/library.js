// The wasm build, in Node.

import { readFileSync } from "node:fs";
import * as wasm from "../target/bound/exactpath_web.js";

globalThis.report = () => {};
wasm.initSync({ module: readFileSync(new URL("../target/bound/exactpath_web_bg.wasm", import.meta.url)) });

export default wasm;
