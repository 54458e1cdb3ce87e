"""Makes random decisions in FOLDER/report.html, and saves each set with its patch."""

import random
import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

folder, rounds = Path(sys.argv[1]), int(sys.argv[2])
with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    for seed in range(rounds):
        page, rng = browser.new_page(), random.Random(seed)
        page.goto((folder / "report.html").as_uri())
        page.wait_for_selector("#list > li")
        for row in range(page.locator("#list > li").count()):
            key = "a" if row == 0 else rng.choice("aaaaar1vnj")
            page.locator("#list > li").nth(row).focus()
            page.keyboard.press(key)
            if page.locator("#answer").is_visible():
                page.locator("#answer").fill(rng.choice(["Ada", "7", "http://example.org/p1"]))
                page.keyboard.press("Enter")
                page.keyboard.press("Escape")
        for button, name in [("save", f"{seed}.rdfp"), ("save-decisions", f"{seed}.json")]:
            with page.expect_download() as download:
                page.evaluate(f"document.getElementById('{button}').onclick()")
            download.value.save_as(folder / name)
        page.close()
