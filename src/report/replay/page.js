"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const symbols = data.board.join("");
const rows = data.board.length;
const cols = data.board[0].length;
const start = symbols.indexOf("S");
const target = symbols.indexOf("D");

/** Below this many pixels a cell, numbers and hatching would be a blur. */
const LEGIBLE = 18;
/** The rows and columns shown when zoomed in. */
const WINDOW = 15;

const rowOf = (cell) => Math.floor(cell / cols);
const colOf = (cell) => cell % cols;
const nameOf = (cell) => `${rowOf(cell)},${colOf(cell)}`;
const isDark = (cell) => (rowOf(cell) + colOf(cell)) % 2 === 0;
const number = (value) => value.toLocaleString("en-US");
const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));
const color = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/** One search, at some event. Each event can be applied and undone, so a seek costs only its distance. */
class Replay {
  constructor(run) {
    const open = [];
    this.events = run.events.map((event) => {
      if (Array.isArray(event)) {
        const parent = open.at(-1);
        if (parent) parent.moves += 1;
        const [cell, flips] = event;
        open.push({ cell, flips, parent, depth: open.length, moves: 0, isCut: false });
        return { kind: "enter", node: open.at(-1) };
      }
      if (event === "back") return { kind: "back", node: open.pop() };
      if (event === "found") return { kind: "found", node: open.at(-1) };
      open.at(-1).isCut = true;
      return { kind: "cut", node: open.at(-1), technique: event };
    });
    this.applied = 0;
    this.tip = undefined;
    this.walked = 0;
    this.nodes = 0;
    this.cuts = new Map(Object.keys(data.sentences).map((technique) => [technique, 0]));
    this.ruledOut = new Uint8Array(symbols.length);
    this.used = new Int8Array(symbols.length);
  }

  get event() {
    return this.events[this.applied - 1];
  }

  get phase() {
    return (this.tip?.depth ?? 0) % data.strides.length;
  }

  seek(position) {
    while (this.applied < Math.min(position, this.events.length)) this.apply(this.events[this.applied++], 1);
    while (this.applied > position) this.apply(this.events[--this.applied], -1);
  }

  apply({ kind, node, technique }, sign) {
    if (kind === "cut") this.cuts.set(technique, this.cuts.get(technique) + sign);
    if (kind === "enter") this.nodes += sign;
    if (kind === "enter" || kind === "back") this.move(node, kind === "enter" ? sign : -sign);
  }

  move(node, sign) {
    this.tip = sign > 0 ? node : node.parent;
    for (const cell of node.flips) this.ruledOut[cell] ^= 1;
    if (!node.parent) return;
    const stride = data.strides[node.parent.depth % data.strides.length];
    const step = (node.cell - node.parent.cell) / stride;
    for (let taken = 1; taken <= stride; taken++) this.used[node.parent.cell + taken * step] += sign;
    this.walked += sign * stride;
  }

  isFree(cell) {
    return symbols[cell] !== "X" && !this.used[cell] && (cell !== start || data.revisit_start);
  }

  /** A heading and a sentence on the last event. */
  describe() {
    if (!this.event) return ["Ready.", this.events.length ? "Press Play, or step with the arrow keys." : ""];
    const { kind, node, technique } = this.event;
    const place = nameOf(node.cell);
    if (kind === "cut") return [`Cut at ${place} by ${technique}.`, data.sentences[technique]];
    if (kind === "found") return ["Found.", `The path reaches the target after ${counted(this.walked, "step")}.`];
    if (kind === "enter") return node.parent ? [`Enter ${place}.`, `This is move ${node.depth}.`] : [`Start at ${place}.`, ""];
    if (!node.parent) return ["No path.", "The search has left the start, with nothing more to try."];
    return [`Back from ${place}.`, this.whyBack(node)];
  }

