// `exactpath solve < SUITE` by the wasm build, for the benchmark.

import { readFileSync } from "node:fs";
import wasm from "./library.js";

process.stdout.write(wasm.verdicts(readFileSync(0)).toUpperCase());
