// The answer in words, and the chart of counts.

import { shape, showBoard } from "./board.js";
import { byId, capitalized, counted, element, number } from "./dom.js";

/** @import { Job } from "./job.js" */
/** @import { Counts, Panel } from "./library.js" */
/** @import { State } from "./state.js" */

/** @param {string} verdict @param {string} headline @param {string} detail */
function announce(verdict, headline, detail = "") {
  byId("verdict").className = verdict;
  byId("verdict").textContent = headline;
  byId("detail").textContent = detail;
}

/** @param {Job<"find"> | Job<"count"> | Job<"solutions">} job */
function announceNoAnswer({ status, error }) {
  announce("unknown", status === "running" ? "Working…" : error ? "No answer" : "No answer yet", capitalized(error));
}

/** @type {(paths: bigint) => string} */
const briefly = (paths) => (paths < 1e12 ? number(paths) : paths.toLocaleString("en-US", { notation: "scientific" }).replace("E", "e"));

/** @param {State} state @param {Job<"find">} job */
export function showPath({ sheet, view }, job) {
  const [answer, noun] = [job.value, sheet.loop ? "loop" : "path"];
  if (!answer) return announceNoAnswer(job);
  const { verdict, length, bound, reason } = answer;
  const steps = counted(length ?? 0, "step");
  if (verdict === "no") return announce(verdict, view.ask === "longest" ? `There is no ${noun}` : `No, there is no such ${noun}`);
  if (verdict === "yes") return announce(verdict, view.ask === "longest" ? `The longest has ${steps}` : `Yes: a ${noun} of ${steps}`);
  const detail = [reason !== "time-limit" && `A limit was reached (${reason}).`, bound && `No ${noun} has more than ${counted(bound, "step")}.`];
  announce(verdict, length ? `The best so far has ${steps}` : "No answer yet", detail.filter(Boolean).join(" "));
}

/** @param {State} state @param {Job<"count">} job */
export function showTotal({ sheet }, job) {
  if (!job.value) return announceNoAnswer(job);
  const total = job.value.reduce((sum, [, paths]) => sum + BigInt(paths), 0n);
  const noun = sheet.loop ? "loop" : "path";
  if (total === 0n) return announce("no", `There is no ${noun}`);
  const exact = total < 1e12 ? "" : `Exactly ${number(total)}. `;
  announce("yes", `${briefly(total)} ${noun}${total === 1n ? "" : "s"} in all`, `${exact}Choose a bar to see a ${noun} of that length.`);
}

/** @param {State} state @param {Job<"solutions">} job */
export function showSolutions({ sheet }, job) {
  const difficulty = sheet.case.tags?.difficulty;
  if (job.value === undefined) return announceNoAnswer(job);
  if (job.value === 0) return announce("no", "No solution");
  if (job.value === 2) return announce("several", "More than one solution", "Add a clue or a fence where two of them differ.");
  announce("yes", "Exactly one solution", typeof difficulty === "number" ? `Difficulty ${difficulty}, where 1 needs only forced moves.` : "");
}

/** The argument, and the boards of its later parts. @param {Panel[]} panels */
export function showArgument(panels) {
  const parts = panels.map(({ caption, sentences, key, board }, index) => {
    const part = element("div", {}, ...sentences.map((sentence) => element("p", {}, sentence)));
    if (sentences.length > 0 && board) part.append(element("p", { className: "quiet" }, key.join(" ")));
    if (index === 0) return part;
    part.prepend(element("h3", {}, capitalized(caption)));
    if (board) showBoard(part.appendChild(shape("svg", { class: "drawing", role: "img", "aria-label": caption })), board);
    return part;
  });
  byId("argument").replaceChildren(...parts);
}

/** @type {Counts | undefined} */
let charted;

/** @param {Counts | undefined} counts @param {number} chosenLength */
export function showChart(counts, chosenLength) {
  const chart = byId("bars");
  byId("chart").hidden = !counts?.length;
  // The bars stay while the counts do, and so keep their focus and their place.
  if (counts !== charted) {
    const most = (counts ?? []).reduce((most, [, paths]) => (BigInt(paths) > most ? BigInt(paths) : most), 1n);
    const bars = (counts ?? []).map(([length, text]) => {
      const paths = BigInt(text);
      const bar = element("i", {});
      bar.style.width = `${Number((1000n * paths) / most) / 10}%`;
      const title = `${counted(paths, "path")} of ${counted(length, "step")}`;
      const parts = [element("span", {}, String(length)), element("span", {}, bar), element("span", {}, briefly(paths))];
      return element("button", { type: "button", value: String(length), title, ariaLabel: title }, ...parts);
    });
    chart.replaceChildren(...bars);
    charted = counts;
  }
  for (const bar of chart.querySelectorAll("button")) bar.ariaPressed = String(Number(bar.value) === chosenLength);
}
