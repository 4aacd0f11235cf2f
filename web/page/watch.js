// The choice of techniques for the two searches.

import { byId, element } from "./dom.js";
import { techniques } from "./library.js";

const PRESETS = ["none", "textbook", "classic", "full"];

/**
 * Fills the fieldset `side`, and gives the function that shows a configuration in it.
 * @param {string} side @param {(config: string) => void} onChange
 */
export function configPicker(side, onChange) {
  const custom = element("option", { hidden: true });
  const select = element("select", { ariaLabel: `The ${side} search` }, ...PRESETS.map((name) => element("option", {}, name)), custom);
  select.onchange = () => onChange(select.value);
  const labels = techniques("none").all.map(({ name, sentence }) => {
    const box = element("input", { type: "checkbox", name });
    box.onchange = () => onChange(techniques(`${select.value}${box.checked ? "+" : "-"}${name}`).name);
    return element("label", { title: sentence, className: "chip" }, box, name);
  });
  byId(side).append(select, ...labels);
  return (/** @type {string} */ config) => {
    custom.textContent = config;
    select.value = config;
    techniques(config).all.forEach(({ isOn }, index) => Object.assign(labels[index].control ?? {}, { checked: isOn }));
  };
}
