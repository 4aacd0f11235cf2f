// The library's drawing of a board, with numbered rows and columns.

const SVG = "http://www.w3.org/2000/svg";

/** @param {string} tag @param {Record<string, string | number>} attributes */
export function shape(tag, attributes, text = "") {
  const made = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.textContent = text;
  return made;
}

/**
 * Fills `svg`, in which a cell then is one unit square.
 * @param {Element} svg @param {string} group A panel's board, which holds no text of users.
 */
export function showBoard(svg, group) {
  svg.innerHTML = group;
  const board = /** @type {SVGElement} */ (svg.firstElementChild);
  board.removeAttribute("transform");
  const [rows, cols] = [Number(board.dataset.rows), Number(board.dataset.cols)];
  const side = Math.max(rows, cols, 5);
  const [font, every] = [side / 36, side <= 20 ? 1 : side <= 50 ? 5 : 10];
  const rulers = shape("g", { class: "rulers", "font-size": font, "dominant-baseline": "central" });
  for (let row = 0; row < rows; row += every) rulers.append(shape("text", { x: -0.8 * font, y: row + 0.5, "text-anchor": "end" }, String(row)));
  for (let col = 0; col < cols; col += every) rulers.append(shape("text", { x: col + 0.5, y: -1.1 * font, "text-anchor": "middle" }, String(col)));
  svg.prepend(shape("rect", { class: "paper", width: cols, height: rows, fill: "white" }), rulers);
  const [margin, edge] = [2.2 * font, 0.5 * font];
  svg.setAttribute("viewBox", `${-margin} ${-margin} ${cols + margin + edge} ${rows + margin + edge}`);
  svg.setAttribute("style", `--rows: ${rows + margin + edge}; --cols: ${cols + margin + edge}`);
}
