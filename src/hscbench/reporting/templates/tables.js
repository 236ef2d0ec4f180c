// Tables that sort, line up and fit the page.

import { all, element } from "./dom.js";
import { savingButtons } from "./saving.js";

const byName = new Intl.Collator("en", { numeric: true }).compare;
const TAIL = / (±|\(|of ).*/; // what follows a number, as in 0.78 ± 0.02

/** @param {HTMLElement} cell */
const numberIn = (cell) =>
  Number.parseFloat(cell.textContent.replace("−", "-").replaceAll(/[,<]/g, ""));

/**
 * Cells without a number come last, in either direction.
 * @param {HTMLElement} a
 * @param {HTMLElement} b
 * @param {number} direction
 */
function compareCells(a, b, direction) {
  if (a.matches(".text")) return direction * byName(a.textContent, b.textContent);
  const [x, y] = [a, b].map(numberIn);
  return Number(Number.isNaN(x)) - Number(Number.isNaN(y)) || direction * (x - y || 0);
}

/**
 * A click sorts by a column, another turns the order round, and a third brings it back. Rows stay
 * in their blocks, since those of different blocks cannot be compared.
 * @param {HTMLTableElement} table
 * @param {HTMLElement[]} headings
 */
function makeSortable(table, headings) {
  const blocks = [...table.tBodies].map((body) => ({
    body,
    rows: [...body.rows].filter((row) => !row.matches(".block")),
  }));
  headings.forEach((heading, column) => {
    const turns = heading.matches(".text")
      ? ["ascending", "descending"]
      : ["descending", "ascending"];
    heading.replaceChildren(element("button", {}, ...heading.childNodes));
    heading.addEventListener("click", () => {
      const order = turns[turns.indexOf(heading.ariaSort ?? "") + 1] ?? null;
      for (const each of headings) each.ariaSort = each === heading ? order : null;
      const direction = order === "ascending" ? 1 : -1;
      for (const { body, rows } of blocks) {
        const sorted = rows.toSorted((a, b) =>
          compareCells(a.cells[column], b.cells[column], direction),
        );
        body.append(...(order ? sorted : rows));
      }
    });
  });
}

/**
 * Gives every cell of a column room for the longest tail, so that their numbers line up.
 * @param {HTMLElement} heading
 * @param {HTMLElement[]} cells
 */
function alignNumbers(heading, cells) {
  const tails = cells.map((cell) => TAIL.exec(cell.textContent)?.[0] ?? "");
  const longest = tails.reduce((a, b) => (b.length > a.length ? b : a), "");
  if (!longest) return;
  heading.classList.add("over-tails");
  cells.forEach((cell, row) => {
    if (!cell.textContent) return;
    const tail = element("span", { className: "tail" }, tails[row]);
    tail.dataset.longest = longest;
    const number = cell.querySelector("b") ?? cell;
    number.textContent = number.textContent.replace(TAIL, "");
    cell.append(tail);
  });
}

/** @param {HTMLTableElement} table */
function prepare(table) {
  const headings = all("th[scope=col]", table);
  headings.forEach((heading, column) => {
    const cells = all(`td:nth-child(${column + 1})`, table);
    for (const cell of cells) cell.dataset.label = heading.dataset.label;
    if (!heading.matches(".text")) alignNumbers(heading, cells);
  });
  if (all("tbody tr:not(.block)", table).length > 1) makeSortable(table, headings);
}

/** A table that is too wide is set tighter, or else as a list: names above labelled numbers. */
export function fitTables() {
  let frames = all(".table");
  for (const frame of frames) frame.className = "table";
  for (const form of ["compact", "stacked"]) {
    frames = frames.filter((frame) => frame.scrollWidth > frame.clientWidth);
    for (const frame of frames) frame.className = `table ${form}`;
  }
}

export function startTables() {
  for (const table of document.querySelectorAll("table")) {
    if (table.closest(".table")) prepare(table);
  }
  for (const source of all("script[data-table]")) {
    const { name, rows, latex } = JSON.parse(source.textContent);
    source.replaceWith(savingButtons(name, () => rows, latex));
  }
  let width = innerWidth;
  addEventListener("resize", () => {
    // A phone changes its height as it scrolls.
    if (width !== innerWidth) fitTables();
    width = innerWidth;
  });
  for (const each of all("main details")) each.addEventListener("toggle", fitTables);
  fitTables();
}
