
// The map of a feature's neighbour graph.

const canvas = one("#map canvas");
const MAP_STEPS = 1000;
const MAP_MARGIN = 0.03;
let mapPoints = null;

/** Hues a golden angle apart never repeat, and three lightnesses part those that come close. */
const colourOf = (number) =>
  `oklch(${[62, 76, 50][number % 3]}% ${[0.17, 0.14, 0.15][number % 3]} ${(250 + 137.508 * number) % 360})`;
const mapShare = (step) => MAP_MARGIN + ((1 - 2 * MAP_MARGIN) * step) / MAP_STEPS;

function drawLegend(names, choose) {
  const entry = (name, number) => {
    const swatch = element("i", { style: `background:${colourOf(number)}` });
    return choose
      ? element("button", { onclick: () => choose(number) }, swatch, name)
      : element("span", {}, swatch, name);
  };
  const entries = names.map((name, number) => [name, number]);
  one("#legend").replaceChildren(paged(entries, (each) => entry(...each), 100, "legend"));
}

/** The images of `chosen`, a cluster, stand out. */
function drawMap(method, chosen) {
  const feature = Object.hasOwn(data.maps, method.feature) ? method.feature : Object.keys(data.maps)[0];
  one("#map").hidden = !feature;
  if (!feature) return;
  const [xs, ys] = data.maps[feature].map((steps) => steps.map(mapShare));
  const byClass = one("#colouring").value === "class";
  const size = (canvas.width = canvas.height = 1400);
  const radius = Math.max(2.6, Math.min(9, 180 / Math.sqrt(xs.length)));
  const groups = new Map();
  data.mapped.forEach((image, place) => {
    const faded = chosen !== null && method.labels[image] !== chosen;
    const colour = faded ? "#8883" : colourOf(byClass ? data.labels[image] : method.labels[image]);
    if (!groups.has(colour)) groups.set(colour, []);
    groups.get(colour).push(place);
  });
  const pen = canvas.getContext("2d");
  for (const [colour, places] of [...groups].sort((a, b) => b[1].length - a[1].length)) {
    pen.fillStyle = colour;
    for (const place of places) {
      pen.beginPath();
      pen.arc(size * xs[place], size * ys[place], radius, 0, 2 * Math.PI);
      pen.fill();
    }
  }
  mapPoints = { xs, ys, method };
  const shown = xs.length < data.ids.length ? `A sample of ${counted(xs.length, "image")}` : "The images";
  one("#map-caption").textContent =
    `${shown}, each drawn towards its nearest neighbours under ${feature}. Distances between ` +
    "groups mean little. Point at an image to see it, and click to enlarge it.";
  const numbers = clustersOf(method).map(({ number }) => `${number}`);
  const choose = (number) => show(method, number === chosen ? null : number);
  drawLegend(byClass ? data.classes : numbers, byClass ? null : choose);
}

function imageUnder({ offsetX, offsetY }) {
  const { xs, ys } = mapPoints;
  let [nearest, least] = [null, 24];
  xs.forEach((x, place) => {
    const gap = Math.hypot(x * canvas.clientWidth - offsetX, ys[place] * canvas.clientHeight - offsetY);
    if (gap < least) [nearest, least] = [data.mapped[place], gap];
  });
  return nearest;
}

canvas.addEventListener("pointermove", (event) => {
  const [image, pointed] = [imageUnder(event), one("#pointed")];
  pointed.hidden = image === null;
  if (image === null) return;
  const where = `Cluster ${mapPoints.method.labels[image]}${labelled ? `, ${classOf(image)}` : ""}`;
  const picture = pictureOf.has(image) ? [pictureOrName(image)] : [];
  pointed.replaceChildren(...picture, element("div", {}, data.ids[image]), element("div", {}, where));
  const beside = (at, length, room) => `${Math.max(0, at > room / 2 ? at - length - 14 : at + 14)}px`;
  pointed.style.left = beside(event.offsetX, pointed.offsetWidth, canvas.clientWidth);
  pointed.style.top = beside(event.offsetY, pointed.offsetHeight, canvas.clientHeight);
});
canvas.addEventListener("pointerleave", () => (one("#pointed").hidden = true));
canvas.addEventListener("click", (event) => {
  const image = imageUnder(event);
  if (image !== null) enlarge(image);
});
