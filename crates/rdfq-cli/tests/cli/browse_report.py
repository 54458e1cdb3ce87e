"""Uses the sample's report as a reviewer would, and saves the patch of two accepted fixes."""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

report, patch = map(Path, sys.argv[1:])
with sync_playwright() as playwright:
    page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(report.as_uri())
    rows = page.locator("#list li")
    expect(rows).to_have_count(6)

    expect(rows.filter(has_text="</script><script>window.ran")).to_contain_text("Ghana")
    assert page.evaluate("window.ran") is None
    expect(page.locator("img")).to_have_count(0)

    cause = page.locator("#causes button", has_text="same region")
    cause.click()
    expect(rows).to_have_count(2)
    page.get_by_role("button", name="Accept Portugal").click()
    cause.click()

    page.get_by_role("searchbox").fill("norway")
    expect(rows).to_have_count(1)
    page.get_by_role("button", name="Accept Norway").focus()
    page.keyboard.press("Enter")

    page.get_by_role("searchbox").fill("")
    page.get_by_role("combobox").select_option("accepted")
    expect(rows).to_have_count(2)
    with page.expect_download() as download:
        page.get_by_role("button", name="Save patch").click()
    download.value.save_as(patch)
    assert not errors, errors
