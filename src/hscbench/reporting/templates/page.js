// What every page does: the menu, tables that sort and fit, and figures that enlarge.

const one = (selector, parent = document) => parent.querySelector(selector);
const all = (selector, parent = document) => [...parent.querySelectorAll(selector)];

/** Children that are strings become text, so no name is ever read as markup. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function foldMenuWhenNarrow() {
  const menu = one("nav details");
  const narrow = matchMedia("(max-width: 1000px)");
  const fold = () => (menu.open = !narrow.matches);
  narrow.addEventListener("change", fold);
  all("a", menu).forEach((link) => link.addEventListener("click", fold));
  fold();
}

const byName = new Intl.Collator("en", { numeric: true }).compare;
const numberIn = (cell) => parseFloat(cell.textContent.replace("−", "-").replaceAll(",", ""));

function compareCells(a, b, direction) {
  if (a.matches(".text")) return direction * byName(a.textContent, b.textContent);
  const [x, y] = [a, b].map(numberIn);
  return isNaN(x) - isNaN(y) || direction * (x - y || 0);
}

/** A click sorts by a column, another turns the order round, and a third brings the blocks back. */
function makeSortable(table, headings) {
  const body = table.tBodies[0];
  const original = [...body.rows];
  headings.forEach((heading, column) => {
    const turns = heading.matches(".text") ? [1, -1, 0] : [-1, 1, 0];
    heading.replaceChildren(element("button", {}, heading.textContent));
    heading.addEventListener("click", () => {
      const now = { ascending: 1, descending: -1 }[heading.ariaSort] ?? 0;
      const direction = turns[(turns.indexOf(now) + 1) % 3];
      headings.forEach((each) => (each.ariaSort = null));
      if (!direction) return body.replaceChildren(...original);
      heading.ariaSort = direction > 0 ? "ascending" : "descending";
      const rows = original.filter((row) => !row.matches(".block"));
      rows.sort((a, b) => compareCells(a.cells[column], b.cells[column], direction));
      body.replaceChildren(...rows);
    });
  });
}

/** A table that is too wide is set tighter, or else as a list: names above labelled numbers. */
function fitTables() {
  let frames = all(".table");
  frames.forEach((frame) => (frame.className = "table"));
  for (const form of ["compact", "stacked"]) {
    frames = frames.filter((frame) => frame.scrollWidth > frame.clientWidth);
    frames.forEach((frame) => (frame.className = `table ${form}`));
  }
}

for (const table of all(".table table")) {
  const headings = all("th[data-label]", table);
  for (const cell of all("td", table)) cell.dataset.label = headings[cell.cellIndex].dataset.label;
  if (table.tBodies[0].rows.length > 1) makeSortable(table, headings);
}
for (const picture of all(".plot img")) {
  picture.addEventListener("click", () => picture.classList.toggle("enlarged"));
}
// The printed page is laid out after the last chance to measure it, so it gets a known width.
for (const [event, printing] of [["beforeprint", true], ["afterprint", false]]) {
  addEventListener(event, () => {
    document.body.classList.toggle("printing", printing);
    fitTables();
  });
}
matchMedia("print").addEventListener("change", fitTables);
addEventListener("resize", fitTables);
all("main details").forEach((each) => each.addEventListener("toggle", fitTables));
foldMenuWhenNarrow();
fitTables();
