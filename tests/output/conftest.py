import itertools

import pytest

import basketry as bk

#: Labels that a spreadsheet, a terminal, XML or a CSV reader could take for something else.
AWKWARD = [
    "=1+1",
    "+SUM(A1)",
    "-2+3",
    "@home",
    "'=quoted",
    "-5",
    "007",
    "7",
    "1e5",
    "TRUE",
    "2024-01-02",
    "[red]x[/red]",
    "\x1b[31mred",
    "a,b",
    "a|b",
    '"tall" mug',
    "two\nlines",
    "cr\rlf",
    " padded ",
    "<r>&amp;</r>",
    "_x0041_",
    "_x0041_x0042_",
    "café",
    "茶",
    "🍵",
    "http://example.invalid",
]


@pytest.fixture(scope="session")
def awkward():
    return AWKWARD


@pytest.fixture(scope="session")
def awkward_sets():
    """Each awkward label alone, and each with its neighbour."""
    return bk.itemsets(list(itertools.pairwise(AWKWARD)), min_count=1)


@pytest.fixture(scope="session")
def rules():
    baskets = [["tea", "jam"]] * 3 + [["tea", "jam", "oat"], ["tea"], ["oat", "milk"], ["milk"]]
    return bk.mine(baskets, min_count=1).sort("leverage")


@pytest.fixture
def small_slices(monkeypatch):
    monkeypatch.setattr("basketry.output.slices.ROWS", 4)
