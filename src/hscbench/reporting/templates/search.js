// Finds images by a part of their name, or by a whole path.

import { amend, go, view, watch } from "./address.js";
import { data, rowsOf } from "./collection.js";
import { counted, one, remark } from "./dom.js";
import { paged, tile } from "./lists.js";
import { savingButtons } from "./saving.js";

const box = one("#search", HTMLInputElement);
/** @type {string[] | undefined} */
let searchable;

/** @param {string} text */
const folded = (text) => text.normalize("NFC").toLowerCase().replaceAll("\\", "/");

/**
 * File managers and terminals copy a path in quotes, or as a URL.
 * @param {string} text
 */
function bare(text) {
  const path = text.trim().replace(/^["'“‘](.+)["'”’]$/s, "$1");
  try {
    return path.startsWith("file://") ? decodeURIComponent(path) : path.replaceAll("\\ ", " ");
  } catch {
    return path; // it ends in half an escape
  }
}

/**
 * Whole names come first. A pasted path may hold more folders than an id does.
 * @param {string} wanted
 */
function matching(wanted) {
  searchable ??= data.ids.map((id) => `/${folded(id)}`);
  /** @type {number[][]} */
  const [whole, partial] = [[], []];
  searchable.forEach((id, image) => {
    if (id.endsWith(`/${wanted}`) || wanted.endsWith(id)) whole.push(image);
    else if (id.includes(wanted)) partial.push(image);
  });
  return whole.concat(partial);
}

/** @param {number[]} images */
function results(images) {
  if (!images.length) return [remark("No clustered image has that name.")];
  return [
    remark(`${counted(images.length, "file")} found. Choose one to see where each method put it.`),
    savingButtons("found", () => rowsOf(images)),
    paged(images, (image) => tile(image, images, data.ids[image]), {
      size: 30,
      className: "tiles",
    }),
  ];
}

function draw() {
  if (box.value !== view.search) box.value = view.search;
  const wanted = folded(bare(view.search));
  one("#found").replaceChildren(...(wanted ? results(matching(wanted)) : []));
}

export function startSearch() {
  box.addEventListener("input", () => {
    (view.search ? amend : go)({ part: "explore", search: box.value });
    one("#explore").scrollIntoView(); // the box stays in view as the page scrolls; its results do not
  });
  watch(["search"], draw);
}
