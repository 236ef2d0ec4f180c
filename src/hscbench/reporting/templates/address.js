// The address holds the view, as in #clusters?method=ehd/hsc&cluster=3. Controls change the
// address, and each part of the page draws what it says, so reload, Back and links all work.

/** A key that the address lacks is empty. */
const OPENING_VIEW = {
  part: "", // the id of the element to scroll to
  method: "", // feature/algorithm
  cluster: "",
  order: "", // "doubtful"
  only: "", // "misplaced"
  marked: "", // the id of an image that stands out in its cluster
  search: "",
  colour: "", // "class"
  group: "", // the class or the cluster that is picked on the map
  region: "", // left,top,right,bottom, as shares of the map
  zoom: "", // scale,x,y
  image: "", // the id of the image in the dialog
};
const PAUSE = 150; // milliseconds

/** @typedef {typeof OPENING_VIEW} View */

const KEYS = /** @type {(keyof View)[]} */ (Object.keys(OPENING_VIEW));
/** @type {{ keys: (keyof View)[], draw: () => void }[]} */
const watchers = [];
let timer = 0;

function viewInAddress() {
  const [part, ...query] = location.hash.slice(1).split("?");
  const given = new URLSearchParams(query.join("?"));
  const values = Object.fromEntries(KEYS.map((key) => [key, given.get(key) ?? ""]));
  return { ...OPENING_VIEW, ...values, part };
}

export let view = viewInAddress();

function address() {
  const { part, ...rest } = view;
  const query = `${new URLSearchParams(Object.entries(rest).filter(([, value]) => value))}`;
  const url = new URL(location.href);
  url.hash = part + (query && `?${query.replaceAll("%2F", "/").replaceAll("%2C", ",")}`);
  return url;
}

/** @param {Partial<View>} changes */
function show(changes) {
  const before = view;
  view = { ...view, ...changes };
  for (const { keys, draw } of watchers) {
    if (keys.some((key) => view[key] !== before[key])) draw();
  }
}

function record() {
  clearTimeout(timer);
  history.replaceState({ top: scrollY }, "", address());
}

/** Browsers allow only a few changes of address a second. */
function recordSoon() {
  clearTimeout(timer);
  timer = setTimeout(record, PAUSE);
}

/**
 * Draws now, and again whenever one of these keys changes.
 * @param {(keyof View)[]} keys
 * @param {() => void} draw
 */
export function watch(keys, draw) {
  watchers.push({ keys, draw });
  draw();
}

/**
 * A step that Back undoes.
 * @param {Partial<View>} changes
 */
export function go(changes) {
  record();
  show(changes);
  if (address().hash !== location.hash) history.pushState({ top: scrollY }, "", address());
}

/**
 * The last step goes on, as when another letter is typed.
 * @param {Partial<View>} changes
 */
export function amend(changes) {
  show(changes);
  record();
}

/**
 * The same, for changes that come many times a second.
 * @param {Partial<View>} changes
 */
export function amendSoon(changes) {
  show(changes);
  recordSoon();
}

/** Brings the marked image into view, or else the view's part. */
function scrollToPart() {
  const marked = view.part === "clusters" && document.querySelector("#members .marked");
  const target = marked || document.getElementById(view.part);
  if (!(target instanceof HTMLElement)) return;
  target.scrollIntoView({ block: marked ? "center" : "start" });
  if (!marked) target.tabIndex = -1;
  target.focus({ preventScroll: true });
}

/**
 * A step to another part of the page.
 * @param {Partial<View>} changes
 */
export function goTo(changes) {
  go(changes);
  scrollToPart();
  record();
}

function returnToPlace() {
  if (history.state) scrollTo(0, history.state.top);
  else scrollToPart();
}

/** The browser would scroll before the page is drawn, and miss. Call this once it is. */
export function followAddress() {
  history.scrollRestoration = "manual";
  returnToPlace();
  addEventListener("scroll", recordSoon);
  addEventListener("popstate", () => {
    clearTimeout(timer);
    show(viewInAddress());
    returnToPlace();
  });
}

/**
 * The numbers in a key, or null if an address was mistyped.
 * @param {string} text
 * @param {number} count
 */
export function numbersIn(text, count) {
  const numbers = text.split(",").map(Number);
  return numbers.length === count && numbers.every(Number.isFinite) ? numbers : null;
}