  whyBack(node) {
    if (node.isCut) return "The cut spares every move from there.";
    if (node.cell === target) return "That is the target, but the path is too short.";
    if (node.moves > 0) return "Every move from there has failed.";
    const [last, next] = [node.depth - 1, node.depth].map((depth) => data.strides[depth % data.strides.length]);
    const isSpent = data.length !== null && this.walked + last + next > data.length;
    return isSpent ? "The length is used up." : "No move is possible from there.";
  }

  /** The numbers that the techniques weigh at the end of the path. */
  facts() {
    if (!this.tip) return [];
    const usable = { dark: 0, light: 0 };
    for (let cell = 0; cell < symbols.length; cell++) {
      if (this.isFree(cell) && !this.ruledOut[cell]) usable[isDark(cell) ? "dark" : "light"] += 1;
    }
    return [
      data.length === null ? `length ${number(this.walked)}` : `length left ${number(data.length - this.walked)}`,
      data.strides.length > 1 && `next stride ${data.strides[this.phase]}`,
      `distance ${data.distances[this.phase][this.tip.cell] ?? "none"}`,
      `usable ${number(usable.dark)} shaded + ${number(usable.light)} white`,
    ].filter(Boolean);
  }
}

/** Draws a replay on a canvas, in units of one cell. */
class Picture {
  constructor(canvas, replay) {
    this.canvas = canvas;
    this.pen = canvas.getContext("2d");
    this.replay = replay;
    this.corner = [0, 0];
  }

  draw() {
    const { canvas, pen } = this;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const view = this.view();
    const fit = Math.min((canvas.width - 4) / view.width, (canvas.height - 4) / view.height);
    if (fit <= 0) return;
    const scale = fit > 8 ? Math.floor(fit) : fit;
    this.pixel = devicePixelRatio / scale;
    this.isLegible = 1 / this.pixel >= LEGIBLE;
    pen.setTransform(scale, 0, 0, scale, 2 - view.left * scale, 2 - view.top * scale);
    pen.strokeStyle = color("wall");
    pen.lineWidth = 3 * this.pixel;
    pen.strokeRect(view.left, view.top, view.width, view.height);
    pen.beginPath();
    pen.rect(view.left, view.top, view.width, view.height);
    pen.clip();
    this.drawCells(view);
    this.drawPath();
    this.drawMarks();
  }

  /** The whole board, or a window that moves only when the end of the path nears its edge. */
  view() {
    const [height, width] = [rows, cols].map((side) => (byId("zoom").checked ? Math.min(side, WINDOW) : side));
    const cell = this.replay.tip?.cell ?? start;
    const follow = (from, at, shown, side) => clamp(clamp(from, at + 4 - shown, at - 3), 0, side - shown);
    this.corner = [follow(this.corner[0], rowOf(cell), height, rows), follow(this.corner[1], colOf(cell), width, cols)];
    return { top: this.corner[0], left: this.corner[1], height, width };
  }

  drawCells({ top, left, height, width }) {
    const { pen, replay } = this;
    const cellAt = (index) => (top + Math.floor(index / width)) * cols + left + (index % width);
    const isRuledOut = (cell) => replay.ruledOut[cell] && replay.isFree(cell);
    const channels = (name) => [...color(name).match(/\w\w/g).map((hex) => parseInt(hex, 16)), 255];
    const [wall, ruledOut, dark, light] = ["wall", "ruled-out", "dark", "light"].map(channels);
    const image = new ImageData(width, height);
    for (let index = 0; index < width * height; index++) {
      const cell = cellAt(index);
      const floor = this.isLegible && isDark(cell) ? dark : light;
      image.data.set(symbols[cell] === "X" ? wall : isRuledOut(cell) ? ruledOut : floor, 4 * index);
    }
    const tiles = Object.assign(document.createElement("canvas"), { width, height });
    tiles.getContext("2d").putImageData(image, 0, 0);
    pen.imageSmoothingEnabled = false;
    pen.drawImage(tiles, left, top);
    if (!this.isLegible) return;
    const quiet = color("quiet");
    for (let index = 0; index < width * height; index++) {
      const cell = cellAt(index);
      const [x, y] = [colOf(cell), rowOf(cell)];
      pen.strokeStyle = "#8888";
      pen.lineWidth = this.pixel;
      pen.strokeRect(x, y, 1, 1);
      if (isRuledOut(cell)) {
        this.line([[x, y + 1], [x + 1, y]], quiet, 0.04);
      } else if (byId("distances").checked && replay.isFree(cell)) {
        this.label(cell, String(data.distances[replay.phase][cell] ?? "–"), quiet);
      }
    }
  }

