// What the page holds, and how that becomes a question and a link.

import { fromBase64 } from "./dom.js";
import { draw, techniques, tidied } from "./library.js";

/** @import { Case } from "./library.js" */

/**
 * @typedef {object} Sheet What undo restores. Its switches lie over the case, so that none of them erases a mark.
 * @property {Case} case
 * @property {boolean} anyStart
 * @property {boolean} anyTarget
 * @property {boolean} loop
 * @property {boolean} revisit
 */

export const FIRST_VIEW = {
  tab: "ask",
  ask: "solve",
  /** The paths passed over by "Another path". */
  skipped: 0,
  /** The length of the chosen bar, or 0. */
  bar: 0,
  showsSolution: false,
  left: "textbook",
  right: "full",
  kind: "order",
  rows: 6,
  cols: 6,
  fences: 0,
};

/**
 * @typedef {typeof FIRST_VIEW} View
 * @typedef {{sheet: Sheet, view: View}} State
 */

/** @type {(board: string[], mark: string) => boolean} */
export const hasMark = (board, mark) => board.some((row) => row.includes(mark));

/** @type {(given: Case) => Sheet} */
export const sheetOf = ({ loop = false, ...given }) => ({
  case: { ...given, start: undefined, target: undefined },
  anyStart: false,
  anyTarget: false,
  loop,
  revisit: false,
});

/** The case that is asked about. @param {Sheet} sheet @returns {Case} */
export function asked({ case: given, anyStart, anyTarget, loop }) {
  return {
    ...given,
    start: anyStart || !hasMark(given.board, "S") ? "any" : undefined,
    target: anyTarget || !hasMark(given.board, "D") ? "any" : undefined,
    loop: loop || undefined,
  };
}

/** @type {(sheet: Sheet) => string} */
export const question = (sheet) => JSON.stringify([JSON.stringify(asked(sheet)), sheet.revisit]);

/** @param {State} state */
export function toFragment(state) {
  const bytes = Array.from(new TextEncoder().encode(JSON.stringify(state)), (byte) => String.fromCharCode(byte));
  return `#${btoa(bytes.join("")).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/**
 * The fields of `model`, each as `given` has it if it does.
 * @template {object} T
 * @param {T} model @param {Record<string, unknown>} given @returns {T}
 */
function shapedLike(model, given) {
  const fields = Object.entries(model).map(([name, usual]) => {
    const value = given[name] ?? usual;
    const isCount = typeof value !== "number" || (Number.isInteger(value) && value >= 0 && value < 2 ** 31);
    if (typeof value !== typeof usual || !isCount) throw new TypeError(name);
    return [name, value];
  });
  return Object.fromEntries(fields);
}

/** It throws a message if the link cannot be shown. @param {string} fragment @returns {State} */
export function fromFragment(fragment) {
  try {
    const bytes = fromBase64(fragment.slice(1).replaceAll("-", "+").replaceAll("_", "/"));
    const given = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
    const own = sheetOf(tidied(asked(sheetOf(given.sheet.case))));
    const sheet = { ...shapedLike(own, given.sheet), case: own.case };
    const view = shapedLike(FIRST_VIEW, given.view);
    const choices = { tab: ["ask", "watch", "puzzle"], ask: ["solve", "longest", "count"], kind: ["order", "steps"] };
    for (const name of /** @type {const} */ (["tab", "ask", "kind"])) if (!choices[name].includes(view[name])) throw new TypeError(name);
    draw(question(sheet));
    return { sheet, view: { ...view, left: techniques(view.left).name, right: techniques(view.right).name } };
  } catch (error) {
    if (typeof error === "string") throw `this link cannot be shown: ${error.split("\n")[0].replace(/^line \d+, column \d+: /, "")}`;
    throw "this link is damaged, perhaps cut short when it was copied. Ask for it again.";
  }
}
