// Opens $REPORT in $BROWSER_PROGRAM. Puppeteer can drive Debian's Firefox, and Playwright cannot.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

const executablePath = process.env.BROWSER_PROGRAM;
const browser = await puppeteer.launch(
  executablePath.includes("firefox")
    ? {
        browser: "firefox",
        executablePath,
        // With no names and no proxy, it can reach none of its maker's services.
        extraPrefsFirefox: { "network.dns.disabled": true, "network.proxy.type": 0 },
      }
    : { executablePath, args: ["--no-sandbox", "--disable-component-update"] }, // CI is root
);
after(() => browser.close());
const tab = await browser.newPage(); // in the first tab, Firefox gives the focus to its address bar
const errors = [];
tab.on("pageerror", (error) => errors.push(error));

export const REPORT = pathToFileURL(process.env.REPORT).href;
export const PHONE = { width: 390, height: 800, hasTouch: true };

export const ready = (page) => page.waitForSelector("body[data-ready]");

/** Loads the page anew, as a colleague who was sent the link would. */
export async function visit(page, url) {
  await page.goto("about:blank");
  await page.goto(url);
  await ready(page);
}

/** A test with the report open. It fails if the page throws. */
export function check(name, steps, viewport = { width: 1280, height: 800 }) {
  test(name, async () => {
    await tab.goto("about:blank");
    await tab.setViewport(viewport);
    await tab.goto(REPORT);
    await ready(tab);
    await steps(tab);
    assert.deepEqual(errors.splice(0), []);
  });
}

export const read = (page, selector, property = "textContent") =>
  page.$eval(selector, (found, name) => found[name], property);

export const shownIds = (page, part) =>
  page.$$eval(`${part} .tile`, (tiles) => tiles.map((tile) => tile.title));

export const address = (page) => page.evaluate(() => location.href);

/** Goes Back, or with 1 Forward, within the page. */
export const travel = (page, steps = -1) =>
  page.evaluate(
    (delta) =>
      new Promise((done) => {
        addEventListener("popstate", () => done(), { once: true });
        history.go(delta);
      }),
    steps,
  );

/** A key of the address, once the page has had its pause to write it. */
export const settled = (page, key) =>
  page.evaluate(async (name) => {
    await new Promise((done) => setTimeout(done, 300));
    return new URLSearchParams(location.hash.split("?")[1]).get(name);
  }, key);

export const isInView = (page, selector) =>
  page.$eval(selector, (found) => {
    const { top, bottom } = found.getBoundingClientRect();
    return top >= 0 && bottom <= innerHeight && bottom > top;
  });

/** Scrolls to the map. Returns a function from shares of its side to a point of the window. */
export async function mapFrame(page) {
  const { x, y, width } = await page.$eval("#map canvas", (canvas) => {
    canvas.scrollIntoView({ block: "center" });
    return canvas.getBoundingClientRect().toJSON();
  });
  return (across, down) => [Math.round(x + across * width), Math.round(y + down * width)];
}

/** Where a dot is painted, as shares of the map's side. Names are grey, and dots are not. */
export const aDot = (page) =>
  page.$eval("#map canvas", (canvas) => {
    const side = canvas.width;
    const values = canvas.getContext("2d").getImageData(0, 0, side, side).data;
    const at = values.findIndex((red, i) => i % 4 === 0 && Math.abs(red - values[i + 2]) > 100) / 4;
    return [(at % side) / side, Math.floor(at / side) / side];
  });

export async function withKey(page, key, action) {
  await page.keyboard.down(key);
  await action();
  await page.keyboard.up(key);
}

/** What the clipboard holds once this button is pressed, by pasting it as a user would. */
export async function copiedBy(page, selector) {
  const button = await page.$(selector);
  await button.click();
  await page.waitForFunction((pressed) => pressed.textContent === "Copied", {}, button);
  const area = await button.evaluateHandle((pressed) =>
    pressed.parentElement.appendChild(document.createElement("textarea")),
  );
  await area.focus();
  await withKey(page, "Control", () => page.keyboard.press("v"));
  await page.waitForFunction((pasted) => pasted.value, {}, area);
  return area.evaluate((pasted) => {
    pasted.remove();
    return pasted.value;
  });
}
