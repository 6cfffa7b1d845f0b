"""Triples that are in more baskets than their three pairs explain.

The expected count is that of the log-linear model with no three-way interaction: it keeps the
count of each item and each pair. Uneven basket sizes can mimic an interaction, so as much of one is
allowed as sizes alone would make.
"""

import math

import numpy as np
import polars as pl

from basketry.insights.links import PAIR, as_sets, screening_level, surviving
from basketry.insights.totals import counts_of
from basketry.measures.size_model import SizeModel
from basketry.measures.tails import beyond_odds, log_odds
from basketry.runtime.arrays import Codes, Floats

TRIPLE = "a", "b", "c"
#: Triples are sought among this many of the strongest links.
LINKS_SEARCHED = 5000
#: Which of the three items the baskets of each cell hold, in the order that ``tails`` asks for.
_CELLS = "111", "100", "010", "001", "110", "101", "011", "000"


def triangles(links: pl.DataFrame) -> pl.DataFrame:
    """The codes ``a < b < c`` whose three pairs are all links, with the counts of those pairs."""
    pairs = links.select(*PAIR, "count")
    ab, bc, ac = (
        pairs.rename({"a": first, "b": second, "count": first + second})
        for first, second in ("ab", "bc", "ac")
    )
    return ab.join(bc, on="b").join(ac, on=["a", "c"]).sort(TRIPLE)


def find_triples(
    model: SizeModel, candidates: pl.DataFrame, min_count: int, alpha: float
) -> pl.DataFrame:
    """Those of some ``triangles`` that survive a correction for all of them.

    The test takes the counts of the pairs as given, so choosing by those needs no correction.
    """
    level = screening_level(alpha, len(candidates))
    baskets, sets = model.baskets, as_sets(candidates, *TRIPLE)
    abc, (a, b, c) = counts_of(baskets, sets), baskets.item_counts[sets.T]
    ab, ac, bc = (candidates[pair].to_numpy() for pair in ("ab", "ac", "bc"))
    some = [abc, a - ab - ac + abc, b - ab - bc + abc, c - ac - bc + abc, ab - abc, ac - abc]
    some.append(bc - abc)
    cells = np.stack([*some, len(baskets) - sum(some)], axis=1).astype(np.float64)

    rows = np.flatnonzero((beyond_odds(cells)[1] <= math.log(level)) & (abc >= min_count))
    allowed = np.maximum(log_odds(_cells_by_size(model, sets[rows])), 0)
    excess, log_p = beyond_odds(cells[rows], allowed)
    tested = candidates[rows].with_columns(
        count=abc[rows], expected=abc[rows] - excess, log_p=log_p, excess=excess
    )
    return surviving(tested, len(candidates), alpha)


def _cells_by_size(model: SizeModel, sets: Codes) -> Floats:
    """The cells if the items were independent among baskets of like size."""
    chances = model.items.observed[sets.T] / model.group_counts
    cells = (
        math.prod(p if held == "1" else 1 - p for held, p in zip(cell, chances, strict=True))
        for cell in _CELLS
    )
    return np.stack([cell @ model.group_counts for cell in cells], axis=1)
