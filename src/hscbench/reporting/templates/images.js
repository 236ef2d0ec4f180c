
// Images as tiles, in lists of any length, and one at a time.

/** Shows so many items, and a button for more. Each press shows more than the last. */
function paged(items, draw, size, className) {
  const list = element("div", { className });
  const more = element("button", { className: "more" });
  const extend = () => {
    const shown = list.childElementCount;
    const end = shown + Math.min(size + 3 * shown, 20 * size);
    const fewLeft = items.length - end < size / 2;
    list.append(...items.slice(shown, fewLeft ? items.length : end).map(draw));
    const left = items.length - list.childElementCount;
    Object.assign(more, { hidden: !left, textContent: `Show more (${left.toLocaleString("en")} left)` });
  };
  more.addEventListener("click", extend);
  extend();
  return element("div", {}, list, more);
}

function pictureOrName(image) {
  const [src, name] = [pictureSource(image), data.ids[image]];
  return src
    ? element("img", { src, alt: name, loading: "lazy" })
    : element("span", { className: "unpictured" }, name.split("/").at(-1));
}

/** `among` are the images that the arrows go through, once it is enlarged. */
function tile(image, among, note = "", wrong = false) {
  const properties = { className: "tile", title: data.ids[image], onclick: () => enlarge(image, among) };
  const caption = note ? [element("span", { className: wrong ? "note wrong" : "note" }, note)] : [];
  return element("button", properties, pictureOrName(image), ...caption);
}

const dialog = one("#enlarged");

function placings(image) {
  const row = (method) => {
    const cluster = clustersOf(method)[method.labels[image]];
    const go = () => {
      dialog.close();
      show(method, cluster.number);
      one("#clusters").scrollIntoView();
    };
    const className = labelled && isMisplaced(method, image) ? "wrong" : "";
    const link = element("button", { className: "link", onclick: go }, `Cluster ${cluster.number}`);
    const cells = [[nameOf(method)], [link, " · ", element("span", { className }, describeCluster(cluster))]];
    return element("tr", {}, ...cells.map((cell) => element("td", { className: "text" }, ...cell)));
  };
  const caption = element("caption", {}, "Where each method put it");
  return element("table", { className: "prose" }, caption, element("tbody", {}, ...data.methods.map(row)));
}

function enlarge(image, among = [image]) {
  const place = among.indexOf(image);
  for (const [button, other] of [[one("#previous"), among[place - 1]], [one("#next"), among[place + 1]]]) {
    Object.assign(button, { disabled: other === undefined, onclick: () => enlarge(other, among) });
  }
  one(".large", dialog).replaceChildren(...(pictureOf.has(image) ? [pictureOrName(image)] : []));
  one("#name").textContent = data.ids[image];
  one("#class").textContent = labelled ? `of the class ${classOf(image)}` : "";
  one("#copy").textContent = "Copy the name";
  one("#placings").replaceChildren(placings(image));
  if (!dialog.open) dialog.showModal();
}

one("#copy").addEventListener("click", async ({ target }) => {
  try {
    await navigator.clipboard.writeText(one("#name").textContent);
    target.textContent = "Copied";
  } catch {
    getSelection().selectAllChildren(one("#name"));
    target.textContent = "Selected: copy it now";
  }
});
dialog.addEventListener("click", ({ target, offsetX, offsetY }) => {
  const outside = offsetX < 0 || offsetY < 0 || offsetX > dialog.offsetWidth || offsetY > dialog.offsetHeight;
  if (target === dialog && outside) dialog.close();
});
addEventListener("keydown", ({ key }) => {
  const button = { ArrowLeft: "#previous", ArrowRight: "#next" }[key];
  if (dialog.open && button) one(button).click();
});
