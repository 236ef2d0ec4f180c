// Back, reload, the clipboard, touch and the keyboard. tests/test_interaction.py makes the report.

import assert from "node:assert/strict";
import {
  aDot,
  address,
  check,
  copiedBy,
  isInView,
  mapFrame,
  PHONE,
  REPORT,
  read,
  ready,
  settled,
  shownIds,
  travel,
  visit,
  withKey,
} from "./driver.js";

const IMAGES = 270;
const zoomOf = async (page) => (await settled(page, "zoom"))?.split(",").map(Number);
const hasFocus = (page, selector) => page.$eval(selector, (found) => found.matches(":focus"));

/** All that the reader has chosen, and sees. */
const viewOf = (page) =>
  page.evaluate(() => ({
    controls: [...document.querySelectorAll("select, input")].map((each) => [
      each.value,
      each.checked,
    ]),
    tiles: [...document.querySelectorAll("#found .tile, #members .tile, #picked .tile")].map(
      (tile) => tile.title,
    ),
    image: document.querySelector("dialog[open] #name")?.textContent,
    map: document.querySelector("#map canvas").toDataURL(),
  }));

const STEPS = [
  (page) => page.select("#method", "lbp/ward"),
  (page) => page.select("#cluster", "1"),
  (page) => page.click("#doubtful"),
  (page) => page.click("#misplaced"),
  (page) => page.type("#search", "0_1"),
  (page) => page.select("#colouring", "class"),
  (page) => page.click(".legend button"),
  (page) => page.click("#zoom-in"),
  (page) => page.click("#picked .tile"),
];

check("Back undoes each step, and Forward does it again", async (page) => {
  const views = [];
  for (const step of STEPS) {
    views.push(await viewOf(page));
    await step(page);
    assert.notDeepEqual(await viewOf(page), views.at(-1));
  }
  for (const view of views.toReversed()) {
    await travel(page);
    assert.deepEqual(await viewOf(page), view);
  }
  await travel(page, 1);
  assert.deepEqual(await viewOf(page), views[1]);
});

check("reload and a link keep the view", async (page) => {
  for (const step of STEPS) await step(page);
  await settled(page, "image");
  const [view, top] = [await viewOf(page), await page.evaluate(() => scrollY)];
  await page.reload();
  await ready(page);
  assert.deepEqual(await viewOf(page), view);
  assert.ok(Math.abs((await page.evaluate(() => scrollY)) - top) < 1);
  await visit(page, await address(page));
  assert.deepEqual(await viewOf(page), view);
  assert.ok(await isInView(page, "#map h3"));
});

check("the menu keeps the view, and Back returns to the place", async (page) => {
  await page.select("#cluster", "2");
  await page.evaluate(() => scrollTo(0, 700));
  await page.click("nav a[href='#provenance']");
  assert.equal(await address(page), `${REPORT}#provenance?cluster=2`);
  await travel(page);
  assert.equal(await page.evaluate(() => scrollY), 700);
});

check("a mistyped address gives the opening view", async (page) => {
  const view = await viewOf(page);
  await visit(page, `${REPORT}#%zz?method=x&cluster=99&image=%&zoom=1,x&region=,&group=length`);
  assert.deepEqual(await viewOf(page), view);
});

check("a name, a list and a table go to the clipboard", async (page) => {
  await page.type("#search", "0_77.png");
  assert.match(
    await copiedBy(page, "#found .saving button"),
    /^id,class,cluster\n"'=é, ""b""\/0_77.png","'=é, ""b""",\d\n$/,
  );
  assert.match(await copiedBy(page, "#leaderboard .saving button"), /^Feature,Algorithm,ARI,/);
  assert.match(await copiedBy(page, "#leaderboard .saving :nth-child(3)"), /\\begin\{tabular\}/);
  await page.click("#found .tile");
  assert.equal(await copiedBy(page, "#copy"), '=é, "b"/0_77.png');
});

