/** @import { Case } from "./library.js" */
/** @import { View } from "./state.js" */

/** @type {(side: number) => string[]} */
const open = (side) => Array(side).fill(".".repeat(side));

/** The page opens on the first. Each is read as a line of a suite. @type {[Partial<Omit<Case, "start" | "target">> & Record<string, unknown>, Partial<View>?][]} */
export const EXAMPLES = [
  [{ name: "A first board", board: ["S..X....", "...X..X.", ".X......", "....XX..", ".X......", "...X..X.", "X....X.D"], length: 33 }],
  [{ name: "Tempter of the Bone (HDU 1010)", board: ["S.X.", "..X.", "...D"], length: 5 }],
  [{ name: "One step, then two (SCAU 17973)", board: ["XXXXXX.", "....S.X", "..X...X", "DX.X..X", ".....X."], strides: [1, 2] }],
  [{ name: "Why not 11 steps?", board: ["S.X.", "..X.", "..XD", "...."], length: 11 }],
  [{ name: "The longest way", board: ["S...X....", ".X.....X.", "...X.....", "X....X..X", "..X......", "....X..X.", ".X......D"] }, { ask: "longest" }],
  [{ name: "Corner to corner, counted", board: open(6), start: [0, 0], target: [5, 5] }, { ask: "count", bar: 26 }],
  [{ name: "A loop through every cell", board: ["......", ".XX...", "......", "......", "...XX.", "......"], length: "all", loop: true, start: "any" }],
  [
    {
      name: "Fences, arrows and waypoints",
      board: ["S.....", "......", "......", "......", ".....D"],
      fences: [[0, 1, "R"], [1, 1, "R"], [2, 1, "R"], [2, 3, "R"], [3, 3, "R"], [4, 3, "R"]],
      one_way: [[1, 4, "U"], [3, 0, "R"]],
      via: [[4, 0], [0, 5]],
      length: 19,
    },
  ],
  [
    {
      name: "Numbers in order, as in Zip",
      board: open(6),
      start: [0, 0],
      target: [5, 2],
      fences: [[1, 2, "R"], [3, 0, "R"], [3, 3, "D"]],
      via: [[1, 4], [5, 4], [2, 3], [3, 0], [5, 3]],
      in_order: true,
      length: "all",
    },
    { tab: "puzzle" },
  ],
  [
    { name: "Numbered cells, as in Numbrix", board: open(6), start: [0, 0], target: [5, 2], at: [[11, 4, 5], [21, 2, 1], [26, 2, 0]], length: "all" },
    { tab: "puzzle", kind: "steps", showsSolution: true },
  ],
  [{ name: "What pruning saves", board: ["S....", ".X...", "...X.", "X....", "..X.D"], length: 18 }, { tab: "watch" }],
];
