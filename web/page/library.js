// The compiled library: its types, and the calls that are quick enough for the page's own thread.

import init, * as wasm from "../target/bound/exactpath_web.js";
import { byId, fromBase64 } from "./dom.js";

/**
 * @typedef {[row: number, col: number]} Cell
 * @typedef {"U" | "D" | "L" | "R"} Direction
 * @typedef {[row: number, col: number, direction: Direction]} Side
 *
 * @typedef {object} Case An object of JSON Lines, as the library writes it.
 * @property {string[]} board
 * @property {string} [name]
 * @property {number[] | string} strides
 * @property {number | "all"} [length]
 * @property {"any"} [start]
 * @property {"any"} [target]
 * @property {boolean} [loop]
 * @property {Side[]} [fences]
 * @property {Side[]} [one_way]
 * @property {Cell[]} [via]
 * @property {boolean} [in_order]
 * @property {[step: number, row: number, col: number][]} [at]
 * @property {Record<string, unknown>} [tags]
 *
 * @typedef {{caption: string, sentences: string[], key: string[], board: string | null}} Panel
 * @typedef {{panels: Panel[], svg: string}} Picture
 * @typedef {{case: Case, number: number, cases: number, notices: string[]}} Opened
 * @typedef {[length: number, paths: string][]} Counts
 * @typedef {{name: string, all: {name: string, sentence: string, isOn: boolean}[]}} Techniques
 *
 * @typedef {object} Answer
 * @property {"yes" | "no" | "unknown"} verdict
 * @property {string} reason
 * @property {number | null} length
 * @property {string | null} moves
 * @property {Picture} picture
 * @property {number | null} [bound] No path is longer.
 * @property {number | null} [total] The number of paths, once all have been seen.
 *
 * @typedef {object} Results What each function that runs in a worker gives.
 * @property {Answer} find
 * @property {Counts} count
 * @property {0 | 1 | 2} solutions
 * @property {Case} make
 * @property {Opened} open
 * @property {import("../../src/draw/replay/replay.js").Data} record
 *
 * @typedef {{[Name in keyof Results]: Parameters<typeof wasm[Name]>}} Arguments
 */

/** @type {WebAssembly.Module} */
export let compiled;

export async function load() {
  const packed = new Blob([fromBase64(byId("module").textContent)]).stream();
  compiled = await WebAssembly.compile(await new Response(packed.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
  // Only a solver reports, and none runs on this thread.
  await init({ module_or_path: compiled });
}

/** @type {(question: string) => Picture} */
export const draw = (question) => JSON.parse(wasm.draw(question));

/** @type {(config: string) => Techniques} */
export const techniques = (config) => JSON.parse(wasm.techniques(config));

/** @type {(loose: object) => Case} Any object that the reader takes, in the one form that the library writes. */
export const tidied = (loose) => JSON.parse(wasm.open(new TextEncoder().encode(JSON.stringify(loose)), `{"format": "jsonl"}`)).case;
