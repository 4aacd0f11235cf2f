/**
 * What one search is given. Free ends and loops take one after another.
 * @typedef {object} Stage
 * @property {number} start
 * @property {number} target
 * @property {number | null} loop_through
 * @property {number[]} closed
 * @property {number | null} length
 * @property {boolean} revisit_start
 * @property {(number | null)[][]} distances For each phase and cell.
 */

/**
 * The searches under one configuration, as mod.rs records them. An event enters a cell and flips the cells
 * that are ruled out, or is "back", "found", "pause", or the name of the technique that cuts.
 * @typedef {object} Run
 * @property {string} config
 * @property {Stage[]} stages
 * @property {([number, number[]] | string)[]} events
 * @property {boolean} is_capped
 * @property {string} verdict
 * @property {string} reason
 * @property {number} nodes
 */

/**
 * @typedef {object} Data
 * @property {string} title
 * @property {string[]} board
 * @property {number[]} strides
 * @property {[number, number][]} fences
 * @property {[number, number][]} one_way
 * @property {Record<string, string>} labels For each cell that the path must meet.
 * @property {Record<string, string>} sentences For each technique.
 * @property {Run[]} runs
 */

/**
 * @typedef {{cell: number, flips: number[], parent?: SearchNode, stage: Stage, depth: number, moves: number, isCut: boolean}} SearchNode
 * @typedef {{kind: "enter" | "back" | "found" | "pause" | "cut", node: SearchNode, technique: string}} SearchEvent
 * @typedef {{top: number, left: number, height: number, width: number}} View
 * @typedef {[number, number]} Point
 */

/** Below this many pixels a cell, numbers and hatching would be a blur. */
const LEGIBLE = 18;
/** The rows and columns shown when zoomed in. */
const WINDOW = 15;

const FRAME = `<div class="frame">
  <header>
    <h1></h1>
    <ul class="legend">
      <li><i class="path"></i>path</li>
      <li><i class="usable"></i>usable</li>
      <li><i class="ruled-out"></i>ruled out</li>
      <li><i class="wall"></i>wall</li>
      <li class="clues"><i class="clue"></i>to be met: #in order, @at a step</li>
      <li><label title="D"><input type="checkbox" name="distances" checked> distance to the target</label></li>
      <li class="zoom"><label title="Z"><input type="checkbox" name="zoom"> zoom in</label></li>
    </ul>
  </header>
  <div class="runs"></div>
  <footer>
    <button type="button" name="first" title="Home">Start</button>
    <button type="button" name="back" title="Left arrow">Back</button>
    <button type="button" name="play" title="Space">Play</button>
    <button type="button" name="step" title="Right arrow">Step</button>
    <button type="button" name="cut" title="C">Next cut</button>
    <button type="button" name="last" title="End">End</button>
    <input type="range" min="0" value="0" aria-label="Event">
    <output aria-live="off"></output>
    <select aria-label="Speed" title="+ and −">
      <option value="1">1 event/s</option>
      <option value="4" selected>4 events/s</option>
      <option value="20">20 events/s</option>
      <option value="200">200 events/s</option>
      <option value="2000">2,000 events/s</option>
    </select>
    <p class="keys">Space plays, or works the focused control · ← → step · Page Up, Page Down, Home, End jump ·
      C next cut · + − speed · D distances · Z zoom</p>
  </footer>
</div>`;

const PANEL = `<div class="run">
  <h2></h2>
  <canvas role="img" aria-label="The board, with the path so far"></canvas>
  <div class="words">
    <p class="event" aria-live="polite"><b></b> <span></span></p>
    <dl class="counts">
      <div><dt>nodes</dt><dd class="nodes"></dd></div>
      <div><dt>cuts</dt><dd class="cuts"></dd></div>
      <div><dt>memo hits</dt><dd class="hits"></dd></div>
    </dl>
    <p class="facts"></p>
    <p class="by-technique"></p>
    <p class="ending"></p>
  </div>
</div>`;