check("the clipboard works on a page that is served without HTTPS", async (page) => {
  await page.evaluate(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
  assert.match(await copiedBy(page, "#members .saving button"), /^id,class,cluster\n/);
});

check("the wheel zooms at the pointer, a drag pans, and Shift picks a region", async (page) => {
  const at = await mapFrame(page);
  const drag = async (from, to) => {
    await page.mouse.move(...from);
    await page.mouse.down();
    await page.mouse.move(...to, { steps: 3 });
    await page.mouse.up();
  };
  await page.mouse.move(...at(0.25, 0.25));
  await page.mouse.wheel({ deltaY: -250 });
  const [scale, x, y] = await zoomOf(page);
  assert.ok(scale > 1.2 && Math.abs(x - 0.25 / scale - 0.25) < 0.01);
  await drag(at(0.6, 0.5), at(0.5, 0.5));
  const moved = await zoomOf(page);
  assert.ok(Math.abs(moved[1] - x - 0.1 / scale) < 0.01 && moved[2] === y);
  assert.equal(await read(page, "dialog", "open"), false);

  await page.focus("#map canvas");
  await page.keyboard.press("0");
  const counts = [];
  for (const side of [0.01, 0.99]) {
    const now = await mapFrame(page);
    await withKey(page, "Shift", () => drag(now(0.5, 0.01), now(side, 0.99)));
    counts.push(Number.parseInt(await read(page, "#picked p"), 10));
  }
  assert.ok(Math.min(...counts) > 0 && counts[0] + counts[1] === IMAGES, `${counts}`);
});

check(
  "a tap previews an image, and another enlarges it",
  async (page) => {
    const point = (await mapFrame(page))(...(await aDot(page)));
    await page.touchscreen.tap(...point);
    const picture = await page.waitForSelector("#pointed img", { visible: true });
    assert.equal(await read(page, "dialog", "open"), false);
    await page.tap("#pointed button");
    await page.waitForSelector("dialog[open]");
    assert.equal(await read(page, "#name"), await picture.evaluate(({ alt }) => alt));
  },
  PHONE,
);

check(
  "two fingers zoom, and one pans or picks a region",
  async (page) => {
    let at = await mapFrame(page);
    const swipe = async (from, to) => {
      const finger = await page.touchscreen.touchStart(...from);
      await finger.move(...to);
      await finger.end();
    };
    const left = await page.touchscreen.touchStart(...at(0.4, 0.5));
    const right = await page.touchscreen.touchStart(...at(0.6, 0.5));
    await left.move(...at(0.2, 0.5));
    await right.move(...at(0.8, 0.5));
    await left.end();
    await right.end();
    const [scale, , y] = await zoomOf(page);
    assert.ok(Math.abs(scale - 3) < 0.1, `${scale}`);
    await swipe(at(0.5, 0.8), at(0.5, 0.2));
    assert.ok(Math.abs((await zoomOf(page))[2] - y - 0.2) < 0.02);

    await page.click("#whole-map");
    await page.click("#picking");
    at = await mapFrame(page);
    await swipe(at(0.01, 0.01), at(0.99, 0.99));
    await page.waitForSelector("#picked p");
    assert.match(await read(page, "#picked p"), new RegExp(`^${IMAGES} images in the region`));
  },
  PHONE,
);

check("keys zoom and pan the map, and list what is in view", async (page) => {
  await page.focus("#map canvas");
  for (const key of ["+", "+", "+", "-", "ArrowRight", "ArrowUp", "Enter"])
    await page.keyboard.press(key);
  const [scale, x, y] = await zoomOf(page);
  assert.ok(scale === 2.56 && x > 0.5 && y < 0.5);
  assert.ok(Number.parseInt(await read(page, "#picked p"), 10) < IMAGES);
  await page.keyboard.press("0");
  assert.equal(await zoomOf(page), undefined);
});

check("the keyboard keeps its place in a list and in the dialog", async (page) => {
  await page.type("#search", "png");
  await page.focus("#found .more");
  await page.keyboard.press("Enter");
  const firstNew = "#found .tile:nth-child(31)";
  assert.ok(await hasFocus(page, firstNew));
  for (const key of ["Enter", "ArrowRight", "ArrowRight", "ArrowLeft"])
    await page.keyboard.press(key);
  assert.equal(await read(page, "#name"), (await shownIds(page, "#found"))[31]);
  await page.keyboard.press("Escape");
  assert.equal(await settled(page, "image"), null);
  assert.ok(await hasFocus(page, firstNew));
});

check("a double click on a tile is one action", async (page) => {
  await page.select("#cluster", "0");
  const tiles = await page.$$("#members .tile");
  // The second click falls on the backdrop, on the picture, or on a link of the dialog.
  for (const tile of tiles.filter((_, place) => place % 17 === 0)) {
    await tile.click({ count: 2 });
    assert.equal(await read(page, "dialog[open] #name"), await tile.evaluate(({ title }) => title));
    assert.equal(await read(page, "#method", "selectedIndex"), 0);
    await page.keyboard.press("Escape");
  }
});
