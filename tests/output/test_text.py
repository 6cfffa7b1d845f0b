import csv
import io
import json
import re

import polars as pl
import pytest

import basketry as bk


def strict_json(path):
    def refuse(word):
        raise AssertionError(f"{word} is not JSON")

    return json.loads(path.read_text(encoding="utf-8"), parse_constant=refuse)


def csv_rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def labels_in(cell):
    """The way back that docs/output.md describes."""
    if re.match(r"'+(\s*[=+\-@]|[\t\r])", cell):
        cell = cell[1:]
    return next(csv.reader(io.StringIO(cell, newline=""), delimiter="|"))


def test_csv_restores_every_label(awkward_sets, tmp_path):
    awkward_sets.write(tmp_path / "sets.csv")
    cells = [row["items"] for row in csv_rows(tmp_path / "sets.csv")]
    assert list(map(labels_in, cells)) == awkward_sets.to_polars()["items"].to_list()


def test_csv_marks_formulas_and_nothing_else(awkward_sets, tmp_path):
    awkward_sets.write(tmp_path / "sets.csv")
    cells = {row["items"] for row in csv_rows(tmp_path / "sets.csv")}
    assert {"'=1+1", "'+SUM(A1)", "'-2+3", "'@home", "''=quoted"} <= cells
    assert {"007", "7", "-5", "café", "茶", " padded ", "a,b"} <= cells
    assert [cell for cell in cells if cell.startswith(("=", "+", "@", "-"))] == ["-5"]


def test_json_keeps_every_label(awkward_sets, tmp_path):
    awkward_sets.write(tmp_path / "sets.json")
    assert strict_json(tmp_path / "sets.json") == {
        "summary": awkward_sets.summary,
        "itemsets": awkward_sets.to_polars().to_dicts(),
    }


def test_numbers_keep_every_digit(rules, tmp_path):
    rules.write(tmp_path / "rules.csv")
    numbers = pl.selectors.numeric()
    assert (
        pl.read_csv(tmp_path / "rules.csv")
        .select(numbers)
        .equals(rules.to_polars().select(numbers))
    )


def test_json_has_null_for_infinity(rules, tmp_path):
    rules.write(tmp_path / "rules.json")
    first = strict_json(tmp_path / "rules.json")["rules"][0]
    assert (first["antecedent"], first["confidence"], first["conviction"]) == (["jam"], 1, None)


def test_integer_labels_stay_integers_in_json(tmp_path):
    bk.itemsets([[101, 205]], min_count=1).sort("size").write(tmp_path / "sets.json")
    assert strict_json(tmp_path / "sets.json")["itemsets"][0]["items"] == [101, 205]


@pytest.mark.parametrize("extension", ["csv", "json"])
def test_slices_leave_no_seam(rules, tmp_path, request, extension):
    rules.write(whole := tmp_path / f"whole.{extension}")
    request.getfixturevalue("small_slices")
    rules.write(sliced := tmp_path / f"sliced.{extension}")
    assert sliced.read_bytes() == whole.read_bytes()


def test_an_empty_result_keeps_its_columns(rules, tmp_path):
    rules.head(0).write(tmp_path / "none.csv")
    rules.head(0).write(tmp_path / "none.json")
    assert (tmp_path / "none.csv").read_text() == ",".join(rules.columns) + "\n"
    assert strict_json(tmp_path / "none.json")["rules"] == []
