"""The app, in a real browser, against a server that each test starts."""

import shlex
import threading
import time

import openpyxl
import pytest
from playwright.sync_api import expect

import basketry as bk
from basketry.app import serving, steps
from basketry.cli.program import run
from basketry.options.app import AppOptions
from basketry.runtime import progress
from tests.explorer.looking import MARKUP, downloaded, overflowing, slide_to


@pytest.fixture
def app(page):
    with serving(AppOptions(upload_limit=5)) as address:
        page.goto(address)
        yield page


def upload(page, name, text):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    page.set_input_files("#file", file)


def confirm(page):
    page.get_by_role("button", name="Use these columns").click()
    page.locator("#choice:not(.stale)").wait_for()


def results(page):
    page.locator("#mine").click()
    page.frame_locator("#result").locator("#explorer").wait_for()
    return page.frame_locator("#result")


def sheets(file):
    return [list(sheet.values) for sheet in openpyxl.load_workbook(file)]


def test_from_upload_to_download(app, orders, tmp_path, monkeypatch):
    app.set_input_files("#file", orders)
    expect(app.locator("#preview th").first).to_have_text("Order number order_id")
    app.get_by_text("More options").click()
    app.get_by_label("Products to leave out").fill("Spaghetti\nPasta sauce")
    confirm(app)
    app.get_by_label("Most items in a rule").select_option("3")
    app.get_by_label("Lowest confidence").fill("20%")
    app.locator("#choice:not(.stale)").wait_for()
    options = {"max_size": 3, "min_lift": 1, "min_confidence": 0.2}
    options["min_count"] = int(app.get_by_label("Fewest baskets").get_attribute("placeholder"))
    baskets = bk.read(orders, exclude=["Spaghetti", "Pasta sauce"])
    for f in 1, 50, 12:
        count = slide_to(app, f)
        assert count == len(bk.mine(baskets, top_items=f, **options))
    expect(results(app).locator("#count")).to_have_text(f"{count:,}")
    page, workbook = (downloaded(app, name) for name in ("the explorer", "the Excel workbook"))

    (tmp_path / "orders.csv").write_bytes(orders.read_bytes())
    monkeypatch.chdir(tmp_path)
    for command in app.text_content("#commands").splitlines():
        assert run(shlex.split(command)[1:]) == 0
    assert page.read_bytes() == (tmp_path / "report.html").read_bytes()
    with workbook.open("rb") as file:
        assert sheets(file) == sheets(tmp_path / "report.xlsx")


def test_columns_that_are_not_recognised_can_be_chosen(app):
    rows = [f"{n // 2},{n // 2 % 3},{(MARKUP, 'tea', 'jam')[n % 3]}" for n in range(60)]
    upload(app, "<b>odd.csv", "\n".join([f"alpha,beta,{MARKUP}s", *rows]))
    app.get_by_label("Each row is").select_option(label="An order line")
    app.get_by_label("Order number --basket").first.select_option(label="alpha")
    app.get_by_label("Product --item").select_option(label=f"{MARKUP}s")
    expect(app.locator("#preview th.used")).to_have_count(2)
    confirm(app)
    expect(app.locator("#sizes")).to_have_text("30 baskets of 3 items")
    slide_to(app, 1)
    expect(app.locator("#last-item")).to_have_text(MARKUP)
    assert (app.locator("img").count(), app.title()) == (0, "basketry")


@pytest.mark.parametrize(
    ("name", "text"),
    [("empty.csv", ""), ("broken.xlsx", "PK\x03\x04 cut short"), ("only header.csv", "order,item")],
)
def test_a_bad_file_gets_the_message_of_the_command_line(
    app, name, text, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_text(text)
    assert run(["mine", name]) == 2
    upload(app, name, text)
    app.locator("#step-columns").wait_for()
    if app.locator("#confirm").is_enabled():  # Some faults show only once all of it is read.
        app.locator("#confirm").click()
    message = capsys.readouterr().err.removeprefix("Error: ")
    expect(app.locator(".problem:visible")).to_have_text(message)


def test_a_file_past_the_limit_is_refused_and_a_dropped_one_is_taken(app):
    expect(app.locator("#drop")).to_contain_text("up to 5 MB")
    upload(app, "large.csv", "x" * 5_000_001)
    expect(app.locator("#error")).to_contain_text("limit of 5 MB")
    files = app.evaluate_handle(
        """() => {
            const files = new DataTransfer();
            files.items.add(new File(["order,item\\n1,tea\\n1,jam\\n2,tea"], "dropped.csv"));
            return files;
        }"""
    )
    app.dispatch_event("#drop", "drop", {"dataTransfer": files})
    confirm(app)
    expect(app.locator("#mine")).to_have_text("Find 2 rules")


def test_a_bad_setting_and_an_empty_result_are_explained(app):
    upload(app, "orders.csv", "order,item\n1,tea\n1,jam\n2,tea")
    confirm(app)
    app.get_by_label("Lowest lift").fill("high")
    expect(app.locator("#error")).to_contain_text("--min-lift must be a number")
    app.get_by_label("Lowest lift").fill("99")
    expect(app.locator("#mine")).to_have_text("Find 0 rules")
    expect(results(app).locator("#no-cards")).to_contain_text("lower --min-lift")


def test_what_is_not_a_product_is_left_out_with_one_click(app):
    upload(app, "orders.csv", "order,item\n1,tea\n1,jam\n1,Postage\n2,tea")
    confirm(app)
    expect(app.locator("#mine")).to_have_text("Find 6 rules")
    app.get_by_role("button", name="Leave them out").click()
    expect(app.locator("#mine")).to_have_text("Find 2 rules")
    results(app)
    assert "--exclude Postage" in app.text_content("#commands")


def test_long_work_shows_progress_and_can_be_cancelled(app, monkeypatch):
    stopped = threading.Event()

    def endless(_):
        try:
            while True:
                progress.report("Counting", 0.25)
                time.sleep(0.02)
        finally:
            stopped.set()

    upload(app, "orders.csv", "order,item\n1,tea\n1,jam\n2,tea")
    with monkeypatch.context() as patch:
        patch.setitem(steps.STEPS, "forecast", endless)
        app.locator("#confirm").click()
        expect(app.locator("#progress")).to_have_attribute("value", "0.25")
        app.get_by_role("button", name="Cancel").click()
        assert stopped.wait(30)
    expect(app.locator("#working")).to_be_hidden()
    confirm(app)


def test_every_step_fits_a_phone(app):
    app.set_viewport_size({"width": 340, "height": 700})
    assert overflowing(app) == []
    app.get_by_role("button", name="Try a generated sample").click()
    app.get_by_text("More options").click()
    for step in confirm, results:
        assert overflowing(app) == []
        step(app)
    assert overflowing(app) == []