/** @type {(value: number) => string} */
const number = (value) => value.toLocaleString("en-US");
/** @type {(value: number, noun: string) => string} */
const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

/** @type {<T>(value: T | null | undefined) => T} */
const present = (value) => {
  if (value === null || value === undefined) throw new Error("a part of the replay is missing");
  return value;
};

/** A board, whose cells are numbered in reading order. */
class Grid {
  /** @param {string[]} board */
  constructor(board) {
    this.symbols = board.join("");
    this.rows = board.length;
    this.cols = board[0].length;
  }

  /** @type {(cell: number) => [row: number, col: number]} */
  place = (cell) => [Math.floor(cell / this.cols), cell % this.cols];
  /** @type {(cell: number) => Point} */
  center = (cell) => [(cell % this.cols) + 0.5, Math.floor(cell / this.cols) + 0.5];
  /** @type {(cell: number) => boolean} */
  isDark = (cell) => (Math.floor(cell / this.cols) + (cell % this.cols)) % 2 === 0;
}

/** One run, at some event. Each event can be applied and undone, so a seek costs only its distance. */
class Search {
  /** @param {Data} data @param {Run} run */
  constructor(data, run) {
    /** @type {SearchNode[]} */
    const open = [];
    const stages = run.stages.values();
    /** @type {SearchEvent[]} */
    this.events = run.events.map((event) => {
      if (Array.isArray(event)) {
        const parent = open.at(-1);
        if (parent) parent.moves += 1;
        const stage = present(parent?.stage ?? stages.next().value);
        open.push({ cell: event[0], flips: event[1], parent, stage, depth: open.length, moves: 0, isCut: false });
        return { kind: "enter", node: present(open.at(-1)), technique: "" };
      }
      const node = present(event === "back" ? open.pop() : open.at(-1));
      if (event === "pause") open.length = 0;
      if (event === "back" || event === "found" || event === "pause") return { kind: event, node, technique: "" };
      node.isCut = true;
      return { kind: "cut", node, technique: event };
    });
    this.data = data;
    this.grid = new Grid(data.board);
    const [start, target] = ["S", "D"].map((mark) => this.grid.symbols.indexOf(mark));
    /** @type {Stage} */
    this.firstStage = run.stages[0] ?? { start, target, loop_through: null, closed: [], length: null, revisit_start: false, distances: [] };
    this.isOneOfSeveral = start < 0 || target < 0 || run.stages.length > 1;
    this.hasClues = data.one_way.length + Object.keys(data.labels).length > 0;
    this.applied = 0;
    /** @type {SearchNode | undefined} */
    this.tip = undefined;
    this.walked = 0;
    this.nodes = 0;
    this.cuts = Object.fromEntries(Object.keys(data.sentences).map((technique) => [technique, 0]));
    this.ruledOut = new Uint8Array(this.grid.symbols.length);
    this.used = new Int8Array(this.grid.symbols.length);
  }

  /** @returns {SearchEvent | undefined} */
  get event() {
    return this.events[this.applied - 1];
  }

  get stage() {
    return this.event?.node.stage ?? this.firstStage;
  }

  get distances() {
    return this.stage.distances[(this.tip?.depth ?? 0) % this.data.strides.length] ?? [];
  }

  /** @param {number} depth */
  strideAt(depth) {
    return this.data.strides[depth % this.data.strides.length];
  }

  /** @param {number} position */
  seek(position) {
    while (this.applied < Math.min(position, this.events.length)) this.apply(this.events[this.applied++], 1);
    while (this.applied > position) this.apply(this.events[--this.applied], -1);
  }

  /** @param {SearchEvent} event @param {number} sign */
  apply({ kind, node, technique }, sign) {
    if (kind === "cut") this.cuts[technique] += sign;
    if (kind === "enter") this.nodes += sign;
    if (kind === "enter" || kind === "back") this.move(node, kind === "enter" ? sign : -sign);
    if (kind !== "pause") return;
    for (let left = /** @type {SearchNode | undefined} */ (node); left; left = left.parent) this.move(left, -sign);
    this.tip = sign > 0 ? undefined : node;
  }

