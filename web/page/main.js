// Holds the state, starts the work that it calls for, and shows both.

import { mountReplay } from "../../src/draw/replay/replay.js";
import { showArgument, showChart, showPath, showSolutions, showTotal } from "./answers.js";
import { byId, capitalized, choose, chosen, counted, element, input, number, tell } from "./dom.js";
import { Editor } from "./editor.js";
import { cleared, resized } from "./edits.js";
import { EXAMPLES } from "./examples.js";
import { Job } from "./job.js";
import { setUpKeeping } from "./keep.js";
import { draw, load, tidied } from "./library.js";
import { setUpOpening } from "./open.js";
import { FIRST_VIEW, fromFragment, hasMark, question, sheetOf, toFragment } from "./state.js";
import { configPicker } from "./watch.js";

/** @import { Case, Picture } from "./library.js" */
/** @import { Sheet, State, View } from "./state.js" */

const SWITCHES = /** @type {const} */ (["anyStart", "anyTarget", "loop", "revisit"]);
const MAKER_FIELDS = /** @type {const} */ (["rows", "cols", "fences"]);

/** @type {State} */
let state;
/** @type {Picture} The board with no answer on it. */
let plain;
/** @type {Sheet[]} */
const past = [];
/** @type {Sheet[]} */
const future = [];
/** @type {((config: string) => void)[]} */
let showConfigs;

const editor = new Editor(() => state.sheet.case, (next, continues) => editCase(next, continues));
const find = new Job("find", "Solving", showResults);
const count = new Job("count", "Counting", showResults);
const solutions = new Job("solutions", "Looking for a second solution", showResults);
const record = new Job("record", "Recording", () => {
  if (record.value) mountReplay(byId("replay"), record.value);
  else byId("replay").replaceChildren(element("p", {}, capitalized(record.error)));
});
const make = new Job("make", "Making a puzzle", () => {
  if (make.value) setSheet(sheetOf(make.value), { showsSolution: false });
  else if (make.error) tell(make.error, true);
});

/** Shows `next`, unless the library refuses its question. @param {State} next */
function enter(next, updatesLink = true) {
  try {
    plain = draw(question(next.sheet));
  } catch (refusal) {
    tell(refusal, true);
    showControls();
    return false;
  }
  const [before, after] = [state ?? next, next].map(({ sheet }) => `${sheet.case.board.length}×${sheet.case.board[0].length}`);
  state = next;
  tell();
  if (updatesLink) saveLink();
  showControls();
  startWork(before !== after);
  return true;
}

/** Browsers allow only a few changes of the address a second, so a stroke saves it at its end. */
function saveLink() {
  if (!editor.held) history.replaceState(null, "", toFragment(state));
}

/** @type {(view: Partial<View>) => boolean} */
const setView = (view) => enter({ ...state, view: { ...state.view, skipped: 0, ...view } });

/** An edit that can be undone. @param {Sheet} sheet @param {Partial<View>} view */
function setSheet(sheet, view = {}, continues = false) {
  const before = state.sheet;
  if (!enter({ sheet, view: { ...state.view, skipped: 0, ...view } })) return false;
  if (!continues) past.push(before);
  future.length = 0;
  showHistory();
  return true;
}

/** @type {(given: Case) => string} Empty lists say nothing. */
const gist = (given) => JSON.stringify(given, (_, value) => (value?.length === 0 ? undefined : value));

/** Tags go, as they speak of the case as it was. An end that is placed is no longer free. @param {Case} next */
function editCase(next, continues = false) {
  const { sheet } = state;
  if (gist(next) === gist(sheet.case)) {
    showControls();
    return false;
  }
  /** @type {(mark: string) => boolean} */
  const stays = (mark) => next.board.every((row, index) => row.indexOf(mark) === (sheet.case.board[index] ?? "").indexOf(mark));
  const ends = { anyStart: sheet.anyStart && stays("S"), anyTarget: sheet.anyTarget && stays("D") };
  const isTaken = setSheet({ ...sheet, ...ends, case: { ...next, tags: undefined } }, {}, continues);
  if (isTaken && sheet.case.via?.length && (next.via?.length ?? 0) > 1 && Boolean(next.in_order) !== Boolean(sheet.case.in_order)) {
    tell(`waypoints are all in order or all not, so the others have ${next.in_order ? "got" : "lost their"} numbers. Undo takes this back.`);
  }
  return isTaken;
}

