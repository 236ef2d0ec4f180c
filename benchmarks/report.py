"""A report's size, and the time until its images can be explored, in headless Chromium.

python benchmarks/report.py results/coreldb/report.html
"""

import shutil
import sys
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
DRAWN = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"

with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
    seconds = {Path(name): [] for name in sys.argv[1:]}
    for _ in range(5):  # in turns, so that a busy moment slows them all alike
        for file, times in seconds.items():
            page, start = browser.new_page(), time.perf_counter()
            page.goto(file.absolute().as_uri())
            page.wait_for_selector("#explore[data-ready]")
            page.evaluate(DRAWN)
            times.append(time.perf_counter() - start)
            page.close()
for file, times in seconds.items():
    print(f"{file}: {file.stat().st_size / 1e6:.2f} MB, {min(times):.2f} to {max(times):.2f} s")