  /** @param {SearchNode} node @param {number} sign */
  move(node, sign) {
    this.tip = sign > 0 ? node : node.parent;
    for (const cell of node.flips) this.ruledOut[cell] ^= 1;
    if (!node.parent) {
      for (const cell of node.stage.closed) this.ruledOut[cell] ^= 1;
      return;
    }
    const stride = this.strideAt(node.parent.depth);
    const step = (node.cell - node.parent.cell) / stride;
    for (let taken = 1; taken <= stride; taken++) this.used[node.parent.cell + taken * step] += sign;
    this.walked += sign * stride;
  }

  /** @param {number} cell */
  isFree(cell) {
    const { start, revisit_start, loop_through } = this.stage;
    return this.grid.symbols[cell] !== "X" && !this.used[cell] && cell !== loop_through && (cell !== start || revisit_start);
  }

  /** A heading and a sentence on the last event. */
  describe() {
    if (!this.event) return ["Ready.", this.events.length ? "Press Play or Step." : ""];
    const { kind, node, technique } = this.event;
    const place = this.grid.place(node.cell).join(",");
    if (kind === "cut") return [`Cut at ${place} by ${technique}.`, this.data.sentences[technique]];
    if (kind === "pause") return ["Set aside.", "Other ends get a turn, and this search begins again later."];
    if (kind === "found" && node.stage.loop_through !== null) return ["Found.", `Two more steps close a loop of ${this.walked + 2}.`];
    if (kind === "found") return ["Found.", `The path reaches the target after ${counted(this.walked, "step")}.`];
    const toward = this.isOneOfSeveral ? `This search is for a path to ${this.grid.place(node.stage.target).join(",")}.` : "";
    if (kind === "enter") return node.parent ? [`Enter ${place}.`, `This is move ${node.depth}.`] : [`Start at ${place}.`, toward];
    if (!node.parent) return [this.isOneOfSeveral ? "No path between these ends." : "No path.", "The search has left the start, with nothing more to try."];
    return [`Back from ${place}.`, this.whyBack(node)];
  }

  /** @param {SearchNode} node */
  whyBack(node) {
    if (node.isCut) return "The cut spares every move from there.";
    if (node.cell === node.stage.target) return `That is the target, but the path is too short${this.hasClues ? " or breaks a clue" : ""}.`;
    if (node.moves > 0) return "Every move from there has failed.";
    const stuck = this.hasClues ? "No way on from there keeps to the clues." : "No move is possible from there.";
    const reach = this.walked + this.strideAt(node.depth - 1) + this.strideAt(node.depth);
    return reach > (node.stage.length ?? Infinity) ? "The length is used up." : stuck;
  }

  /** The numbers that the techniques weigh at the end of the path. */
  facts() {
    if (!this.tip) return [];
    const [{ length }, { strides }] = [this.stage, this.data];
    const usable = { dark: 0, light: 0 };
    for (let cell = 0; cell < this.used.length; cell++) {
      if (this.isFree(cell) && !this.ruledOut[cell]) usable[this.grid.isDark(cell) ? "dark" : "light"] += 1;
    }
    return [
      length === null ? `length ${number(this.walked)}` : `length left ${number(length - this.walked)}`,
      strides.length > 1 && `next stride ${this.strideAt(this.tip.depth)}`,
      `distance ${this.distances[this.tip.cell] ?? "none"}`,
      `usable cells ${number(usable.dark)} shaded + ${number(usable.light)} white`,
    ].filter(Boolean);
  }
}

/** Draws a search on a canvas, in units of one cell. */
class Picture {
  /** The cells in one CSS pixel. */
  pixel = 1;
  corner = [0, 0];

