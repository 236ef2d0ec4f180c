// What every page does: the menu, figures that enlarge, and print.

import { goTo } from "./address.js";
import { all, one } from "./dom.js";
import { fitTables, startTables } from "./tables.js";

function startMenu() {
  const menu = one("nav details", HTMLDetailsElement);
  const narrow = matchMedia("(max-width: 1000px)");
  const fold = () => menu.toggleAttribute("open", !narrow.matches);
  narrow.addEventListener("change", fold);
  fold();
  for (const link of all("a[href^='#']")) {
    link.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault(); // the link alone would drop the rest of the view
      fold();
      goTo({ part: link.getAttribute("href")?.slice(1) });
    });
  }
}

function startFigures() {
  for (const picture of all(".plot .whole")) {
    const toggle = () => picture.classList.toggle("enlarged");
    picture.addEventListener("click", toggle);
    picture.addEventListener("keydown", ({ key }) => key === "Enter" && toggle());
  }
}

/** The printed page is laid out after the last chance to measure it, so it gets a known width. */
function startPrinting() {
  /** @type {HTMLElement[]} */
  let unfolded = [];
  /** @param {boolean} printing */
  const prepare = (printing) => {
    if (printing) unfolded.push(...all("main details:not([open])"));
    for (const each of unfolded) each.toggleAttribute("open", printing);
    if (!printing) unfolded = [];
    for (const picture of document.images) picture.loading = "eager";
    document.body.classList.toggle("printing", printing);
    fitTables();
  };
  addEventListener("beforeprint", () => prepare(true));
  addEventListener("afterprint", () => prepare(false));
  matchMedia("print").addEventListener("change", ({ matches }) => prepare(matches));
}

/** The first click of two may put something else under the pointer, which nobody aimed at. */
function ignoreStrayClicks() {
  /** @type {EventTarget | null} */
  let first = null;
  /** @param {MouseEvent} event */
  const filter = (event) => {
    if (event.detail <= 1) first = event.target;
    else if (event.target !== first) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  addEventListener("mousedown", filter, true);
  addEventListener("click", (event) => event.detail > 1 && filter(event), true);
}

export function startPage() {
  startMenu();
  startFigures();
  startTables();
  startPrinting();
  ignoreStrayClicks();
  document.body.dataset.ready = "";
}
