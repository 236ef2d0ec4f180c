// The map's controls, its legend, its preview, and the images that are picked on it.

import { go, view, watch } from "./address.js";
import { Camera, moveCamera, showWholeMap } from "./camera.js";
import {
  classOf,
  currentMethod,
  data,
  fileName,
  isPictured,
  labelled,
  rowsOf,
  sampled,
} from "./collection.js";
import { all, counted, element, linkButton, one, remark } from "./dom.js";
import { currentDots, currentGroups, currentRegion, mappedFeature, pickedImages } from "./dots.js";
import { distance, followGestures, WHOLE_FRAME, ZOOM_STEP } from "./gestures.js";
import { enlarge, paged, pictureOrName, tile } from "./lists.js";
import { swatch } from "./marks.js";
import { paint } from "./painting.js";
import { savingButtons } from "./saving.js";

/** @import { Point } from "./camera.js" */

const REACH = 24; // pixels from the pointer to a dot
const part = "map";
const canvas = one("#map canvas", HTMLCanvasElement);
const colouring = one("#colouring", HTMLSelectElement);
const picking = one("#picking", HTMLInputElement);
const preview = one("#pointed");
/** @type {number | undefined} */
let previewed;

/** @param {Point} point */
function imageNear(point) {
  const camera = Camera.current();
  const target = camera.toMap(point);
  let least = REACH / canvas.clientWidth / camera.scale;
  let nearest;
  for (const dot of currentDots()) {
    const gap = distance(dot, target);
    if (gap < least) [nearest, least] = [dot.image, gap];
  }
  return nearest;
}

/**
 * @param {Point | null} point
 * @param {boolean} [byTouch]
 */
function showPreview(point, byTouch = false) {
  const image = point ? imageNear(point) : undefined;
  previewed = image;
  preview.hidden = image === undefined;
  if (!point || image === undefined) return;
  const where = `Cluster ${currentMethod().labels[image]}${labelled ? `, ${classOf(image)}` : ""}`;
  const lines = [data.ids[image], where].map((words) => element("div", {}, words));
  preview.replaceChildren(isPictured(image) ? pictureOrName(image) : "", ...lines);
  if (byTouch) preview.append(linkButton("Enlarge", () => enlarge(image, [image])));
  const side = canvas.clientWidth;
  /** @type {(share: number, length: number) => string} */
  const beside = (share, length) =>
    `${Math.max(0, side * share + (share > 0.5 ? -length - 14 : 14))}px`;
  preview.style.left = beside(point.x, preview.offsetWidth);
  preview.style.top = beside(point.y, preview.offsetHeight);
}

/**
 * A finger cannot hover, so its first tap previews and its second enlarges.
 * @param {Point} point
 * @param {boolean} byTouch
 */
function tap(point, byTouch) {
  const image = imageNear(point);
  if (image === undefined || (byTouch && image !== previewed)) showPreview(point, byTouch);
  else enlarge(image, [image]);
}

/**
 * The left, top, right and bottom of a box with these corners.
 * @param {Point} a
 * @param {Point} b
 */
const edges = (a, b) => [
  Math.min(a.x, b.x),
  Math.min(a.y, b.y),
  Math.max(a.x, b.x),
  Math.max(a.y, b.y),
];

/**
 * @param {Point} from
 * @param {Point} to
 */
function outline(from, to) {
  const [left, top, right, bottom] = edges(from, to);
  one("#region").hidden = false;
  one("#region").style.inset = [top, 1 - right, 1 - bottom, left]
    .map((share) => `${100 * share}%`)
    .join(" ");
}

/**
 * @param {Point} from
 * @param {Point} to
 */
function pick(from, to) {
  const camera = Camera.current();
  const region = edges(camera.toMap(from), camera.toMap(to)).map((each) => Number(each.toFixed(4)));
  picking.checked = false;
  go({ part, region: region.join() });
  drawMap(); // even if the region is as it was
  one("#picked .saving").scrollIntoView({ block: "nearest" });
}

/** While all of the map is in view, one finger scrolls the page past it. */
function claimTouches() {
  canvas.style.touchAction = view.zoom || picking.checked ? "none" : "pan-y";
}

function drawMap() {
  const [camera, region] = [Camera.current(), currentRegion()];
  paint(canvas);
  showPreview(null);
  claimTouches();
  one("#region").hidden = true;
  if (!region) return;
  const [left, top, right, bottom] = region;
  outline(camera.toFrame({ x: left, y: top }), camera.toFrame({ x: right, y: bottom }));
}

function drawLegend() {
  const { kind, names } = currentGroups();
  colouring.value = kind;
  /** @param {[number, string]} group */
  const entry = ([number, name]) => {
    const onclick = () => go({ part, group: view.group === name ? "" : name });
    return element(
      "button",
      { onclick, ariaPressed: `${view.group === name}` },
      swatch(number),
      name,
    );
  };
  one("#legend").replaceChildren(
    paged([...names.entries()], entry, { size: 100, className: "legend" }),
  );
  const shown = sampled ? `A sample of ${counted(data.mapped.length, "image")}` : "The images";
  one("#map-caption").textContent =
    `${shown}, each drawn towards its nearest neighbours under ${mappedFeature()}. ` +
    "Distances between groups mean little.";
}

/** @param {number[]} images */
function pickedList(images) {
  const { kind, names } = currentGroups();
  const group = names.includes(view.group) ? ` of ${kind} ${view.group}` : "";
  const region = currentRegion() ? ` in the region${sampled ? ", from the sample" : ""}` : "";
  const clear = linkButton("Clear", () => {
    go({ part, group: "", region: "" });
    canvas.focus({ preventScroll: true });
  });
  /** @param {number} image */
  const note = (image) => {
    if (!labelled) return fileName(image);
    return kind === "class" && group ? `Cluster ${currentMethod().labels[image]}` : classOf(image);
  };
  return [
    remark(`${counted(images.length, "image")}${group}${region}. `, clear),
    savingButtons("picked", () => rowsOf(images)),
    paged(images, (image) => tile(image, images, note(image)), { size: 18, className: "tiles" }),
  ];
}

function drawPicked() {
  for (const button of all(".legend button"))
    button.ariaPressed = `${button.textContent === view.group}`;
  const images = pickedImages()?.sort((a, b) => Number(isPictured(b)) - Number(isPictured(a)));
  one("#picked").replaceChildren(...(images ? pickedList(images) : []));
}

export function startMap() {
  one("#map").hidden = !mappedFeature();
  if (!mappedFeature()) return;
  colouring.onchange = () =>
    go({ part, colour: colouring.value === "class" ? "class" : "", group: "" });
  picking.onchange = claimTouches;
  one("#zoom-in").onclick = () => moveCamera(ZOOM_STEP);
  one("#zoom-out").onclick = () => moveCamera(1 / ZOOM_STEP);
  one("#whole-map").onclick = showWholeMap;
  one("#in-view").onclick = () => pick(...WHOLE_FRAME);
  followGestures(canvas, {
    hover: showPreview,
    tap,
    isPicking: () => picking.checked,
    outline,
    pick,
  });

  watch(["method", "colour"], drawLegend);
  watch(["method", "colour", "group", "region"], drawPicked);
  watch(["method", "cluster", "colour", "group", "region", "zoom"], drawMap);
  addEventListener("resize", drawMap);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawMap);
}