  /** @param {HTMLCanvasElement} canvas @param {Search} search */
  constructor(canvas, search) {
    this.canvas = canvas;
    this.pen = present(canvas.getContext("2d"));
    this.search = search;
    this.grid = search.grid;
  }

  get isLegible() {
    return 1 / this.pixel >= LEGIBLE;
  }

  /** @param {string} name */
  color(name) {
    return getComputedStyle(this.canvas).getPropertyValue(`--${name}`).trim();
  }

  /** @param {boolean} isZoomed @param {boolean} hasDistances */
  draw(isZoomed, hasDistances) {
    const { canvas, pen } = this;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const view = this.view(isZoomed);
    const font = 0.8 * parseFloat(getComputedStyle(canvas).fontSize);
    const margins = [0.65 * String(this.grid.rows - 1).length + 0.5, 1.4];
    const [left, top] = margins.map((ems) => Math.round(ems * font * devicePixelRatio));
    const fit = Math.min((canvas.width - left - 4) / view.width, (canvas.height - top - 4) / view.height);
    if (!(fit > 0)) return;
    const scale = fit > 8 ? Math.floor(fit) : fit;
    this.pixel = devicePixelRatio / scale;
    pen.setTransform(scale, 0, 0, scale, left - view.left * scale, top - view.top * scale);
    this.drawNumbers(view, font * this.pixel);
    pen.strokeStyle = this.color("wall");
    pen.lineWidth = 3 * this.pixel;
    pen.strokeRect(view.left, view.top, view.width, view.height);
    pen.beginPath();
    pen.rect(view.left, view.top, view.width, view.height);
    pen.clip();
    this.drawCells(view, hasDistances);
    this.drawPath();
    this.drawMarks();
    this.drawClues();
  }

  /**
   * The whole board, or a window that moves only when the end of the path nears its edge.
   * @param {boolean} isZoomed
   * @returns {View}
   */
  view(isZoomed) {
    const sides = [this.grid.rows, this.grid.cols];
    const shown = sides.map((side) => (isZoomed ? Math.min(side, WINDOW) : side));
    this.corner = this.grid
      .place(this.search.tip?.cell ?? Math.max(this.search.stage.start, 0))
      .map((at, axis) => clamp(clamp(this.corner[axis], at + 4 - shown[axis], at - 3), 0, sides[axis] - shown[axis]));
    return { top: this.corner[0], left: this.corner[1], height: shown[0], width: shown[1] };
  }

  /**
   * Numbers the rows and the columns: all of them, or as many round ones as fit.
   * @param {View} view @param {number} font
   */
  drawNumbers({ top, left, height, width }, font) {
    const quiet = this.color("quiet");
    /** @type {(first: number, count: number, room: number) => number[]} */
    const fitting = (first, count, room) => {
      const every = [1, 2, 5, 10, 20, 50, 100, 200, 500].find((step) => step >= room) ?? 1000;
      return Array.from({ length: count }, (_, index) => first + index).filter((index) => index % every === 0);
    };
    for (const row of fitting(top, height, 1.1 * font)) {
      this.label([left - 0.4 * font, row + 0.5], String(row), quiet, font, "right");
    }
    for (const col of fitting(left, width, (0.65 * String(left + width - 1).length + 0.3) * font)) {
      this.label([col + 0.5, top - 0.7 * font], String(col), quiet, font);
    }
  }

