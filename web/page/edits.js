// Changes to a case. Each gives a new one, and the library says whether that can be asked.

/** @import { Case, Cell, Direction, Side } from "./library.js" */

/** @type {Record<Direction, [rows: number, cols: number, back: Direction]>} */
export const WAYS = { U: [-1, 0, "D"], D: [1, 0, "U"], L: [0, -1, "R"], R: [0, 1, "L"] };

/** @type {(side: Side) => Side} */
const flipped = ([row, col, way]) => [row + WAYS[way][0], col + WAYS[way][1], WAYS[way][2]];
/** @type {(one: unknown[], other: unknown[]) => boolean} */
const isSame = (one, other) => String(one) === String(other);
/** @type {(side: Side, other: Side) => boolean} */
const isSameSide = (side, other) => isSame(side, other) || isSame(flipped(side), other);
/** @type {<T>(list: T[] | undefined, isDropped: (item: T) => boolean) => T[]} */
const without = (list, isDropped) => (list ?? []).filter((item) => !isDropped(item));

/** @type {(given: Case, cell: Cell | Side) => string | undefined} */
export const symbolAt = ({ board }, [row, col]) => board[row]?.[col];
/** @type {(given: Case, side: Side) => boolean} */
export const isInner = (given, side) => [side, flipped(side)].every((cell) => symbolAt(given, cell));
/** @type {(given: Case, side: Side) => boolean} */
export const hasFence = ({ fences = [] }, side) => fences.some((fence) => isSameSide(fence, side));
/** @type {(given: Case, side: Side) => boolean} */
export const hasArrow = ({ one_way = [] }, side) => one_way.some((arrow) => isSameSide(arrow, side));
/** @type {(given: Case, cell: Cell) => boolean} */
export const hasWaypoint = ({ via = [] }, cell) => via.some((waypoint) => isSame(waypoint, cell));
/** @type {(given: Case, cell: Cell) => number | undefined} */
export const numberAt = ({ at = [] }, cell) => at.filter(([, ...place]) => isSame(place, cell)).map(([step]) => step + 1)[0];

/** @type {(given: Case, cell: Cell) => Case} */
const withoutWaypoint = (given, cell) => ({ ...given, via: without(given.via, (waypoint) => isSame(waypoint, cell)) });
/** @type {(given: Case, cell: Cell) => Case} */
const withoutNumber = (given, cell) => ({ ...given, at: without(given.at, ([, ...place]) => isSame(place, cell)) });

/** An end leaves its old cell, and a wall takes the clues on its own away. @param {Case} given @param {Cell} cell @param {string} symbol */
export function withSymbol(given, cell, symbol) {
  const rows = given.board.map((row) => [...("SD".includes(symbol) ? row.replace(symbol, ".") : row)]);
  rows[cell[0]][cell[1]] = symbol;
  return { ...(symbol === "X" ? withoutNumber(withoutWaypoint(given, cell), cell) : given), board: rows.map((row) => row.join("")) };
}

/** @type {(given: Case, cell: Cell) => Case} */
export const erased = (given, cell) => withSymbol(withSymbol(given, cell, "X"), cell, ".");
/** @type {(given: Case, cell: Cell) => Case} */
const opened = (given, cell) => (symbolAt(given, cell) === "X" ? erased(given, cell) : given);

/** Takes a waypoint away, or adds one at `index`. @param {Case} given @param {Cell} cell @param {boolean} inOrder */
export function toggleWaypoint(given, cell, inOrder, index = Infinity) {
  if (hasWaypoint(given, cell) && Boolean(given.in_order) === inOrder) return withoutWaypoint(given, cell);
  const { via = [] } = withoutWaypoint(given, cell);
  return { ...opened(given, cell), via: [...via.slice(0, index), cell, ...via.slice(index)], in_order: inOrder };
}

/** Makes `cell` the path's `number`th, which no other cell then is, or with 0 takes its number away. @param {Case} given @param {Cell} cell @param {number} number @returns {Case} */
export function withNumber(given, cell, number) {
  if (number === 0) return withoutNumber(given, cell);
  const others = without(withoutNumber(given, cell).at, ([step]) => step === number - 1);
  return { ...opened(given, cell), at: [...others, [number - 1, ...cell]] };
}

/** @param {Case} given @param {Side} side @param {"fence" | "arrow" | "nothing"} what @returns {Case} */
export function withSide(given, side, what) {
  const [fences, oneWay] = [given.fences, given.one_way].map((sides) => without(sides, (other) => isSameSide(other, side)));
  ({ fence: fences, arrow: oneWay, nothing: /** @type {Side[]} */ ([]) })[what].push(side);
  return { ...given, fences, one_way: oneWay };
}

/** An arrow appears, then turns round, and then goes. @param {Case} given @param {Side} side */
export function nextArrow(given, side) {
  const arrow = given.one_way?.find((other) => isSameSide(other, side));
  if (!arrow) return withSide(given, side, "arrow");
  return isSame(arrow, side) ? withSide(given, flipped(side), "arrow") : withSide(given, side, "nothing");
}

/** Clues that fall off the board go, and ends move onto it. @param {Case} given @param {number} rows @param {number} cols @returns {Case} */
export function resized(given, rows, cols) {
  const board = Array.from({ length: rows }, (_, row) => (given.board[row] ?? "").slice(0, cols).padEnd(cols, "."));
  /** @type {Case} */
  let next = { ...given, board };
  for (const end of "SD") {
    const row = given.board.findIndex((line) => line.includes(end));
    /** @type {Cell} */
    const cell = [Math.min(row, rows - 1), Math.min(given.board[row]?.indexOf(end), cols - 1)];
    if (row >= 0 && ".X".includes(symbolAt(next, cell) ?? "")) next = withSymbol(next, cell, end);
  }
  return {
    ...next,
    fences: given.fences?.filter((side) => isInner(next, side)),
    one_way: given.one_way?.filter((side) => isInner(next, side)),
    via: given.via?.filter((cell) => symbolAt(next, cell)),
    at: given.at?.filter(([, ...cell]) => symbolAt(next, cell)),
  };
}

/** @type {(given: Case) => Case} Only the size and the ends stay. */
export const cleared = ({ board, strides, length }) => ({ board: board.map((row) => row.replaceAll("X", ".")), strides, length });
