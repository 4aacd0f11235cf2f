// Small helpers. Whatever users wrote reaches the page through `element`, as text.

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/** @type {(id: string) => HTMLInputElement} */
export const input = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} properties @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @type {(name: string) => HTMLInputElement[]} */
const radios = (name) => /** @type {HTMLInputElement[]} */ ([...document.getElementsByName(name)]);
/** @type {(name: string) => string} */
export const chosen = (name) => radios(name).find((radio) => radio.checked)?.value ?? "";
/** @type {(name: string, value: string) => void} */
export const choose = (name, value) => radios(name).forEach((radio) => (radio.checked = radio.value === value));

/** @type {(value: number | bigint) => string} */
export const number = (value) => value.toLocaleString("en-US");
/** @type {(value: number | bigint, noun: string) => string} */
export const counted = (value, noun) => `${number(value)} ${noun}${Number(value) === 1 ? "" : "s"}`;
/** @type {(message: unknown) => string} The library's messages begin in lower case. */
export const capitalized = (message) => String(message).replace(/^./, (letter) => letter.toUpperCase());

/** @type {(text: string) => Uint8Array<ArrayBuffer>} */
export const fromBase64 = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));

/** Shows a message until the next edit, or with none takes it away. @param {unknown} message */
export function tell(message = "", isError = false) {
  byId("message-text").textContent = capitalized(message);
  byId("message").hidden = !message;
  byId("message").classList.toggle("error", isError);
}
