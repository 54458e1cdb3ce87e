"""Browsers, and reports to open in them. RDFQ is the command, and RDFQ_AXE axe-core's script."""

import os
import shutil
import subprocess

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as running:
        yield running


@pytest.fixture(scope="session")
def chromium(playwright):
    return playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(chromium):
    errors = []
    page = chromium.new_page()
    page.set_default_timeout(10_000)
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert not errors


@pytest.fixture
def rdfq(tmp_path):
    def run(*arguments):
        command = [os.environ["RDFQ"], *map(str, arguments)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode != 2, done.stderr
        return done.stdout

    return run


@pytest.fixture
def report(tmp_path, rdfq):
    """Writes files, audits them, and gives the address of the page."""

    def make(files, *options):
        for name, text in files.items():
            (tmp_path / name).write_text(text)
        rdfq("audit", *files, *options, "--out", "out")
        return (tmp_path / "out/report.html").as_uri()

    return make
