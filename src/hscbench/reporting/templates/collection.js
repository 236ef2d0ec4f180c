
// The data of reporting/explorer/contents.py. An image is its row.

async function unpack(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const data = await unpack(one("#contents").textContent);
const labelled = data.classes.length > 0;
const pictureText = one("#pictures").textContent;
const pictureOf = new Map(data.pictured.map((image, place) => [image, place]));

const classOf = (image) => data.classes[data.labels[image]];
const nameOf = (method) => `${method.algorithm} on ${method.feature}`;
const counted = (count, noun, nouns = `${noun}s`) =>
  `${count.toLocaleString("en")} ${count === 1 ? noun : nouns}`;

function pictureSource(image) {
  const place = pictureOf.get(image);
  if (place === undefined) return null;
  const text = pictureText.slice(data.picture_ends[place - 1] ?? 0, data.picture_ends[place]);
  return `data:image/webp;base64,${text}`;
}

/** Each cluster's images, how many are of each class, and the commonest class. */
function clustersOf(method) {
  if (method.clusters) return method.clusters;
  method.clusters = [];
  method.labels.forEach((number, image) => {
    const cluster = (method.clusters[number] ??= { number, members: [], counts: new Map() });
    cluster.members.push(image);
    cluster.counts.set(data.labels[image], (cluster.counts.get(data.labels[image]) ?? 0) + 1);
  });
  for (const cluster of method.clusters) {
    [cluster.commonest, cluster.fitting] = [...cluster.counts].sort((a, b) => b[1] - a[1] || a[0] - b[0])[0];
  }
  return method.clusters;
}

function typicalFirst(method, images) {
  const typicality = method.typicality;
  return typicality ? [...images].sort((a, b) => typicality[b] - typicality[a]) : [...images];
}

const isMisplaced = (method, image) =>
  clustersOf(method)[method.labels[image]].commonest !== data.labels[image];

function describeCluster({ members, commonest, fitting }) {
  const share = `${Math.round((100 * fitting) / members.length)}% “${data.classes[commonest]}”`;
  return counted(members.length, "image") + (labelled ? `, ${share}` : "");
}