  /** @param {View} view @param {boolean} hasDistances */
  drawCells({ top, left, height, width }, hasDistances) {
    const { pen, search, grid } = this;
    /** @type {(index: number) => number} */
    const cellAt = (index) => (top + Math.floor(index / width)) * grid.cols + left + (index % width);
    /** @type {(cell: number) => boolean} */
    const isRuledOut = (cell) => search.ruledOut[cell] === 1 && search.isFree(cell);
    const [wall, ruledOut, dark, light] = ["wall", "ruled-out", "dark", "light"].map((name) =>
      present(`${this.color(name)}ff`.match(/\w\w/g)).map((hex) => parseInt(hex, 16)),
    );
    const image = new ImageData(width, height);
    for (let index = 0; index < width * height; index++) {
      const cell = cellAt(index);
      const floor = this.isLegible && grid.isDark(cell) ? dark : light;
      image.data.set(grid.symbols[cell] === "X" ? wall : isRuledOut(cell) ? ruledOut : floor, 4 * index);
    }
    const tiles = Object.assign(document.createElement("canvas"), { width, height });
    present(tiles.getContext("2d")).putImageData(image, 0, 0);
    pen.imageSmoothingEnabled = false;
    pen.drawImage(tiles, left, top);
    if (!this.isLegible) return;
    const quiet = this.color("quiet");
    for (let index = 0; index < width * height; index++) {
      const cell = cellAt(index);
      const [y, x] = grid.place(cell);
      pen.strokeStyle = "#8888";
      pen.lineWidth = this.pixel;
      pen.strokeRect(x, y, 1, 1);
      if (isRuledOut(cell)) {
        this.line([[x, y + 1], [x + 1, y]], quiet, 0.04);
      } else if (hasDistances && search.isFree(cell) && search.distances.length) {
        const text = String(search.distances[cell] ?? "–");
        this.label(grid.center(cell), text, quiet, Math.min(0.46, 1.25 / text.length));
      }
    }
  }

  drawPath() {
    const { tip, event, stage } = this.search;
    const stops = [];
    for (let node = tip; node; node = node.parent) stops.push(node.cell);
    if (tip && stage.loop_through !== null) stops.push(stage.loop_through);
    if (event?.kind === "found" && stage.loop_through !== null) stops.unshift(stage.loop_through);
    const width = Math.max(0.26, 2 * this.pixel);
    this.line(stops.map(this.grid.center), this.color("path"), width);
    if (event?.kind === "back" && tip) {
      this.line([event.node.cell, tip.cell].map(this.grid.center), this.color("path"), width / 2, [0, width]);
    }
  }

  drawClues() {
    const { fences, one_way, labels } = this.search.data;
    /** @type {(cells: [number, number], ahead: number, aside: number) => Point} */
    const near = (cells, ahead, aside) => {
      const [[x, y], [toX, toY]] = cells.map(this.grid.center);
      return [x + (toX - x) * ahead + (toY - y) * aside, y + (toY - y) * ahead + (toX - x) * aside];
    };
    for (const side of fences) this.line([near(side, 0.5, -0.5), near(side, 0.5, 0.5)], this.color("wall"), 0.12);
    for (const side of one_way) {
      this.line([near(side, 0.42, -0.2), near(side, 0.58, 0), near(side, 0.42, 0.2)], this.color("wall"), 0.07);
    }
    for (const [cell, text] of Object.entries(labels)) {
      const [row, col] = this.grid.place(Number(cell));
      this.pen.fillStyle = this.color("clue");
      this.pen.fillRect(col, row, 0.56, 0.3);
      if (this.isLegible) this.label([col + 0.28, row + 0.15], text, "white", Math.min(0.26, 0.75 / text.length));
    }
  }

  drawMarks() {
    const { tip, event, grid, stage } = this.search;
    const radius = Math.max(0.38, 7 * this.pixel);
    if (tip) this.disc(tip.cell, this.color("path"), radius * 0.8);
    for (const [end, cell] of Object.entries({ start: stage.loop_through ?? stage.start, target: stage.target })) {
      if (cell < 0) continue;
      this.disc(cell, this.color(end), radius);
      if (this.isLegible) this.label(grid.center(cell), end === "start" ? "S" : "D", "white", 0.46);
      else if (end === "target") this.disc(cell, "white", radius / 2);
    }
    if (event?.kind !== "cut") return;
    const [x, y] = grid.center(event.node.cell);
    const arm = radius * 0.45;
    this.disc(event.node.cell, this.color("cut"), radius * 1.1);
    this.line([[x - arm, y - arm], [x + arm, y + arm]], "white", radius / 3);
    this.line([[x - arm, y + arm], [x + arm, y - arm]], "white", radius / 3);
  }

