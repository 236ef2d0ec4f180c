
// What may be wrong with the collection itself.

function oddity(id, title, explanation, list) {
  const heading = element("h4", {}, title);
  return element("div", { id }, heading, element("p", { className: "soft" }, explanation), list ?? "");
}

function nearDuplicates(groups) {
  if (!groups) return oddity("duplicates", "Near-duplicates", "Finding them needs the photos.");
  const group = (images) => {
    const differ = new Set(images.map(classOf)).size > 1;
    const note = (image) => (differ ? classOf(image) : data.ids[image].split("/").at(-1));
    return paged(images, (image) => tile(image, images, note(image), differ), 12, "tiles group");
  };
  const sampled = data.mapped.length < data.ids.length;
  return oddity(
    "duplicates",
    `Near-duplicates: ${counted(groups.length, "group")}`,
    "The same picture, perhaps resized, compressed or brighter. Crops and mirror images are not found." +
      (labelled ? " Red labels mark a group whose classes differ." : "") +
      (sampled ? " Exact copies are all found; others only in the sample and among the closest pairs." : ""),
    paged(groups, group, 12, "groups"),
  );
}

function drawOddities({ feature, duplicates, outliers, doubtful }) {
  const parts = [nearDuplicates(duplicates)];
  if (feature) {
    const images = outliers.map(([image]) => image);
    const draw = ([image, under]) => tile(image, images, `by ${under}`);
    const explanation = "Images that are unusually far from all others under some feature, the furthest first.";
    const title = `Outliers: ${counted(images.length, "image")}`;
    parts.push(oddity("outliers", title, explanation, paged(outliers, draw, 24, "tiles")));
  }
  if (feature && labelled) {
    const images = doubtful.map(([image]) => image);
    const draw = ([image, code]) => tile(image, images, `${classOf(image)} → ${data.classes[code]}`);
    const explanation =
      `Images whose ten nearest neighbours under ${feature} all have another label, with the ` +
      "commonest of those. The label may be wrong, or the feature weak.";
    const title = `Doubtful labels: ${counted(images.length, "image")}`;
    parts.push(oddity("doubtful-labels", title, explanation, paged(doubtful, draw, 24, "tiles")));
  }
  one("#oddities div").replaceChildren(...parts);
}
