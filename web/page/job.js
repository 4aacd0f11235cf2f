// A call of the library in a worker, with its progress and its Stop button.

import { byId, element, number } from "./dom.js";
import { compiled } from "./library.js";

/** @import { Arguments, Results } from "./library.js" */

/** Quicker work shows no progress, so that the page does not flicker. */
const PATIENCE = 150;
/** A worker never gives memory back, so one that has worked this long is replaced. */
const LONG_WORK = 1000;

const SCRIPT = URL.createObjectURL(new Blob([byId("worker").textContent], { type: "text/javascript" }));

/** @template {keyof Results} Name */
export class Job {
  /** @type {"idle" | "running" | "done" | "stopped" | "failed"} */
  status = "idle";
  /** @type {Results[Name] | undefined} The result, or while it runs the best so far. */
  value;
  error = "";
  /** @type {{engine: string, nodes: number} | undefined} */
  progress;
  /** @type {Arguments[Name] | undefined} */
  #args;
  /** @type {Worker | undefined} */
  #worker;
  #began = 0;
  #timer = 0;

  /** @param {Name} name @param {string} doing @param {() => void} onChange */
  constructor(name, doing, onChange) {
    this.name = name;
    this.doing = doing;
    this.onChange = onChange;
    this.words = element("span", {});
    this.button = element("button", { type: "button", onclick: () => (this.status === "running" ? this.#end("stopped") : this.run(this.#args)) });
    this.bar = element("div", { className: "progress", hidden: true }, this.words, this.button);
    byId(`${name}-job`).append(this.bar);
  }

  /** Works on `args`, unless it has them already. With none, it rests. @param {Arguments[Name] | undefined} args */
  follow(args) {
    if (JSON.stringify(args) !== JSON.stringify(this.#args)) this.run(args);
  }

  /** @param {Arguments[Name] | undefined} args */
  run(args) {
    if (this.status === "running") this.#dismiss();
    Object.assign(this, { status: args ? "running" : "idle", value: undefined, progress: undefined, error: "" });
    this.#args = args;
    this.#began = performance.now();
    this.bar.dataset.status = this.status;
    if (!args) return this.#showProgress();
    this.#worker ??= new Worker(SCRIPT);
    this.#worker.onerror = () => this.#receive({ status: "failed", error: "this browser would not start the solver" });
    this.#worker.onmessage = ({ data }) => this.#receive(data);
    this.#worker.postMessage({ module: compiled, name: this.name, args });
    // Edits that come faster than their answers must still be drawn, so they do not put the timer off.
    this.#timer ||= setTimeout(() => this.#showDelay(), PATIENCE);
  }

  /** @param {Partial<Pick<Job<Name>, "status" | "value" | "error" | "progress">>} news */
  #receive({ status, ...news }) {
    Object.assign(this, news);
    if (status) this.#end(status);
    else if (news.value) this.onChange();
  }

  /** @param {Job<Name>["status"]} status */
  #end(status) {
    if (status !== "done" || performance.now() - this.#began > LONG_WORK) this.#dismiss();
    this.status = status;
    this.#showProgress();
    this.onChange();
  }

  #dismiss() {
    if (this.#worker) this.#worker.onmessage = null;
    this.#worker?.terminate();
    this.#worker = undefined;
  }

  #showDelay() {
    if (!this.value) this.onChange();
    this.#showProgress();
  }

  #showProgress() {
    const isRunning = this.status === "running";
    clearTimeout(this.#timer);
    this.#timer = isRunning ? setTimeout(() => this.#showDelay(), PATIENCE) : 0;
    const seconds = `${((performance.now() - this.#began) / 1000).toFixed(1)} s`;
    const work = this.progress ? ` · ${number(this.progress.nodes)} nodes` : "";
    this.words.textContent = isRunning ? `${this.doing} · ${seconds}${work}` : `Stopped after ${seconds}`;
    this.words.title = this.progress?.engine ?? "";
    const label = isRunning ? "Stop" : "Try again";
    if (this.button.textContent !== label) this.button.textContent = label;
    this.bar.dataset.status = this.status;
    this.bar.hidden = !isRunning && this.status !== "stopped";
  }
}