  drawPath() {
    const stops = [];
    for (let node = this.replay.tip; node; node = node.parent) stops.push(node.cell);
    const width = Math.max(0.26, 2 * this.pixel);
    this.line(stops.map(center), color("path"), width);
    const { kind, node } = this.replay.event ?? {};
    if (kind === "back" && node.parent) {
      this.line([node.cell, node.parent.cell].map(center), color("path"), width / 2, [0, width]);
    }
  }

  drawMarks() {
    const { tip, event } = this.replay;
    const radius = Math.max(0.38, 7 * this.pixel);
    if (tip) this.disc(tip.cell, color("path"), radius * 0.8);
    for (const [cell, name] of [[start, "start"], [target, "target"]]) {
      this.disc(cell, color(name), radius);
      if (this.isLegible) this.label(cell, symbols[cell], "white");
      else if (cell === target) this.disc(cell, "white", radius / 2);
    }
    if (event?.kind !== "cut") return;
    const [x, y] = center(tip.cell);
    const arm = radius * 0.45;
    this.disc(tip.cell, color("cut"), radius * 1.1);
    this.line([[x - arm, y - arm], [x + arm, y + arm]], "white", radius / 3);
    this.line([[x - arm, y + arm], [x + arm, y - arm]], "white", radius / 3);
  }

  line(points, stroke, width, dashes = []) {
    const { pen } = this;
    Object.assign(pen, { strokeStyle: stroke, lineWidth: width, lineCap: "round", lineJoin: "round" });
    pen.setLineDash(dashes);
    pen.beginPath();
    for (const [x, y] of points) pen.lineTo(x, y);
    pen.stroke();
  }

  disc(cell, fill, radius) {
    this.pen.fillStyle = fill;
    this.pen.beginPath();
    this.pen.arc(...center(cell), radius, 0, 2 * Math.PI);
    this.pen.fill();
  }

  /** Text is set in pixels, as browsers round small font sizes before they scale them. */
  label(cell, text, fill) {
    const { pen, pixel } = this;
    const font = `600 ${Math.min(0.46, 1.25 / text.length) / pixel}px system-ui, sans-serif`;
    pen.save();
    pen.translate(...center(cell));
    pen.scale(pixel, pixel);
    Object.assign(pen, { font, fillStyle: fill, textAlign: "center", textBaseline: "middle" });
    pen.fillText(text, 0, 0.03 / pixel);
    pen.restore();
  }
}

function center(cell) {
  return [colOf(cell) + 0.5, rowOf(cell) + 0.5];
}

function ending({ is_capped, events, verdict, reason, nodes }) {
  const cap = is_capped ? `Only the first ${counted(events.length, "event")} are here. ` : "";
  if (verdict === "unknown") return `${cap}The search is undecided after ${counted(nodes, "node")} (${reason}).`;
  if (nodes === 0) return `No search is needed: the ${reason === "cells" ? "length" : "pattern"} does not fit.`;
  return `${cap}The whole search takes ${counted(nodes, "node")}, and the answer is ${verdict}.`;
}

