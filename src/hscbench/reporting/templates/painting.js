// Paints the map on its canvas.

import { Camera } from "./camera.js";
import { shortened } from "./dom.js";
import { currentDots, currentGroups, litImages } from "./dots.js";
import { markOf } from "./marks.js";

/** @import { Dot } from "./dots.js" */

const MOST_NAMES = 20; // more would hide the dots
const FEWEST_NAMED = 5; // dots in view
const FADED = "#8883";

/** @param {number[]} values */
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Dot[]} dots in pixels
 * @param {{ colour: string, path: Path2D }} mark
 * @param {number} radius
 */
function paintDots(pen, dots, { colour, path }, radius) {
  pen.fillStyle = colour;
  for (const { x, y } of dots) {
    pen.setTransform(radius, 0, 0, radius, x, y);
    pen.fill(path);
  }
  pen.resetTransform();
}

/**
 * A group's name stands on it, so that no one has to match colours, unless it would cover another.
 * @param {CanvasRenderingContext2D} pen
 * @param {[string, Dot[]][]} groups their names, and their dots in pixels
 * @param {number} height of the text
 */
function paintNames(pen, groups, height) {
  const { color, backgroundColor, fontFamily } = getComputedStyle(document.body);
  const font = `600 ${height}px ${fontFamily}`;
  Object.assign(pen, { font, textAlign: "center", lineJoin: "round", lineWidth: height / 3 });
  Object.assign(pen, { fillStyle: color, strokeStyle: backgroundColor });
  /** @type {{ x: number, y: number, half: number }[]} */
  const placed = [];
  for (const [name, dots] of groups.filter(([, dots]) => dots.length >= FEWEST_NAMED)) {
    const words = shortened(name, 16);
    const half = (pen.measureText(words).width + pen.lineWidth) / 2;
    const x = Math.max(half, Math.min(median(dots.map(({ x }) => x)), pen.canvas.width - half));
    const y = Math.max(height, median(dots.map(({ y }) => y)));
    const near = placed.filter((other) => Math.abs(other.y - y) < height);
    if (near.some((other) => Math.abs(other.x - x) < other.half + half)) continue;
    placed.push({ x, y, half });
    pen.strokeText(words, x, y);
    pen.fillText(words, x, y);
  }
}

/** @param {HTMLCanvasElement} canvas */
export function paint(canvas) {
  const pen = canvas.getContext("2d");
  if (!pen || !canvas.clientWidth) return;
  const density = Math.max(2, devicePixelRatio); // print is finer than a screen
  const size = Math.round(density * canvas.clientWidth);
  Object.assign(canvas, { width: size, height: size }); // which clears it

  const [camera, dots, { names, numbers }] = [Camera.current(), currentDots(), currentGroups()];
  /** @param {number} count of dots; the fewer, the larger */
  const radiusOf = (count) => {
    const share = Math.max(0.002, Math.min(0.13 / Math.sqrt(count), 0.007));
    return Math.max(density, Math.min(size * share * Math.sqrt(camera.scale), 7 * density));
  };
  const lit = litImages();
  const isLit = new Set(lit);
  const inFrame = dots
    .map((dot) => ({ image: dot.image, ...camera.toFrame(dot) }))
    .filter(({ x, y }) => 0 <= x && x <= 1 && 0 <= y && y <= 1)
    .map(({ image, x, y }) => ({ image, x: size * x, y: size * y }));
  const groups = Map.groupBy(inFrame, ({ image }) =>
    !lit || isLit.has(image) ? numbers[image] : -1,
  );

  paintDots(pen, groups.get(-1) ?? [], { ...markOf(0), colour: FADED }, radiusOf(dots.length));
  groups.delete(-1);
  const radius = radiusOf(Math.min(dots.length, lit?.length ?? Infinity));
  const largestFirst = [...groups].sort((a, b) => b[1].length - a[1].length);
  for (const [group, own] of largestFirst) paintDots(pen, own, markOf(group), radius);
  if (groups.size > MOST_NAMES) return;
  paintNames(
    pen,
    largestFirst.map(([group, own]) => [names[group], own]),
    12 * density,
  );
}
