"""The explorer of 50,000 rules in Chromium, and the charts of a million."""

import shutil
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

import basketry as bk
from basketry import charts, explorer

ROWS = 50_000
VIEWS = "findings", "table", "charts", "products"

#: Seconds from moving the slider until the frame that shows the result has been painted.
_SLIDE = """async (f) => {
    const slider = document.getElementById("top-items");
    const start = performance.now();
    slider.value = f;
    slider.dispatchEvent(new Event("input"));
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return (performance.now() - start) / 1000;
}"""


def measure(data: Path) -> list[dict]:
    baskets = bk.read(data / "online_retail.csv.gz")
    shapes = {
        "pairs": bk.mine(baskets, top_items=1000).top(ROWS, "leverage"),
        "triples": bk.mine(baskets, top_items=100, max_size=3).top(ROWS, "leverage"),
    }
    rows = []
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for shape, rules in shapes.items():
            path = Path(folder) / f"{shape}.html"
            rows += _page(f"{len(rules):,} rules ({shape})", rules, path, browser)
    return rows + _million(bk.mine(baskets, top_items=110, max_size=3))


def _page(name, rules, path, browser):
    writing = _second_run(lambda: rules.write(path))
    megabytes = path.stat().st_size / 1e6
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    start = time.perf_counter()
    page.goto(path.as_uri())
    page.locator("#cards li").first.wait_for()
    opening = time.perf_counter() - start
    last, slowest = rules.summary.top_items, {}
    for view in VIEWS:
        page.click(f"#tabs [href='#{view}']")
        page.locator(f"#tabs [href='#{view}'][aria-current]").wait_for()
        page.wait_for_timeout(300)
        moves = [last * percent // 100 for percent in (10, 50, 100, 90, 30, 99, 70, 100)]
        slowest[view] = max(page.evaluate(_SLIDE, f) for f in moves)
    page.close()
    worst = max(slowest, key=slowest.get)
    return [
        {
            "case": f"Write the explorer of {name}",
            "seconds": writing,
            "note": f"a file of {megabytes:.1f} MB",
            "target": "file under 5 MB",
            "met": megabytes < 5,
        },
        {"case": f"Open {name}", "seconds": opening, "target": "under 2 s", "met": opening < 2},
        {
            "case": f"Answer the slider on {name}",
            "seconds": slowest[worst],
            "note": f"the slowest of {len(moves) * len(VIEWS)} moves, in the {worst} view",
            "target": "under 0.1 s",
            "met": slowest[worst] < 0.1,
        },
    ]


def _million(rules):
    jobs = {"Write the explorer": lambda: explorer.render(rules)} | {
        f"Draw the {draw.__name__} chart as PNG": lambda draw=draw: charts.image(draw(rules))
        for draw in (charts.scatter, charts.matrix, charts.grouped, charts.network)
    }
    return [
        {"case": f"{name}, {len(rules):,} rules", "seconds": _second_run(job)}
        for name, job in jobs.items()
    ]


def _second_run(job):
    job()
    start = time.perf_counter()
    job()
    return time.perf_counter() - start
