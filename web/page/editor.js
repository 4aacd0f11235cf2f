// Turns the pointer and the keys into edits.

import { shape, showBoard } from "./board.js";
import { byId, choose, chosen, input } from "./dom.js";
import * as edits from "./edits.js";
import { hasMark } from "./state.js";

/** @import { Case, Cell, Direction, Side } from "./library.js" */

/**
 * @typedef {object} Spot
 * @property {Cell} cell
 * @property {Side} side The nearest side of the cell.
 * @property {boolean} isOnSide Whether it is near the middle of that side, and so not by a corner.
 * @typedef {(given: Case, spot: Spot) => Case} Drag What a stroke does at each later spot.
 * @typedef {{key: string, hint: string, press: (given: Case, spot: Spot) => [Case, Drag?]}} Tool
 */

/** @type {Record<string, Direction | undefined>} */
const ARROW_KEYS = { ArrowUp: "U", ArrowDown: "D", ArrowLeft: "L", ArrowRight: "R" };

/** @type {(given: Case, spot: Spot, drag: Drag) => [Case, Drag]} */
const stroke = (given, spot, drag) => [drag(given, spot), drag];

/** @type {(end: string) => Drag} An end that is dragged harms nothing on its way. */
const carry = (end) => (given, { cell }) => (edits.symbolAt(given, cell) === "." ? edits.withSymbol(given, cell, end) : given);

/** @type {(end: string) => Tool["press"]} */
const placeEnd = (end) => (given, { cell }) => [edits.withSymbol(given, cell, edits.symbolAt(given, cell) === end ? "." : end), carry(end)];

/** The number in the field, which then moves on. @param {number} usual */
function takeNumber(usual) {
  const field = input("number");
  return field.value && field.validity.valid ? field.valueAsNumber++ : usual;
}

/** @type {(given: Case) => number} A start is the first of the numbers. */
const firstNumber = ({ board }) => (hasMark(board, "S") ? 2 : 1);

/** @type {Record<string, Tool>} */
const TOOLS = {
  wall: {
    key: "x",
    hint: "Click or drag to add walls or take them away. S and D can be dragged.",
    press(given, spot) {
      const old = edits.symbolAt(given, spot.cell) ?? "";
      if ("SD".includes(old)) return [given, carry(old)];
      const symbol = old === "X" ? "." : "X";
      return stroke(given, spot, (now, { cell }) => (edits.symbolAt(now, cell) === old ? edits.withSymbol(now, cell, symbol) : now));
    },
  },
  start: { key: "s", hint: "Click where the path starts. Click it again, and it may start anywhere.", press: placeEnd("S") },
  target: { key: "d", hint: "Click where the path ends. Click it again, and it may end anywhere.", press: placeEnd("D") },
  waypoint: {
    key: "w",
    hint: "The path must step on these cells, in any order.",
    press: (given, { cell }) => [edits.toggleWaypoint(given, cell, false)],
  },
  order: {
    key: "o",
    hint: "The path must meet these cells in the order of their numbers.",
    press(given, { cell }) {
      const isNew = !given.in_order || !edits.hasWaypoint(given, cell);
      return [edits.toggleWaypoint(given, cell, true, isNew ? Math.max(0, takeNumber(Infinity) - firstNumber(given)) : 0)];
    },
  },
  number: {
    key: "n",
    hint: "The cell with number k is the path’s kth. You can also type a number on a cell.",
    press(given, { cell }) {
      const next = Math.max(firstNumber(given), ...(given.at ?? []).map(([step]) => step + 2));
      return [edits.withNumber(given, cell, edits.numberAt(given, cell) ? 0 : takeNumber(next))];
    },
  },
  fence: {
    key: "f",
    hint: "Click or drag along the lines between cells. The path does not cross a fence.",
    press(given, spot) {
      const what = edits.hasFence(given, spot.side) ? "nothing" : "fence";
      /** @type {Drag} */
      const drag = (now, { side, isOnSide }) => (isOnSide && edits.isInner(now, side) ? edits.withSide(now, side, what) : now);
      return stroke(given, { ...spot, isOnSide: true }, drag);
    },
  },
  arrow: {
    key: "a",
    hint: "Click by a line between cells to make it one-way, and again to turn the arrow or take it away.",
    press: (given, { side }) => [edits.isInner(given, side) ? edits.nextArrow(given, side) : given],
  },
  erase: {
    key: "e",
    hint: "Click or drag over whatever should go.",
    press: (given, spot) =>
      stroke(given, spot, (now, { cell, side, isOnSide }) => {
        const hasSign = edits.hasFence(now, side) || edits.hasArrow(now, side);
        return isOnSide && hasSign ? edits.withSide(now, side, "nothing") : edits.erased(now, cell);
      }),
  },
};

export class Editor {
  svg = /** @type {SVGSVGElement} */ (/** @type {Element} */ (byId("board")));
  marker = shape("rect", { class: "cursor", width: 1, height: 1 });
  /** @type {Cell} */
  cursor = [0, 0];
  /** The digits typed on the cursor's cell so far, and the case before them. @type {{digits: string, before: Case} | undefined} */
  typed;
  /** @type {{drag: Drag, point: DOMPoint, hasChanged: boolean} | undefined} */
  held;
  drawn = "";

