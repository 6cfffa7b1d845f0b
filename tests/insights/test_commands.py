import json
from pathlib import Path

import fastexcel
import pytest

import basketry as bk
from basketry.cli.program import run

COMMANDS = {
    "findings": (["shortlist", "--item", "gin"], lambda b: bk.shortlist(b, item="gin")),
    "bundles": (["bundles", "--size", "2"], lambda b: bk.bundles(b, size=2)),
    "differences": (
        ["compare", "--first", "Riverside"],
        lambda b: bk.compare(b, first="Riverside"),
    ),
    "methods": (["backtest", "--test", "2025-12"], lambda b: bk.backtest(b, test="2025-12")),
}


@pytest.fixture
def folder(orders, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    orders.write_csv("orders.csv")
    orders.select("sku", "category").unique().sort("sku").slice(1).write_csv("tree.csv")
    return tmp_path


@pytest.mark.parametrize("noun", COMMANDS)
def test_each_command_gives_pythons_result_as_a_table_json_and_excel(folder, capsys, noun):
    words, call = COMMANDS[noun]
    result = call(bk.read("orders.csv"))
    sentences = result.to_polars()["sentence"].to_list()
    assert run([*words, "orders.csv", "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out)[noun] == result.to_polars().to_dicts()
    assert run([*words, "orders.csv"]) == 0
    shown = "Parmesan, Spaghetti" if noun == "bundles" else sentences[0]
    assert shown in " ".join(capsys.readouterr().out.split())
    assert run([*words, "orders.csv", "-o", "result.xlsx"]) == 0
    assert (
        fastexcel.read_excel("result.xlsx").load_sheet(0).to_polars()["sentence"].to_list()
        == sentences
    )


@pytest.mark.parametrize(
    "words",
    [
        ["shortlist", "--level", "category"],
        ["shortlist", "--beyond", "category"],
        ["across"],
        ["mine"],
    ],
)
def test_an_item_with_no_category_is_reported_and_the_hierarchy_is_kept(folder, capsys, words):
    words = [*words, "orders.csv", "--hierarchy", "tree.csv"]
    before = (folder / "tree.csv").read_bytes()
    assert run(words) == 0
    assert "Kept 1 item with no 'category'" in capsys.readouterr().err
    assert run([*words, "-o", "tree.csv"]) == 2
    assert (folder / "tree.csv").read_bytes() == before


def test_two_files_are_compared(folder, orders, capsys):
    for store in "Riverside", "Central":
        orders.filter(store=store).write_csv(f"{store}.csv")
    assert run(["compare", "Riverside.csv", "--against", "Central.csv"]) == 0
    assert "More baskets in Riverside.csv hold Burger buns" in capsys.readouterr().out


def test_an_empty_result_says_so_and_succeeds(folder, capsys):
    assert run(["compare", "orders.csv", "--split", "2025-07-01"]) == 0
    assert "Nothing differs" in capsys.readouterr().err


def test_the_walkthrough_quotes_what_the_sample_gives(sample):
    page = (Path(__file__).parents[2] / "docs/walkthrough.md").read_text()
    found = bk.shortlist(sample), bk.bundles(sample), bk.compare(sample, first="Riverside")
    for result in (*found, bk.backtest(sample)):
        assert f"```text\n{result.select('sentence').item(0, 0)}\n```" in page
    assert len(bk.compare(sample, first="2025-Q4", second="2025-Q3")) == 0
