// The data of reporting/explorer/contents.py. An image is its row.

import { view } from "./address.js";
import { counted, one } from "./dom.js";

/**
 * @typedef {object} Method
 * @property {string} feature
 * @property {string} algorithm
 * @property {number[]} labels
 * @property {number[] | null} typicality
 * @property {number[][]} matching
 * @property {{ leaves: number[], links: number[][][], tallest: number } | null} tree
 * @property {Cluster[]} [clusters] once `clustersOf` has worked them out
 */

/**
 * @typedef {object} Cluster
 * @property {number} number
 * @property {number[]} members
 * @property {Map<number, number>} counts of each class
 * @property {number} commonest class
 */

/**
 * @typedef {object} Oddities
 * @property {string} feature
 * @property {number[][] | null} duplicates
 * @property {[number, string][]} outliers
 * @property {number[][]} doubtful
 */

/**
 * @typedef {object} Contents
 * @property {string[]} ids
 * @property {string[]} classes
 * @property {number[]} labels
 * @property {Method[]} methods
 * @property {number[]} mapped
 * @property {Record<string, number[][]>} maps
 * @property {Oddities} oddities
 * @property {{ feature: string, steps: number[][] } | null} similar
 * @property {number[]} pictured
 * @property {number[]} picture_lengths
 */

/**
 * @param {string} text
 * @returns {Promise<Contents>}
 */
function unpack(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  const unzipped = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(unzipped).json();
}

export const data = await unpack(one("#contents").textContent);
export const labelled = data.classes.length > 0;
export const sampled = data.mapped.length < data.ids.length;

const pictureText = one("#pictures").textContent;
const pictureOf = new Map(data.pictured.map((image, place) => [image, place]));
const pictureStarts = [0];
data.picture_lengths.forEach((length, place) => {
  pictureStarts.push(pictureStarts[place] + length);
});

/** @param {number} image */
export const isPictured = (image) => pictureOf.has(image);

/** @param {number} image */
export function pictureSource(image) {
  const place = pictureOf.get(image);
  if (place === undefined) return null;
  return `data:image/webp;base64,${pictureText.slice(pictureStarts[place], pictureStarts[place + 1])}`;
}

/** @param {number} image */
export const classOf = (image) => data.classes[data.labels[image]];

/** @param {number} image */
export const fileName = (image) => data.ids[image].replace(/.*\//s, "");

/** @param {Method} method */
export const nameOf = (method) => `${method.algorithm} on ${method.feature}`;

/**
 * A method as the address names it.
 * @param {Method} method
 */
export const keyOf = (method) => `${method.feature}/${method.algorithm}`;

/** The best, unless the address names another. */
export const currentMethod = () =>
  data.methods.find((method) => keyOf(method) === view.method) ?? data.methods[0];

/** Undefined while all are shown. */
export const currentCluster = () =>
  clustersOf(currentMethod()).find(({ number }) => `${number}` === view.cluster);

/**
 * The changes that choose a method. Clusters and places on a map are of one method only.
 * @param {Method} method
 */
export function choosing(method) {
  const own = { cluster: "", marked: "", region: "", zoom: "" };
  const dropped = view.colour === "class" ? own : { ...own, group: "" };
  return { method: keyOf(method), ...(method === currentMethod() ? {} : dropped) };
}

/** @param {Method} method */
export function clustersOf(method) {
  if (method.clusters) return method.clusters;
  /** @type {Cluster[]} */
  const clusters = [];
  method.labels.forEach((number, image) => {
    clusters[number] ??= { number, members: [], counts: new Map(), commonest: 0 };
    const { members, counts } = clusters[number];
    members.push(image);
    counts.set(data.labels[image], (counts.get(data.labels[image]) ?? 0) + 1);
  });
  for (const cluster of clusters) {
    [[cluster.commonest]] = [...cluster.counts].sort((a, b) => b[1] - a[1] || a[0] - b[0]);
  }
  method.clusters = clusters;
  return clusters;
}

/**
 * @param {Method} method
 * @param {number} image
 */
export const clusterOf = (method, image) => clustersOf(method)[method.labels[image]];

/**
 * @param {Method} method
 * @param {number[]} images
 */
export const typicalFirst = ({ typicality }, images) =>
  typicality ? images.toSorted((a, b) => typicality[b] - typicality[a]) : [...images];

/**
 * @param {Method} method
 * @param {number} image
 */
export const isMisplaced = (method, image) =>
  clusterOf(method, image).commonest !== data.labels[image];

/** @param {Cluster} cluster */
export function describeCluster({ members, commonest, counts }) {
  const share = Math.round((100 * (counts.get(commonest) ?? 0)) / members.length);
  return (
    counted(members.length, "image") + (labelled ? `, ${share}% “${data.classes[commonest]}”` : "")
  );
}

/**
 * The nearest first. Null for an image outside the sample.
 * @param {number} image
 */
export function similarTo(image) {
  const place = data.mapped.indexOf(image);
  if (place < 0 || !data.similar) return null;
  return data.similar.steps.map((steps) => data.mapped[place + steps[place]]);
}

/**
 * Images as the rows of a table, with their clusters under the current method.
 * @param {number[]} images
 * @returns {import("./saving.js").Rows}
 */
export function rowsOf(images) {
  const method = currentMethod();
  /** @param {number} image */
  const row = (image) => [
    data.ids[image],
    ...(labelled ? [classOf(image)] : []),
    method.labels[image],
  ];
  return [["id", ...(labelled ? ["class"] : []), "cluster"], ...images.map(row)];
}
