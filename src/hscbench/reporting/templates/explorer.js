
// The controls: which method and cluster are shown, and the search.

const IN_A_GLIMPSE = 10;
const current = { method: null, cluster: null };

function inView(method, cluster) {
  const images = typicalFirst(method, cluster.members);
  if (one("#doubtful").checked) images.reverse();
  return one("#misplaced").checked ? images.filter((image) => isMisplaced(method, image)) : images;
}

function memberTile(method, image, among) {
  return tile(image, among, isMisplaced(method, image) ? classOf(image) : "", true);
}

/** A glimpse is of images that have thumbnails, where any do. */
function picturedFirst(images) {
  const pictured = images.filter((image) => pictureOf.has(image));
  return pictured.length ? pictured : images;
}

function clusterGlimpse(method, cluster) {
  const images = inView(method, cluster);
  const open = () => {
    show(method, cluster.number);
    one("#clusters").scrollIntoView();
  };
  const link = element("button", { className: "link", onclick: open }, `Cluster ${cluster.number}`);
  const tiles = picturedFirst(images).slice(0, IN_A_GLIMPSE).map((image) => memberTile(method, image, images));
  const heading = element("h4", {}, link, " · ", element("span", { className: "soft" }, describeCluster(cluster)));
  return element("div", { className: "glimpse" }, heading, element("div", { className: "tiles" }, ...tiles));
}

function drawMembers() {
  const { method, cluster } = current;
  const clusters = clustersOf(method);
  if (cluster === null) {
    return one("#members").replaceChildren(paged(clusters, (each) => clusterGlimpse(method, each), 12, ""));
  }
  const images = inView(method, clusters[cluster]);
  one("#members").replaceChildren(
    element("p", { className: "soft" }, `Showing ${counted(images.length, "image")}.`),
    paged(images, (image) => memberTile(method, image, images), 200, "tiles"),
  );
}

function show(method, cluster) {
  if (method !== current.method) {
    const options = clustersOf(method).map((each) => new Option(`${each.number}: ${describeCluster(each)}`));
    one("#cluster").replaceChildren(new Option(`All ${options.length.toLocaleString("en")}`));
    options.forEach((option) => one("#cluster").append(option));
    drawCharts(method);
  }
  Object.assign(current, { method, cluster });
  one("#method").selectedIndex = data.methods.indexOf(method);
  one("#cluster").selectedIndex = cluster === null ? 0 : cluster + 1;
  drawMembers();
  drawMap(method, cluster);
}

let searchable = null;
const folded = (text) => text.normalize("NFC").toLowerCase().replaceAll("\\", "/");

/** Whole names come first. A pasted path may hold more folders than an id does. */
function matching(wanted) {
  searchable ??= data.ids.map((id) => `/${folded(id)}`);
  const [whole, partial] = [[], []];
  searchable.forEach((id, image) => {
    if (id.endsWith(`/${wanted}`) || wanted.endsWith(id)) whole.push(image);
    else if (id.includes(wanted)) partial.push(image);
  });
  return whole.concat(partial);
}

function search() {
  const wanted = folded(one("#search").value.trim());
  const images = wanted ? matching(wanted) : [];
  const summary = `${counted(images.length, "file")} found. Choose one to see where each method put it.`;
  const parts = [
    element("p", { className: "soft" }, images.length ? summary : "No clustered image has that name."),
    paged(images, (image) => tile(image, images, data.ids[image]), 30, "tiles"),
  ];
  one("#found").replaceChildren(...(wanted ? parts : []));
}

function drawOpening(method) {
  const typical = clustersOf(method).slice(0, 20).map(({ members }) => picturedFirst(typicalFirst(method, members))[0]);
  const tiles = typical.map((image, number) => tile(image, typical, `Cluster ${number}`));
  one("#glimpse")?.append(
    element("div", { className: "tiles" }, ...tiles),
    element("p", { className: "soft" }, "The most typical image of each of the largest clusters."),
  );
}

if (data.methods.length) {
  one("#method").append(...data.methods.map((method) => new Option(nameOf(method))));
  one("#method").addEventListener("change", ({ target }) => show(data.methods[target.selectedIndex], null));
  one("#cluster").addEventListener("change", ({ target: { selectedIndex } }) =>
    show(current.method, selectedIndex ? selectedIndex - 1 : null),
  );
  all("#doubtful, #misplaced").forEach((box) => box.addEventListener("change", drawMembers));
  one("#colouring").addEventListener("change", () => drawMap(current.method, current.cluster));
  one("#search").addEventListener("input", search);
  show(data.methods[0], null);
  drawOpening(data.methods[0]);
} else {
  all("#explore > .controls, #clusters, #map, #charts").forEach((part) => (part.hidden = true));
}
drawOddities(data.oddities);
one("#explore").dataset.ready = "";