/** @param {Sheet[]} from @param {Sheet[]} to */
function travel(from, to) {
  const sheet = from.pop();
  if (!sheet) return;
  to.push(state.sheet);
  enter({ sheet, view: { ...state.view, skipped: 0 } });
}

/** @param {boolean} isResized A click on the old board would then land on another cell. */
function startWork(isResized) {
  const { sheet, view } = state;
  const isCounting = view.tab === "ask" && view.ask === "count";
  const asked = question(isCounting ? { ...sheet, case: { ...sheet.case, length: view.bar || undefined } } : sheet);
  const wasAsked = find.status;
  find.follow(view.tab === "watch" ? undefined : [asked, view.tab === "ask" && view.ask === "longest", view.skipped]);
  count.follow(isCounting ? [question(sheet)] : undefined);
  solutions.follow(view.tab === "puzzle" ? [asked] : undefined);
  record.follow(view.tab === "watch" ? [asked, view.left, view.right] : undefined);
  // An answer on its way replaces the old one directly, with no bare board between them.
  if (isResized || find.status !== "running" || wasAsked === "idle" || find.value) showResults();
}

/** The answer, if it is to be drawn. A puzzle's solution stays hidden until it is asked for. */
function shownAnswer() {
  const { tab, ask, bar, showsSolution } = state.view;
  const isNo = find.value?.verdict === "no";
  // An edit can take the chosen bar away, and the chart then says all.
  const isWanted = tab === "puzzle" ? showsSolution || isNo : ask !== "count" || bar > 0 !== isNo;
  return isWanted ? find.value : undefined;
}

function showResults() {
  const { tab, ask, bar, skipped } = state.view;
  const answer = shownAnswer();
  const { panels } = answer?.picture ?? plain;
  editor.show(panels[0].board ?? "");
  if (tab === "puzzle") showSolutions(state, solutions);
  else if (ask === "count") showTotal(state, count);
  else showPath(state, find);
  showChart(count.value, bar);
  showArgument(panels);
  const noun = tab === "puzzle" ? "solution" : state.sheet.loop ? "loop" : "path";
  const place = answer?.total ? `${number((skipped % answer.total) + 1)} of ${number(answer.total)}` : number(skipped + 1);
  byId("path").hidden = answer?.verdict !== "yes";
  byId("another").textContent = `Another ${noun}`;
  byId("another").hidden = solutions.value === 1;
  byId("which").textContent = answer?.total === 1 ? `This is the only such ${noun}.` : capitalized(`${noun} ${place} · ${counted(answer?.length ?? 0, "step")}`);
  // An argument spells its path itself.
  byId("moves").textContent = panels[0].sentences.length > 0 ? "" : (answer?.moves ?? "");
}

function showHistory() {
  input("undo").disabled = past.length === 0;
  input("redo").disabled = future.length === 0;
}

function showControls() {
  const { sheet, view } = state;
  const { board, name = "", strides, length } = sheet.case;
  document.title = name ? `${name} · exactpath` : "exactpath";
  document.body.dataset.tab = view.tab;
  for (const radios of /** @type {const} */ (["tab", "ask"])) choose(radios, view[radios]);
  input("extent").disabled = view.tab === "ask" && view.ask !== "solve";
  choose("extent", length === undefined || input("extent").disabled ? "any" : length === "all" ? "all" : "exact");
  byId("length-field").hidden = typeof length !== "number" || input("extent").disabled;
  if (typeof length === "number") input("length").valueAsNumber = length;
  const texts = { name, strides, height: board.length, width: board[0].length, kind: view.kind };
  for (const [id, value] of Object.entries(texts)) input(id).value = String(value);
  for (const id of MAKER_FIELDS) input(id).valueAsNumber = view[id];
  const isImplied = { anyStart: !hasMark(board, "S"), anyTarget: !hasMark(board, "D") || sheet.loop, loop: false, revisit: false };
  for (const id of SWITCHES) Object.assign(input(id), { checked: sheet[id] || isImplied[id], disabled: isImplied[id] });
  input("showsSolution").checked = view.showsSolution;
  [view.left, view.right].forEach((config, side) => showConfigs[side](config));
  showHistory();
}

/** Calls `use` when the field gets a number within its bounds, and says so when it gets another. @param {string} id @param {(value: number) => void} use */
function onNumber(id, use) {
  const field = input(id);
  field.onchange = () => {
    if (field.value && field.validity.valid) return use(field.valueAsNumber);
    tell(`${field.ariaLabel}: the page takes a whole number from ${field.min} to ${number(Number(field.max))}.`, true);
    showControls();
  };
}

