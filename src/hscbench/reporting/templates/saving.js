// Takes lists and tables out of the page, to the clipboard or to a file.

import { element, linkButton } from "./dom.js";

/** @typedef {(string | number)[][]} Rows The header comes first. */

// A spreadsheet would run such text as a formula. support/storage.py guards files the same way.
const FORMULA = /^'*[=+\-@\t\r]/;
const NOTICE_TIME = 2000; // milliseconds

/** @param {string | number} value */
function cell(value) {
  if (typeof value === "number") return `${value}`;
  const text = FORMULA.test(value) ? `'${value}` : value;
  // Some spreadsheets part cells at a semicolon or a tab.
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** @param {Rows} rows */
const csv = (rows) => rows.map((row) => `${row.map(cell).join(",")}\n`).join("");

/**
 * A page that is served without HTTPS has no `navigator.clipboard`.
 * @param {string} text
 */
function copyTheOldWay(text) {
  /** @param {ClipboardEvent} event */
  const supply = (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  addEventListener("copy", supply);
  const copied = document.execCommand("copy");
  removeEventListener("copy", supply);
  return copied;
}

/** @param {string} text */
async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return copyTheOldWay(text);
  }
}

/**
 * The button says for a moment whether it worked.
 * @param {HTMLElement} button
 * @param {() => string} text
 */
export function copyOnClick(button, text) {
  const words = button.textContent;
  button.ariaLive = "polite";
  button.addEventListener("click", async () => {
    button.textContent = (await copy(text())) ? "Copied" : "The browser refused";
    setTimeout(() => button.replaceChildren(words), NOTICE_TIME);
  });
}

/**
 * @param {string} name
 * @param {string} text
 */
function save(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {string} format
 * @param {string} file
 * @param {() => string} text
 */
function buttons(format, file, text) {
  const copier = element("button", { className: "link", type: "button" }, `Copy ${format}`);
  copyOnClick(copier, text);
  return [copier, linkButton(`Save ${format}`, () => save(file, text()))];
}

/**
 * Buttons for a list or a table. Its rows are made only when they are asked for.
 * @param {string} name of the file, without an extension
 * @param {() => Rows} rows
 * @param {string} [latex]
 */
export function savingButtons(name, rows, latex) {
  return element(
    "div",
    { className: "saving" },
    ...buttons("CSV", `${name}.csv`, () => csv(rows())),
    ...(latex ? buttons("LaTeX", `${name}.tex`, () => latex) : []),
  );
}