  /** @param {Point[]} points @param {string} stroke @param {number} width @param {number[]} dashes */
  line(points, stroke, width, dashes = []) {
    const { pen } = this;
    Object.assign(pen, { strokeStyle: stroke, lineWidth: width, lineCap: "round", lineJoin: "round" });
    pen.setLineDash(dashes);
    pen.beginPath();
    for (const [x, y] of points) pen.lineTo(x, y);
    pen.stroke();
  }

  /** @param {number} cell @param {string} fill @param {number} radius */
  disc(cell, fill, radius) {
    this.pen.fillStyle = fill;
    this.pen.beginPath();
    this.pen.arc(...this.grid.center(cell), radius, 0, 2 * Math.PI);
    this.pen.fill();
  }

  /**
   * Text is set in pixels, as browsers round small font sizes before they scale them.
   * @param {Point} point @param {string} text @param {string} fill @param {number} size @param {CanvasTextAlign} textAlign
   */
  label(point, text, fill, size, textAlign = "center") {
    const { pen, pixel } = this;
    pen.save();
    pen.translate(...point);
    pen.scale(pixel, pixel);
    Object.assign(pen, { font: `600 ${size / pixel}px system-ui, sans-serif`, fillStyle: fill, textAlign, textBaseline: "middle" });
    pen.fillText(text, 0, (0.065 * size) / pixel);
    pen.restore();
  }
}

/** @param {Run} run */
function ending({ is_capped, events, verdict, reason, nodes }) {
  const cap = is_capped ? `Only the first ${counted(events.length, "event")} are here. ` : "";
  if (verdict === "unknown") return `${cap}The search is undecided after ${counted(nodes, "node")} (${reason}).`;
  const misfit = { cells: "the length does not fit", pattern: "the pattern does not fit" }[reason];
  if (nodes === 0) return `No search is needed: ${misfit ?? `the answer is no (${reason})`}.`;
  return `${cap}The whole search takes ${counted(nodes, "node")}, and the answer is ${verdict}.`;
}

/**
 * The section of one run, with its search and the function that shows it at an event.
 * @param {Data} data @param {Run} run
 */
function makePanel(data, run) {
  const section = Object.assign(document.createElement("section"), { innerHTML: PANEL });
  /** @type {(selector: string) => Element} */
  const part = (selector) => present(section.querySelector(selector));
  const search = new Search(data, run);
  const picture = new Picture(present(section.querySelector("canvas")), search);
  part("h2").textContent = run.config;
  part(".ending").textContent = ending(run);
  part(".ending").classList.toggle("capped", run.is_capped);
  /** @type {(position: number, isZoomed: boolean, hasDistances: boolean) => void} */
  const show = (position, isZoomed, hasDistances) => {
    search.seek(position);
    const cuts = Object.entries(search.cuts).filter(([, count]) => count > 0);
    [part(".event b").textContent, part(".event span").textContent] = search.describe();
    part(".event").className = `event ${search.event?.kind ?? ""}`;
    part(".facts").textContent = search.facts().join(" · ");
    part(".nodes").textContent = number(search.nodes);
    part(".cuts").textContent = number(cuts.reduce((sum, [, count]) => sum + count, 0));
    part(".hits").textContent = number(search.cuts.memo);
    part(".by-technique").textContent = cuts.map(([name, count]) => `${counted(count, "cut")} by ${name}`).join(" · ");
    picture.draw(isZoomed, hasDistances);
  };
  return { section, search, show };
}

/**
 * Fills `host`, which needs a height of its own, with a replay of `data`, styled by replay.css. Its
 * keys work while the focus is inside it. To end it, remove it or mount another in its place.
 * @param {Element} host @param {Data} data
 * @returns {HTMLElement} The replay.
 */