/** @type {(index: number) => State} */
const example = (index) => ({ sheet: sheetOf(tidied(EXAMPLES[index][0])), view: { ...FIRST_VIEW, ...EXAMPLES[index][1] } });

function listenToRule() {
  /** @type {(change: Partial<Case>) => boolean} */
  const amend = (change) => editCase({ ...state.sheet.case, ...change });
  byId("extents").onchange = () => {
    const lengths = { any: undefined, all: /** @type {const} */ ("all"), exact: find.value?.length ?? input("length").valueAsNumber };
    amend({ length: lengths[/** @type {keyof typeof lengths} */ (chosen("extent"))] });
  };
  onNumber("length", (length) => amend({ length }));
  byId("shorter").onclick = () => amend({ length: Math.max(0, input("length").valueAsNumber - 1) });
  byId("longer").onclick = () => amend({ length: input("length").valueAsNumber + 1 });
  byId("strides").onchange = () => {
    const strides = input("strides").value.trim().replace(/[\s,]+/g, ",") || "1";
    if (/^\d+(,\d+)*$/.test(strides)) return amend({ strides });
    tell("strides are whole numbers, as in 1,2.", true);
    showControls();
  };
  for (const id of SWITCHES) byId(id).onchange = () => setSheet({ ...state.sheet, [id]: input(id).checked });
}

function listenToBoard() {
  byId("name").onchange = () => setSheet({ ...state.sheet, case: { ...state.sheet.case, name: input("name").value || undefined } });
  onNumber("height", (rows) => editCase(resized(state.sheet.case, rows, state.sheet.case.board[0].length)));
  onNumber("width", (cols) => editCase(resized(state.sheet.case, state.sheet.case.board.length, cols)));
  byId("clear").onclick = () => editCase(cleared(state.sheet.case));
  byId("undo").onclick = () => travel(past, future);
  byId("redo").onclick = () => travel(future, past);
  byId("board").addEventListener("lostpointercapture", saveLink);
  document.addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key) || document.querySelector("dialog[open], [type=text]:focus")) return;
    event.preventDefault();
    byId(key === "y" || event.shiftKey ? "redo" : "undo").click();
  });
}

function listenToView() {
  byId("tabs").onchange = () => setView({ tab: chosen("tab") });
  byId("asks").onchange = () => setView({ ask: chosen("ask"), bar: 0 });
  byId("another").onclick = () => setView({ skipped: state.view.skipped + 1 });
  byId("bars").onclick = ({ target }) => setView({ bar: Number(/** @type {Element} */ (target).closest("button")?.value ?? 0) });
  byId("showsSolution").onchange = () => setView({ showsSolution: input("showsSolution").checked });
  byId("kind").onchange = () => setView({ kind: input("kind").value });
  for (const id of MAKER_FIELDS) onNumber(id, (value) => setView({ [id]: value }));
  byId("make").onclick = () => make.run([state.view.kind, state.view.rows, state.view.cols, state.view.fences, Math.floor(Math.random() * 1e6)]);
  byId("dismiss").onclick = () => tell();
  byId("examples").append(...EXAMPLES.map(([{ name }], index) => element("option", { value: String(index) }, name ?? "")));
  byId("examples").onchange = () => {
    const { sheet, view } = example(Number(input("examples").value));
    input("examples").value = "";
    setSheet(sheet, view);
  };
}

/** A damaged link stays in the address until the next edit. */
function followLink() {
  try {
    if (!location.hash) return;
    const { sheet, view } = fromFragment(location.hash);
    setSheet(sheet, view);
  } catch (message) {
    tell(message, true);
  }
}

load().then(
  () => {
    showConfigs = ["left", "right"].map((side) => configPicker(side, (config) => setView({ [side]: config })));
    listenToBoard();
    listenToRule();
    listenToView();
    setUpOpening((opened) => setSheet(sheetOf(opened), { bar: 0 }));
    setUpKeeping(() => state, () => (shownAnswer()?.picture ?? plain).svg);
    enter(example(0), false);
    followLink();
    showResults();
    past.length = 0;
    showHistory();
    addEventListener("hashchange", followLink);
    document.body.classList.remove("loading");
  },
  (error) => tell(`this browser cannot run the solver, which needs WebAssembly (${error})`, true),
);
