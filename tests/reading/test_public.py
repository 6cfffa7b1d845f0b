"""Public files, as they were saved, give the counts that other programs find in them."""

import json

import basketry as bk
from basketry.cli.program import run


def test_every_listed_file(shared, capsys):
    for case in json.loads((shared / "expected/files.json").read_text()):
        path = str(shared / "data" / case["file"])
        assert run(["inspect", path, *case["options"], "--format", "json"]) == 0
        summary = json.loads(capsys.readouterr().out)["summary"]
        assert (summary["baskets"], summary["items"]) == (case["baskets"], case["items"]), case


def test_a_european_export_has_its_dates_and_prices(shared):
    baskets = bk.read(shared / "data/wild/online_retail_semicolons.csv")
    assert (baskets.dates().min().year, baskets.dates().max().year) == (2010, 2011)
    assert baskets.revenue().min() >= 0
    assert (baskets.revenue() % 1).any()