export function mountReplay(host, data) {
  const root = Object.assign(document.createElement("div"), { className: "replay", tabIndex: -1, innerHTML: FRAME });
  /** @type {(selector: string) => HTMLElement} */
  const part = (selector) => present(root.querySelector(selector));
  const [distances, zoom, slider] = root.querySelectorAll("input");
  const speed = present(root.querySelector("select"));
  const panels = data.runs.map((run) => makePanel(data, run));
  const last = Math.max(...data.runs.map((run) => run.events.length));
  /** @type {(position: number) => string} */
  const whereText = (position) => `event ${number(position)} of ${number(last)}`;
  let position = 0;
  /** @type {number | null} */
  let player = null;

  function show(wanted = position) {
    position = clamp(wanted, 0, last);
    slider.valueAsNumber = position;
    part("output").textContent = whereText(position);
    for (const panel of panels) panel.show(position, zoom.checked, distances.checked);
  }

  function pause() {
    if (player !== null) cancelAnimationFrame(player);
    player = null;
    part("[name=play]").textContent = "Play";
  }

  function play() {
    let exact = position === last ? 0 : position;
    let before = Infinity;
    /** @param {number} now */
    const advance = (now) => {
      exact += (clamp(now - before, 0, 250) / 1000) * Number(speed.value);
      before = now;
      if (Math.floor(exact) !== position) show(Math.floor(exact));
      if (position === last || !root.isConnected) pause();
      else player = requestAnimationFrame(advance);
    };
    player = requestAnimationFrame(advance);
    part("[name=play]").textContent = "Pause";
  }

  /** @param {number} wanted */
  function goTo(wanted) {
    pause();
    show(wanted);
  }

  /** @type {(event: SearchEvent, index: number) => boolean} */
  const isLaterCut = (event, index) => index >= position && event.kind === "cut";
  /** @type {(by: number) => void} */
  const changeSpeed = (by) => (speed.selectedIndex = clamp(speed.selectedIndex + by, 0, speed.length - 1));
  const buttons = {
    first: () => goTo(0),
    back: () => goTo(position - 1),
    play: () => (player === null ? play() : pause()),
    step: () => goTo(position + 1),
    cut: () => goTo(Math.min(...panels.map(({ search }) => search.events.findIndex(isLaterCut) + 1 || last))),
    last: () => goTo(last),
  };
  /** @type {Record<string, (() => void) | undefined>} */
  const keys = {
    home: buttons.first,
    arrowleft: buttons.back,
    " ": buttons.play,
    arrowright: buttons.step,
    c: buttons.cut,
    end: buttons.last,
    pageup: () => goTo(position - Math.ceil(last / 20)),
    pagedown: () => goTo(position + Math.ceil(last / 20)),
    "+": () => changeSpeed(1),
    "=": () => changeSpeed(1),
    "-": () => changeSpeed(-1),
    d: () => distances.click(),
    z: () => zoom.click(),
  };

  for (const [name, action] of Object.entries(buttons)) part(`[name=${name}]`).addEventListener("click", action);
  root.addEventListener("keydown", (event) => {
    const action = keys[event.key.toLowerCase()];
    const isForControl = event.key === " " && root.querySelector(":is(button, select, [type=checkbox]):focus");
    if (!action || isForControl || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
  slider.max = String(last);
  slider.addEventListener("input", () => goTo(slider.valueAsNumber));
  for (const box of [distances, zoom]) box.addEventListener("change", () => show());
  part("h1").textContent = data.title;
  part("output").style.setProperty("--longest", String(whereText(last).length));
  part(".clues").hidden = Object.keys(data.labels).length === 0;
  part(".zoom").hidden = Math.max(data.board.length, data.board[0].length) <= WINDOW;
  part(".runs").append(...panels.map(({ section }) => section));
  host.replaceChildren(root);
  new ResizeObserver(() => show()).observe(root);
  show();
  return root;
}