/** Adds a run's section to the page. Returns its replay, and the function that shows it at an event. */
function addPanel(run) {
  const section = byId("run").content.firstElementChild.cloneNode(true);
  document.querySelector("main").append(section);
  const part = (selector) => section.querySelector(selector);
  const replay = new Replay(run);
  const picture = new Picture(part("canvas"), replay);
  part("h2").textContent = run.config;
  part(".ending").textContent = ending(run);
  part(".ending").classList.toggle("capped", run.is_capped);
  const show = (position) => {
    replay.seek(position);
    const cuts = [...replay.cuts].filter(([, count]) => count > 0);
    [part(".event b").textContent, part(".event span").textContent] = replay.describe();
    part(".event").className = `event ${replay.event?.kind ?? ""}`;
    part(".facts").textContent = replay.facts().join(" · ");
    part(".nodes").textContent = number(replay.nodes);
    part(".cuts").textContent = number(cuts.reduce((sum, [, count]) => sum + count, 0));
    part(".hits").textContent = number(replay.cuts.get("memo"));
    part(".by-technique").textContent = cuts.map(([name, count]) => `${name}\u00a0${number(count)}`).join(" · ");
    picture.draw();
  };
  return { replay, show };
}

const panels = data.runs.map(addPanel);
const last = Math.max(...data.runs.map((run) => run.events.length));
let position = 0;
let player = null;

function show(wanted = position) {
  position = clamp(wanted, 0, last);
  byId("slider").value = position;
  byId("position").textContent = `${number(position)} / ${number(last)}`;
  for (const panel of panels) panel.show(position);
}

function pause() {
  cancelAnimationFrame(player);
  player = null;
  byId("play").textContent = "Play";
}

function play() {
  let exact = position === last ? 0 : position;
  let before = null;
  const advance = (now) => {
    exact += (Math.min(now - (before ?? now), 250) / 1000) * byId("speed").value;
    before = now;
    if (Math.floor(exact) !== position) show(Math.floor(exact));
    if (position === last) pause();
    else player = requestAnimationFrame(advance);
  };
  player = requestAnimationFrame(advance);
  byId("play").textContent = "Pause";
}

function goTo(wanted) {
  pause();
  show(wanted);
}

function nextCut() {
  const isLaterCut = (event, index) => index >= position && event.kind === "cut";
  return Math.min(...panels.map(({ replay }) => replay.events.findIndex(isLaterCut) + 1 || last));
}

function changeSpeed(by) {
  const speed = byId("speed");
  speed.selectedIndex = clamp(speed.selectedIndex + by, 0, speed.length - 1);
}

const buttons = {
  first: () => goTo(0),
  back: () => goTo(position - 1),
  play: () => (player === null ? play() : pause()),
  step: () => goTo(position + 1),
  "next-cut": () => goTo(nextCut()),
  last: () => goTo(last),
};
const keys = {
  Home: buttons.first,
  ArrowLeft: buttons.back,
  " ": buttons.play,
  ArrowRight: buttons.step,
  c: buttons["next-cut"],
  End: buttons.last,
  PageUp: () => goTo(position - Math.ceil(last / 20)),
  PageDown: () => goTo(position + Math.ceil(last / 20)),
  "+": () => changeSpeed(1),
  "=": () => changeSpeed(1),
  "-": () => changeSpeed(-1),
  d: () => byId("distances").click(),
  z: () => byId("zoom").click(),
};

for (const [id, action] of Object.entries(buttons)) byId(id).addEventListener("click", action);
addEventListener("keydown", (event) => {
  const action = keys[event.key] ?? keys[event.key.toLowerCase()];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
// Some browsers would also press the button that has the focus.
addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
byId("slider").max = last;
byId("slider").addEventListener("input", (event) => goTo(Number(event.target.value)));
byId("zoom").closest("li").hidden = Math.max(rows, cols) <= WINDOW;
for (const id of ["distances", "zoom"]) byId(id).addEventListener("change", () => show());
addEventListener("resize", () => show());
show();
