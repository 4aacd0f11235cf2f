// The link, the downloads and the command line.

import { byId, element, input } from "./dom.js";
import { tidied } from "./library.js";
import { asked, toFragment } from "./state.js";

/** @import { State } from "./state.js" */

/** @type {(state: State) => string} */
const jsonLine = ({ sheet }) => JSON.stringify(tidied(asked(sheet)));

/** For a POSIX shell. @param {State} state */
function commandLine(state) {
  const { tab, ask, left, right } = state.view;
  const questions = { solve: "solve --path", longest: "longest --path", count: "count --by-length" };
  /** @type {Record<string, string>} */
  const commands = { ...questions, puzzle: "count --at-most 2", watch: `trace --html replay.html --config ${left} --config ${right}` };
  const flag = state.sheet.revisit ? " --revisit-start" : "";
  return `printf '%s\\n' '${jsonLine(state).replaceAll("'", "\\u0027")}' | exactpath ${commands[tab === "ask" ? ask : tab]}${flag}`;
}

/** @param {State} state @param {string} ending @param {string} type @param {string} text */
function download({ sheet }, ending, type, text) {
  const name = sheet.case.name?.match(/[\p{L}\p{N}]+/gu)?.join("-").slice(0, 60) ?? "board";
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href, download: `${name}.${ending}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {() => State} current @param {() => string} currentSvg */
export function setUpKeeping(current, currentSvg) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("keep"));
  byId("show-keep").onclick = () => {
    input("link").value = new URL(toFragment(current()), location.href).href;
    input("command").value = commandLine(current());
    byId("revisit-note").hidden = !current().sheet.revisit;
    byId("local-note").hidden = location.protocol !== "file:";
    for (const id of ["link", "command"]) byId(`copy-${id}`).textContent = "Copy";
    dialog.showModal();
  };
  for (const id of ["link", "command"]) {
    byId(`copy-${id}`).onclick = async () => {
      input(id).select();
      try {
        await navigator.clipboard.writeText(input(id).value);
        byId(`copy-${id}`).textContent = "Copied";
      } catch {
        // A page that came by plain HTTP has no clipboard.
        byId(`copy-${id}`).textContent = "Press Ctrl+C";
      }
    };
  }
  byId("download-svg").onclick = () => download(current(), "svg", "image/svg+xml", currentSvg());
  byId("download-jsonl").onclick = () => download(current(), "jsonl", "application/jsonl", `${jsonLine(current())}\n`);
}
