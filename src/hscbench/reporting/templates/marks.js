// How each group looks on the map.

import { shape } from "./dom.js";

// They differ in lightness too, and show on white and on black.
const COLOURS = [
  "#3b6fe0",
  "#f58a1f",
  "#1f9e4a",
  "#d81e2c",
  "#8f35c4",
  "#4fd0e0",
  "#8a5a2b",
  "#f58fd0",
  "#d9cb1e",
  "#7d8590",
];
// Shapes help those who see few colours. Seven, with ten colours, make seventy different marks.
const OUTLINES = [
  "M-1 0A1 1 0 0 0 1 0A1 1 0 0 0-1 0",
  "M-.85-.85H.85V.85H-.85Z",
  "M0-1.2L1.2 1H-1.2Z",
  "M0-1.25L1.25 0 0 1.25-1.25 0Z",
  "M0 1.2L1.2-1H-1.2Z",
  "M-.4-1.2H.4V-.4H1.2V.4H.4V1.2H-.4V.4H-1.2V-.4H-.4Z",
  "M1.2 0L-1 1.2V-1.2Z",
];
const PATHS = OUTLINES.map((outline) => new Path2D(outline));

/**
 * For a canvas. The path has a radius of about 1.
 * @param {number} group
 */
export const markOf = (group) => ({
  colour: COLOURS[group % COLOURS.length],
  path: PATHS[group % PATHS.length],
});

/**
 * For a legend.
 * @param {number} group
 */
export function swatch(group) {
  const path = shape("path", { d: OUTLINES[group % OUTLINES.length], fill: markOf(group).colour });
  return shape("svg", { viewBox: "-1.3 -1.3 2.6 2.6", "aria-hidden": "true" }, path);
}
