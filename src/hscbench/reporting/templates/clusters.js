// The images of the current method's clusters.

import { go, goTo, view, watch } from "./address.js";
import {
  classOf,
  clustersOf,
  currentCluster,
  currentMethod,
  data,
  describeCluster,
  isMisplaced,
  isPictured,
  labelled,
  rowsOf,
  typicalFirst,
} from "./collection.js";
import { counted, element, linkButton, one, remark } from "./dom.js";
import { paged, tile } from "./lists.js";
import { savingButtons } from "./saving.js";

/** @import { Cluster } from "./collection.js" */

const IN_A_GLIMPSE = 10;
const IN_THE_OPENING = 20;
const chooser = one("#cluster", HTMLSelectElement);
const doubtful = one("#doubtful", HTMLInputElement);
const misplaced = one("#misplaced", HTMLInputElement);

/**
 * Its images in the chosen order, less those that are filtered out.
 * @param {Cluster} cluster
 */
function inView(cluster) {
  const method = currentMethod();
  const images = typicalFirst(method, cluster.members);
  if (doubtful.checked) images.reverse();
  return misplaced.checked ? images.filter((image) => isMisplaced(method, image)) : images;
}

/**
 * @param {number} image
 * @param {number[]} among
 */
function memberTile(image, among) {
  const made = tile(image, among, isMisplaced(currentMethod(), image) ? classOf(image) : "", true);
  if (data.ids[image] === view.marked) {
    made.classList.add("marked");
    made.ariaCurrent = "true";
  }
  return made;
}

/**
 * A glimpse is of images that have thumbnails, where any do.
 * @param {number[]} images
 */
function picturedIfAny(images) {
  const pictured = images.filter(isPictured);
  return pictured.length ? pictured : images;
}

/** @param {Cluster} cluster */
function glimpse(cluster) {
  const images = inView(cluster);
  const open = () => goTo({ part: "clusters", cluster: `${cluster.number}`, marked: "" });
  const about = element("span", { className: "soft" }, describeCluster(cluster));
  const tiles = picturedIfAny(images)
    .slice(0, IN_A_GLIMPSE)
    .map((image) => memberTile(image, images));
  return element(
    "div",
    { className: "glimpse" },
    element("h4", {}, linkButton(`Cluster ${cluster.number}`, open), " · ", about),
    element("div", { className: "tiles" }, ...tiles),
  );
}

function allClusters() {
  const clusters = clustersOf(currentMethod());
  return [
    remark(`Showing up to ${IN_A_GLIMPSE} images of each cluster.`),
    savingButtons("clusters", () => rowsOf(clusters.flatMap(inView))),
    paged(clusters, glimpse, { size: 12 }),
  ];
}

/** @param {Cluster} cluster */
function oneCluster(cluster) {
  const images = inView(cluster);
  const including = images.indexOf(data.ids.indexOf(view.marked));
  return [
    remark(`Showing ${counted(images.length, "image")}.`),
    savingButtons(`cluster_${cluster.number}`, () => rowsOf(images)),
    paged(images, (image) => memberTile(image, images), {
      size: 200,
      className: "tiles",
      including,
    }),
  ];
}

function drawChooser() {
  const clusters = clustersOf(currentMethod());
  chooser.replaceChildren(new Option(`All ${clusters.length.toLocaleString("en")}`, ""));
  for (const each of clusters) {
    chooser.append(new Option(`${each.number}: ${describeCluster(each)}`, `${each.number}`));
  }
}

function drawMembers() {
  const cluster = currentCluster();
  chooser.value = `${cluster?.number ?? ""}`;
  doubtful.checked = view.order === "doubtful";
  misplaced.checked = labelled && view.only === "misplaced";
  one("#members").replaceChildren(...(cluster ? oneCluster(cluster) : allClusters()));
}

/** Without labels, a page opens with the best method's groups. */
function drawOpening() {
  const [best] = data.methods;
  const typical = clustersOf(best)
    .slice(0, IN_THE_OPENING)
    .map(({ members }) => picturedIfAny(typicalFirst(best, members))[0]);
  const tiles = typical.map((image, number) => tile(image, typical, `Cluster ${number}`));
  one("#glimpse").append(
    element("div", { className: "tiles" }, ...tiles),
    remark("The most typical image of each of the largest clusters."),
  );
}

export function startClusters() {
  const part = "clusters";
  chooser.onchange = () => go({ part, cluster: chooser.value, marked: "" });
  doubtful.onchange = () => go({ part, order: doubtful.checked ? "doubtful" : "" });
  misplaced.onchange = () => go({ part, only: misplaced.checked ? "misplaced" : "" });
  watch(["method"], drawChooser);
  watch(["method", "cluster", "order", "only", "marked"], drawMembers);
  if (!labelled) drawOpening();
}