  /**
   * @param {() => Case} current
   * @param {(next: Case, continues: boolean) => boolean} change Says whether anything changed. What continues is undone with the edit before.
   */
  constructor(current, change) {
    this.current = current;
    this.change = change;
    this.svg.addEventListener("pointerdown", (event) => this.press(event));
    this.svg.addEventListener("pointermove", (event) => this.move(event));
    this.svg.addEventListener("lostpointercapture", () => (this.held = undefined));
    this.svg.addEventListener("keydown", (event) => this.type(event));
    byId("tools").addEventListener("change", () => this.showTool());
    this.showTool();
  }

  get tool() {
    return TOOLS[chosen("tool")];
  }

  showTool() {
    byId("hint").textContent = this.tool.hint;
    byId("number-field").hidden = ![TOOLS.order, TOOLS.number].includes(this.tool);
    input("number").value = "";
  }

  /** @param {string} group */
  show(group) {
    if (group === this.drawn) return;
    this.drawn = group;
    showBoard(this.svg, group);
    this.svg.append(this.marker);
    this.place(this.cursor);
  }

  /** Moves the cursor, as far as the board goes. @param {Cell} cell */
  place([row, col]) {
    const { board } = this.current();
    this.cursor = [Math.max(0, Math.min(row, board.length - 1)), Math.max(0, Math.min(col, board[0].length - 1))];
    this.marker.setAttribute("y", String(this.cursor[0]));
    this.marker.setAttribute("x", String(this.cursor[1]));
    const what = { X: "wall", S: "start", D: "target" }[board[this.cursor[0]][this.cursor[1]]] ?? "open";
    byId("cursor").textContent = `Row ${this.cursor[0]}, column ${this.cursor[1]}: ${what}`;
  }

  /** @param {PointerEvent} event */
  pointOf({ clientX, clientY }) {
    return new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM()?.inverse());
  }

  /** @param {number} x @param {number} y @returns {Spot | undefined} */
  spotAt(x, y) {
    /** @type {Cell} */
    const cell = [Math.floor(y), Math.floor(x)];
    const [down, right] = [(y % 1) - 0.5, (x % 1) - 0.5];
    const way = Math.abs(down) > Math.abs(right) ? (down > 0 ? "D" : "U") : right > 0 ? "R" : "L";
    const [along, across] = [down, right].map(Math.abs).sort((one, other) => one - other);
    return edits.symbolAt(this.current(), cell) ? { cell, side: [...cell, way], isOnSide: across > 0.25 && along < 0.2 } : undefined;
  }

  /** @param {PointerEvent} event */
  press(event) {
    const point = this.pointOf(event);
    const spot = this.spotAt(point.x, point.y);
    if (!spot || event.button !== 0 || !event.isPrimary) return;
    this.svg.setPointerCapture(event.pointerId);
    this.typed = undefined;
    this.place(spot.cell);
    const [next, drag] = this.tool.press(this.current(), spot);
    const hasChanged = this.change(next, false);
    this.held = drag && { drag, point, hasChanged };
  }

  /** @param {PointerEvent} event */
  move(event) {
    const { held } = this;
    if (!held || !event.isPrimary) return;
    const [from, to] = [held.point, this.pointOf(event)];
    // A quick hand passes several cells between two events.
    const stops = Math.floor(5 * Math.hypot(to.x - from.x, to.y - from.y));
    if (stops === 0) return;
    let next = this.current();
    for (let stop = 1; stop <= stops; stop++) {
      const spot = this.spotAt(from.x + ((to.x - from.x) * stop) / stops, from.y + ((to.y - from.y) * stop) / stops);
      if (spot) next = held.drag(next, spot);
    }
    held.point = to;
    held.hasChanged = this.change(next, held.hasChanged) || held.hasChanged;
  }

  /** @param {KeyboardEvent} event */
  type(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { cursor: cell, typed } = this;
    const { key } = event;
    const way = ARROW_KEYS[key];
    const named = Object.keys(TOOLS).find((name) => TOOLS[name].key === key.toLowerCase());
    /** @type {(tool: Tool, way?: Direction) => void} */
    const use = (tool, way = "R") => this.change(tool.press(this.current(), { cell, side: [...cell, way], isOnSide: false })[0], false);
    const isForSides = () => [TOOLS.fence, TOOLS.arrow].includes(this.tool);
    this.typed = undefined;
    if (way && event.shiftKey) {
      use(this.tool === TOOLS.arrow ? TOOLS.arrow : TOOLS.fence, way);
    } else if (way) {
      this.place([cell[0] + edits.WAYS[way][0], cell[1] + edits.WAYS[way][1]]);
    } else if (/^\d$/.test(key)) {
      // The 1 on the way to 12 must not take its number from another cell for good.
      const [digits, before] = [(typed?.digits ?? "") + key, typed?.before ?? this.current()];
      if (this.change(edits.withNumber(before, cell, Number(digits)), Boolean(typed))) this.typed = { digits, before };
    } else if (key === "Delete" || key === "Backspace") {
      use(TOOLS.erase);
    } else if (named) {
      choose("tool", named);
      this.showTool();
      if (!isForSides()) use(this.tool);
    } else if (key === " " || key === "Enter") {
      use(this.tool);
    } else {
      return;
    }
    this.svg.classList.add("typed");
    event.preventDefault();
  }
}
