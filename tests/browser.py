"""A report in headless Chromium."""

import shutil
from contextlib import contextmanager

from pipeline import require
from playwright.sync_api import sync_playwright

NOTHING_CUT_OFF = """() => [document.documentElement, ...document.querySelectorAll(".table, .plot")]
    .every((each) => each.scrollWidth <= each.clientWidth)"""
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@contextmanager
def chromium():
    require("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_QUIET)


@contextmanager
def visited(browser, file, width=1280, address=""):
    """Fails if the page logs anything, opens a dialog or asks for another file."""
    with browser.new_page(
        viewport={"width": width, "height": 800}, permissions=["clipboard-read", "clipboard-write"]
    ) as page:
        requests, complaints = [], []
        page.on("request", lambda request: requests.append(request.url))
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda what: complaints.append(str(what)))
        page.goto(file.as_uri() + address)
        page.wait_for_selector("body[data-ready]")
        yield page
        assert not complaints
        assert [url for url in requests if not url.startswith("data:")] == [file.as_uri()]


@contextmanager
def opened(file, width=1280):
    with chromium() as browser, visited(browser, file, width) as page:
        yield page


def shown_ids(page, part):
    return page.eval_on_selector_all(f"{part} .tile", "tiles => tiles.map(tile => tile.title)")
