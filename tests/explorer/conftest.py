import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import basketry as bk
from basketry import synthetic

# A first run compiles the kernels while the page waits.
PATIENCE = 80_000
expect.set_options(timeout=PATIENCE // 4)


@pytest.fixture(scope="module")
def browser():
    names = "chromium", "chromium-browser", "google-chrome"
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    """A page whose script errors and breaches of policy fail the test."""
    faults = []
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.set_default_timeout(PATIENCE)
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    yield page
    page.close()
    assert not faults


@pytest.fixture(scope="session")
def orders(tmp_path_factory):
    path = tmp_path_factory.mktemp("sample") / "orders.csv"
    synthetic.orders().write_csv(path, float_precision=2)
    return path


@pytest.fixture(scope="session")
def sample(orders):
    return bk.read(orders)


@pytest.fixture
def explore(page, tmp_path):
    """Save a result as a page, and open that file at one of its views."""

    def opened(result, view=""):
        path = tmp_path / f"report-{len(list(tmp_path.iterdir()))}.html"
        result.write(path)
        page.goto(f"{path.as_uri()}#{view}")
        page.locator("#explorer").wait_for(timeout=PATIENCE // 4)
        return page

    return opened
