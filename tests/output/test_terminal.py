import polars as pl
import pytest
from rich.cells import cell_len

import basketry as bk
from basketry.output.terminal import table
from basketry.results.table import Table

LONG = ["WHITE HANGING HEART T-LIGHT HOLDER", "宇治抹茶入り玄米茶ティーバッグ五十袋入り", "X" * 70]


@pytest.mark.parametrize("room", [50, 80, 120])
def test_long_labels_wrap_and_lose_nothing(room):
    rules = bk.mine([LONG], min_count=1)
    lines = table(rules, len(rules), room)
    assert max(map(cell_len, lines)) <= room
    text = "".join(lines)
    # Each item is in 4 of the rules of two items, and in all 6 of three.
    assert (text.count("X"), text.count("玄"), text.count("HOLDER")) == (700, 10, 10)


def test_columns_make_way_from_the_least_important():
    rules = bk.mine([LONG], min_count=1).head(1)
    columns = ["antecedent", "consequent", "lift", "confidence", "count", "support"]
    assert table(rules, 1, 64, columns)[0].split() == [*columns[:2], "confidence", "lift"]
    assert table(rules, 1, 64, columns, ["phi"])[0].split() == [*columns[:2], "lift", "phi"]


def test_it_says_what_it_leaves_out(rules):
    assert table(rules.head(2), 14, None, ["antecedent", "confidence"]) == [
        "antecedent  confidence",
        "----------  ----------",
        "jam             100.0%",
        "tea              80.0%",
        "Showing the first 2 of 14 rules and 2 of 11 columns. "
        "For all, use --format csv or -o FILE.",
    ]
    assert "Showing" not in table(rules, len(rules))[-1]


def test_labels_do_nothing_in_a_terminal():
    labels = ["[red]x[/red]", "\x1b[2J", "a\rb", "\x9b1m", "\u202eabc", ":smile:"]
    result = Table(noun="items", summary={}, frame=pl.DataFrame({"item": labels}))
    shown = ["[red]x[/red]", r"\x1b[2J", r"a\rb", r"\x9b1m", r"\u202eabc", ":smile:"]
    assert table(result, 6)[2:] == shown


def test_a_label_with_a_comma_reads_as_one():
    sets = bk.itemsets([["nuts, salted", "tea"]], min_count=1, min_size=2)
    assert table(sets, 1)[2].startswith('"nuts, salted", tea')
