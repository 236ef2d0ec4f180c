// What may be wrong with the collection itself.

import { classOf, data, fileName, labelled } from "./collection.js";
import { counted, element, one, remark } from "./dom.js";
import { paged, tile } from "./lists.js";
import { savingButtons } from "./saving.js";

/**
 * @param {string} id
 * @param {string} title
 * @param {string} explanation
 * @param {HTMLElement[]} list
 */
const oddity = (id, title, explanation, list) =>
  element("div", { id }, element("h4", {}, title), remark(explanation), ...list);

/** @param {number[]} images */
function copies(images) {
  const differ = new Set(images.map(classOf)).size > 1;
  /** @param {number} image */
  const draw = (image) => tile(image, images, differ ? classOf(image) : fileName(image), differ);
  return paged(images, draw, { size: 12, className: "tiles group" });
}

function nearDuplicates() {
  const groups = data.oddities.duplicates;
  if (!groups) return oddity("duplicates", "Near-duplicates", "Finding them needs the photos.", []);
  const rows = () => [
    ["group", "id"],
    ...groups.flatMap((images, group) => images.map((image) => [group, data.ids[image]])),
  ];
  const explanation =
    "The same picture, perhaps resized, compressed, brighter, mirrored, turned by quarters or " +
    "cropped by up to 15%. The whole collection was searched, and duplicates.csv lists the groups.";
  return oddity(
    "duplicates",
    `Near-duplicates: ${counted(groups.length, "group")}`,
    explanation + (labelled ? " Red labels mark a group whose classes differ." : ""),
    groups.length
      ? [
          savingButtons("duplicates", rows),
          paged(groups, copies, { size: 12, className: "groups" }),
        ]
      : [],
  );
}

/**
 * @param {string} name
 * @param {number[]} images
 * @param {string[]} notes
 * @param {() => import("./saving.js").Rows} rows
 */
function notedImages(name, images, notes, rows) {
  /** @param {number} place */
  const draw = (place) => tile(images[place], images, notes[place]);
  const list = paged([...images.keys()], draw, { size: 24, className: "tiles" });
  return images.length ? [savingButtons(name, rows), list] : [];
}

function outliers() {
  const found = data.oddities.outliers;
  const images = found.map(([image]) => image);
  const notes = found.map(([, feature]) => `by ${feature}`);
  const rows = () => [
    ["id", "feature"],
    ...found.map(([image, feature]) => [data.ids[image], feature]),
  ];
  return oddity(
    "outliers",
    `Outliers: ${counted(images.length, "image")}`,
    "Images that are unusually far from all others under some feature, the furthest first, as in outliers.csv.",
    notedImages("outliers", images, notes, rows),
  );
}

function doubtfulLabels() {
  const { feature, doubtful } = data.oddities;
  const images = doubtful.map(([image]) => image);
  const cells = doubtful.map(([image, code]) => [
    data.ids[image],
    classOf(image),
    data.classes[code],
  ]);
  const notes = cells.map(([, own, theirs]) => `${own} → ${theirs}`);
  return oddity(
    "doubtful-labels",
    `Doubtful labels: ${counted(images.length, "image")}`,
    `Images whose ten nearest neighbours under ${feature} all have another label, with the ` +
      "commonest of those, as in doubtful_labels.csv. The label may be wrong, or the feature weak.",
    notedImages("doubtful_labels", images, notes, () => [["id", "label", "suggested"], ...cells]),
  );
}

export function drawOddities() {
  const parts = [nearDuplicates()];
  if (data.oddities.feature) parts.push(outliers());
  if (data.oddities.feature && labelled) parts.push(doubtfulLabels());
  one("#oddities div").replaceChildren(...parts);
}
