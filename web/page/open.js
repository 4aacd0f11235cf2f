// The Open dialog, and text or files that are pasted or dropped on the page.

import { byId, capitalized, input, number, tell } from "./dom.js";
import { Job } from "./job.js";

/** @import { Case } from "./library.js" */

const MOST_BYTES = 32 << 20;

/** @param {(opened: Case) => void} onOpen */
export function setUpOpening(onOpen) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("open"));
  const form = /** @type {HTMLFormElement} */ (byId("open-form"));
  const [text, picker] = [input("open-text"), input("open-file")];

  /** @type {HTMLInputElement[]} The fields that still speak of the last board opened, and would silently change another. */
  let outdated = [];

  /** @param {string} message */
  function refuse(message) {
    const [cause, ...place] = message.split("\n");
    byId("open-error").textContent = capitalized(cause);
    byId("open-place").textContent = place.join("\n");
    if (!dialog.open) dialog.showModal();
  }

  const job = new Job("open", "Reading", () => {
    if (!job.value) return refuse(job.error);
    const { cases, notices } = job.value;
    dialog.close();
    outdated = ["case", "start", "target"].map((name) => form[name]);
    onOpen(job.value.case);
    const place = cases > 1 ? [`this is case ${number(job.value.number)} of ${number(cases)}. For another, change “Case” under Open.`] : [];
    tell([...place, ...notices].map(capitalized).join("\n"));
  });

  async function read() {
    const source = picker.files?.[0] ?? new Blob([text.value]);
    if (source.size > MOST_BYTES) return refuse(`the page reads up to ${MOST_BYTES >> 20} MiB: use the command line`);
    const bytes = await source.arrayBuffer().catch(() => refuse("this file cannot be read: choose it again"));
    if (bytes) job.run([new Uint8Array(bytes), JSON.stringify(Object.fromEntries(new FormData(form)))]);
  }

  /** @param {DataTransfer | null} data */
  function receive(data) {
    if (!data || (data.files.length === 0 && !data.getData("text"))) return;
    form.reset();
    if (data.files.length > 0) picker.files = data.files;
    else text.value = data.getData("text");
    read();
  }

  byId("show-open").onclick = () => refuse("");
  byId("open-cancel").onclick = () => dialog.close();
  dialog.onclose = () => job.run(undefined);
  form.onsubmit = (event) => {
    event.preventDefault();
    read();
  };
  form.oninput = ({ target }) => {
    outdated = outdated.filter((field) => field !== target);
    if (target !== text && target !== picker) return;
    for (const field of [target === text ? picker : text, ...outdated]) field.value = "";
  };
  document.addEventListener("paste", (event) => {
    if (!document.activeElement?.matches("textarea, input:not([type=radio], [type=checkbox])")) receive(event.clipboardData);
  });
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    receive(event.dataTransfer);
  });
}
