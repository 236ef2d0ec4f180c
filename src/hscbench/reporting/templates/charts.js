// A method's confusion matrix and the tree of its clusters. Both scale to the page's width.

import { clustersOf, data, labelled } from "./collection.js";
import { element, one, shape, shortened } from "./dom.js";
import { savingButtons } from "./saving.js";

/** @import { Method } from "./collection.js" */

const MOST_IN_A_CHART = 120;
const LABEL_WIDTH = 110;

/**
 * @param {string} className
 * @param {number} width
 * @param {number} height
 * @param {SVGElement[]} shapes
 * @param {string} caption
 */
function chart(className, width, height, shapes, caption) {
  const picture = shape("svg", {
    viewBox: `0 0 ${width} ${height}`,
    role: "img",
    "aria-label": caption,
  });
  for (const each of shapes) picture.append(each);
  const figure = element("figure", { className }, picture, element("figcaption", {}, caption));
  figure.style.flexBasis = `${width}px`;
  figure.style.maxWidth = `min(100%, ${1.25 * width}px)`;
  return figure;
}

/**
 * @param {string} text
 * @param {number} y
 */
function rowLabel(text, y) {
  return shape(
    "text",
    { x: LABEL_WIDTH - 5, y, "text-anchor": "end" },
    shortened(text, 17),
    shape("title", {}, text),
  );
}

/**
 * The whole matrix, even where the chart is cut.
 * @param {Method} method
 */
function confusionRows(method) {
  const clusters = clustersOf(method);
  const rows = data.classes.map((name, code) => [
    name,
    ...clusters.map(({ counts }) => counts.get(code) ?? 0),
  ]);
  return [["class", ...clusters.map(({ number }) => number)], ...rows];
}

/**
 * The matched classes and clusters run down the diagonal.
 * @param {Method} method
 */
function confusion(method) {
  const clusters = clustersOf(method);
  /** @type {(side: number, every: unknown[]) => number[]} */
  const inOrder = (side, every) =>
    [...new Set([...method.matching.map((pair) => pair[side]), ...every.keys()])].slice(
      0,
      MOST_IN_A_CHART,
    );
  const [rows, columns] = [inOrder(0, data.classes), inOrder(1, clusters)];
  const withCounts = Math.max(rows.length, columns.length) <= 30;
  const [wide, high, top] = withCounts ? [data.ids.length > 9999 ? 34 : 26, 22, 18] : [11, 11, 24];
  const shapes = columns.map((number, column) => {
    const turned = withCounts ? "" : " rotate(-90)";
    const transform = `translate(${LABEL_WIDTH + wide * (column + 0.5)} ${top / 2})${turned}`;
    return shape("text", { transform, "text-anchor": "middle" }, `${number}`);
  });
  rows.forEach((code, row) => {
    const y = top + high * row;
    const total = clusters.reduce((sum, { counts }) => sum + (counts.get(code) ?? 0), 0);
    shapes.push(rowLabel(data.classes[code], y + high / 2));
    columns.forEach((number, column) => {
      const [count, x] = [clusters[number].counts.get(code), LABEL_WIDTH + wide * column];
      if (!count) return;
      const shade = (count / total) ** 0.6;
      const title = shape("title", {}, `${count} of ${data.classes[code]} in cluster ${number}`);
      shapes.push(shape("rect", { x, y, width: wide, height: high, "fill-opacity": shade }, title));
      const look = {
        x: x + wide / 2,
        y: y + high / 2,
        class: shade > 0.55 ? "count inverse" : "count",
      };
      if (withCounts) shapes.push(shape("text", look, `${count}`));
    });
  });
  const cut = Math.max(data.classes.length, clusters.length) > MOST_IN_A_CHART;
  const caption =
    "Classes down, clusters across; a stronger colour is a larger share of the class." +
    (cut ? ` These are the first ${MOST_IN_A_CHART} of each.` : "");
  const figure = chart(
    "confusion",
    LABEL_WIDTH + wide * columns.length,
    top + high * rows.length,
    shapes,
    caption,
  );
  figure.append(savingButtons("confusion", () => confusionRows(method)));
  return figure;
}

/** @param {Method} method */
function dendrogram(method) {
  if (!method.tree) return null;
  const { leaves, links, tallest } = method.tree;
  const [step, span] = [leaves.length <= 20 ? 22 : 12, 240];
  const shapes = leaves.map((number, place) => {
    const commonest = labelled ? `: ${data.classes[clustersOf(method)[number].commonest]}` : "";
    return rowLabel(`${number}${commonest}`, step * (place + 0.5));
  });
  for (const link of links) {
    const points = link.map(([height, place]) => `${LABEL_WIDTH + span * height},${step * place}`);
    shapes.push(shape("polyline", { points: points.join(" ") }));
  }
  const caption =
    "The clusters' means, joined by average linkage. The last join is at a distance of " +
    `${tallest.toPrecision(3)}.`;
  return chart("dendrogram", LABEL_WIDTH + span + 4, step * leaves.length, shapes, caption);
}

/** @param {Method} method */
export function drawCharts(method) {
  const charts = [labelled ? confusion(method) : null, dendrogram(method)].filter(
    (each) => each !== null,
  );
  one("#charts .views").replaceChildren(
    ...(charts.length ? charts : ["There is nothing to draw for this method."]),
  );
}
