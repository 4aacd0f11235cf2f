// Joins the page, its scripts and the bound module into dist/exactpath.html. Alone, it is enough after a change in page/.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

process.chdir(fileURLToPath(new URL(".", import.meta.url)));

/** @type {(entry: string) => string} */
const bundle = (entry) =>
  buildSync({ absWorkingDir: process.cwd(), entryPoints: [entry], bundle: true, minify: true, write: false }).outputFiles[0].text;

/** @type {Record<string, string>} */
const parts = {
  STYLE: bundle("page/style.css"),
  MODULE: gzipSync(readFileSync("target/bound/exactpath_web_bg.wasm"), { level: 9 }).toString("base64"),
  WORKER: bundle("page/worker.js"),
  SCRIPT: bundle("page/main.js"),
};
mkdirSync("dist", { recursive: true });
writeFileSync("dist/exactpath.html", readFileSync("page/index.html", "utf8").replace(/\{\{(\w+)\}\}/g, (_, name) => parts[name]));
