// One image, enlarged: those most like it, and where each method put it.

import { amend, go, goTo, view, watch } from "./address.js";
import {
  choosing,
  classOf,
  clusterOf,
  currentMethod,
  data,
  describeCluster,
  isMisplaced,
  isPictured,
  labelled,
  nameOf,
  rowsOf,
  sampled,
  similarTo,
  typicalFirst,
} from "./collection.js";
import { element, linkButton, one, remark } from "./dom.js";
import { browsed, pictureOrName, tile } from "./lists.js";
import { copyOnClick, savingButtons } from "./saving.js";

const dialog = one("#enlarged", HTMLDialogElement);
const previous = one("#previous", HTMLButtonElement);
const next = one("#next", HTMLButtonElement);

/** @param {number} image */
function placings(image) {
  /** @param {import("./collection.js").Method} method */
  const row = (method) => {
    const cluster = clusterOf(method, image);
    const shown = { part: "clusters", cluster: `${cluster.number}`, marked: data.ids[image] };
    const open = () => goTo({ ...choosing(method), ...shown, only: "", image: "" });
    const className = isMisplaced(method, image) ? "wrong" : "";
    const where = [
      linkButton(`Cluster ${cluster.number}`, open),
      " · ",
      element("span", { className }, describeCluster(cluster)),
    ];
    const text = { className: "text" };
    return element("tr", {}, element("td", text, nameOf(method)), element("td", text, ...where));
  };
  const rows = () => [
    ["feature", "algorithm", "cluster"],
    ...data.methods.map(({ feature, algorithm, labels }) => [feature, algorithm, labels[image]]),
  ];
  return [
    element("h4", {}, "Where each method put it"),
    element("table", { className: "prose" }, element("tbody", {}, ...data.methods.map(row))),
    savingButtons("placings", rows),
  ];
}

/** @param {number} image */
function similar(image) {
  if (!data.similar) return [];
  const images = similarTo(image);
  if (!images) return [remark("Similar images are known only for the sample that is on the map.")];
  /** @param {number} other */
  const draw = (other) => tile(other, images, classOf(other), classOf(other) !== classOf(image));
  return [
    element(
      "h4",
      {},
      `Most like it${sampled ? " in the sample" : ""}, under ${data.similar.feature}`,
    ),
    element("div", { className: "tiles" }, ...images.map(draw)),
    savingButtons("similar", () => rowsOf(images)),
  ];
}

/**
 * An image that came by its address is in no list, so the arrows go through its cluster.
 * @param {number} image
 */
function listOf(image) {
  const method = currentMethod();
  if (browsed.includes(image) || !method) return browsed;
  return typicalFirst(method, clusterOf(method, image).members);
}

/** @param {number} image */
function aimArrows(image) {
  const among = listOf(image);
  const place = among.indexOf(image);
  for (const [button, step] of new Map([
    [previous, -1],
    [next, 1],
  ])) {
    const other = place < 0 ? undefined : among[place + step];
    // A button that is disabled outright would drop the focus.
    button.ariaDisabled = `${other === undefined}`;
    button.onclick = other === undefined ? null : () => amend({ image: data.ids[other] });
  }
}

function draw() {
  const image = data.ids.indexOf(view.image);
  if (image < 0) return dialog.close();
  aimArrows(image);
  one(".large").replaceChildren(isPictured(image) ? pictureOrName(image) : "");
  one("#name").textContent = data.ids[image];
  one("#class").textContent = labelled ? `of the class ${classOf(image)}` : "";
  one("#similar").replaceChildren(...similar(image));
  one("#placings").replaceChildren(...(data.methods.length ? placings(image) : []));
  const hadFocus = dialog.contains(document.activeElement);
  if (!dialog.open) dialog.showModal();
  if (!hadFocus) one("#close").focus();
  one("#enlarged .rest").scrollTop = 0;
}

export function startDialog() {
  const close = () => go({ image: "" });
  one("#close").addEventListener("click", close);
  dialog.addEventListener("cancel", close);
  // Its children fill it, so only the backdrop is the dialog itself.
  dialog.addEventListener("click", ({ target }) => target === dialog && close());
  dialog.addEventListener("keydown", ({ key, altKey, metaKey }) => {
    if (altKey || metaKey) return; // those are Back and Forward
    if (key === "ArrowLeft") previous.click();
    if (key === "ArrowRight") next.click();
  });
  copyOnClick(one("#copy"), () => view.image);
  watch(["image"], draw);
}
