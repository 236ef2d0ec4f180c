// Images as tiles, in lists of any length.

import { go } from "./address.js";
import { data, fileName, pictureSource } from "./collection.js";
import { element } from "./dom.js";

/**
 * The list whose tile was clicked last. The dialog's arrows go through it.
 * @type {number[]}
 */
export let browsed = [];

/**
 * @param {number} image
 * @param {number[]} among
 */
export function enlarge(image, among) {
  browsed = among;
  go({ image: data.ids[image] });
}

/**
 * Shows so many items, and buttons for the rest. Each press shows more than the last.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} draw
 * @param {{ size: number, className?: string, including?: number }} options `including` is the
 *   place of an item that must be shown
 */
export function paged(items, draw, { size, className = "", including = 0 }) {
  const list = element("div", { className });
  const [earlier, more] = ["earlier", "more"].map((className) => element("button", { className }));
  let start = including < size ? 0 : including - (including % size);
  let end = start;
  const step = () => Math.min(size + 3 * (end - start), 20 * size);
  const label = () => {
    for (const [button, left] of new Map([
      [earlier, start],
      [more, items.length - end],
    ])) {
      button.hidden = !left;
      button.dataset.left = left.toLocaleString("en"); // which print shows
      button.textContent = `Show ${button.className} (${button.dataset.left} left)`;
    }
  };
  const extend = () => {
    const fewLeft = items.length - end - step() < size / 2;
    const added = items.slice(end, fewLeft ? items.length : end + step()).map(draw);
    list.append(...added);
    end += added.length;
    label();
    return added[0];
  };
  const extendBack = () => {
    const added = items.slice(Math.max(0, start - step()), start).map(draw);
    list.prepend(...added);
    start -= added.length;
    label();
    return added[added.length - 1];
  };
  // The button may go, so the focus moves to where the reader goes on.
  /** @param {HTMLElement} item */
  const focus = (item) => (item.querySelector("button") ?? item).focus();
  more.addEventListener("click", () => focus(extend()));
  earlier.addEventListener("click", () => focus(extendBack()));
  extend();
  return element("div", {}, ...(start ? [earlier] : []), list, more);
}

/** @param {number} image */
export function pictureOrName(image) {
  const src = pictureSource(image);
  return src
    ? element("img", { loading: "lazy", src, alt: data.ids[image] })
    : element("span", { className: "unpictured" }, fileName(image));
}

/**
 * @param {number} image
 * @param {number[]} among the images that the arrows go through, once it is enlarged
 * @param {string} [note]
 * @param {boolean} [wrong] whether the note is a warning
 */
export function tile(image, among, note = "", wrong = false) {
  const onclick = () => enlarge(image, among);
  const made = element(
    "button",
    { className: "tile", title: data.ids[image], onclick },
    pictureOrName(image),
  );
  if (note) made.append(element("span", { className: wrong ? "note wrong" : "note" }, note));
  return made;
}
