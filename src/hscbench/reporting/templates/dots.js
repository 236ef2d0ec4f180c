// What the map holds in the current view: its dots, their groups, and those that are picked.

import { numbersIn, view } from "./address.js";
import {
  clustersOf,
  currentCluster,
  currentMethod,
  data,
  labelled,
  typicalFirst,
} from "./collection.js";

/** @typedef {{ image: number, x: number, y: number }} Dot */

const STEPS = 1000; // along a side, as in contents.py
const MARGIN = 0.03;
/** @type {Map<string, Dot[]>} */
const dotsByFeature = new Map();

/** Labels that were made elsewhere are shown on the best feature's map. */
export function mappedFeature() {
  const { feature } = currentMethod();
  return Object.hasOwn(data.maps, feature) ? feature : Object.keys(data.maps)[0];
}

export function currentDots() {
  const feature = mappedFeature();
  /** @param {number} step */
  const share = (step) => MARGIN + ((1 - 2 * MARGIN) * step) / STEPS;
  const [xs, ys] = data.maps[feature];
  const dots =
    dotsByFeature.get(feature) ??
    data.mapped.map((image, place) => ({ image, x: share(xs[place]), y: share(ys[place]) }));
  dotsByFeature.set(feature, dots);
  return dots;
}

/** The classes or the clusters: their names, and each image's number among those. */
export function currentGroups() {
  if (labelled && view.colour === "class") {
    return { kind: "class", names: data.classes, numbers: data.labels };
  }
  const method = currentMethod();
  const names = clustersOf(method).map(({ number }) => `${number}`);
  return { kind: "cluster", names, numbers: method.labels };
}

export const currentRegion = () => numbersIn(view.region, 4);

/** The images of the picked group that lie in the picked region; null if nothing is picked. */
export function pickedImages() {
  const { names, numbers } = currentGroups();
  const [group, region] = [names.indexOf(view.group), currentRegion()];
  /** @param {number} image */
  const inGroup = (image) => group < 0 || numbers[image] === group;
  if (!region)
    return group < 0 ? null : typicalFirst(currentMethod(), [...data.ids.keys()].filter(inGroup));
  const [left, top, right, bottom] = region;
  return currentDots()
    .filter(({ x, y }) => left <= x && x <= right && top <= y && y <= bottom)
    .map(({ image }) => image)
    .filter(inGroup);
}

/** Those that stand out: the picked ones, or else those of the cluster that is shown above. */
export const litImages = () => pickedImages() ?? currentCluster()?.members;
