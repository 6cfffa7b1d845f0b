"""Turn frozensets and supports into the sets and counts that the engine splits into rules."""

import itertools
import math
from fractions import Fraction
from typing import Any

import numpy as np
import polars as pl

from basketry.compat.conventions import MissingKey, numbered
from basketry.errors import TooManyResults, readable
from basketry.planning.run import most_rows
from basketry.results.objects import label_objects
from basketry.results.rebuilding import ascending
from basketry.rules.splitter import Splitter
from basketry.rules.splitting import LEFT, RIGHT, WANTED, Filters, RuleRows
from basketry.runtime.arrays import Counts, Floats, Mask
from basketry.runtime.pieces import Overflow
from basketry.sets.labelled import LabelledSets
from basketry.sets.tree import UNKNOWN, Tree, nodes_where

#: Up to this denominator, a float names its fraction beyond doubt.
_MOST_BASKETS = 1 << 26


def as_counts(supports: Floats) -> tuple[Counts, int]:
    """Whole numbers in the ratios of these shares, so that thresholds are exact, and their base."""
    n = 1
    while len(unexplained := supports[~_is_whole(supports * n)]):
        wider = math.lcm(n, Fraction(unexplained[0]).limit_denominator(_MOST_BASKETS).denominator)
        if not n < wider <= _MOST_BASKETS:  # They are no such fractions: keep all of their digits.
            n = 1 << 52
            break
        n = wider
    return np.rint(supports * n).astype(np.int64), n


def split(
    column: Any, counts: Counts, keep: Mask, n: int, pruning: dict[str, float], support_only: bool
) -> tuple[RuleRows, Counts, Any]:
    """The rules of the kept sets, and the count and the frozenset of each node that is a side."""
    given = np.fromiter(map(frozenset, column.tolist()), object, len(column))
    real = given.astype(np.bool_)
    given, counts, keep = given[real], counts[real], keep[real]
    labels = sorted(set(itertools.chain.from_iterable(given)), key=str)
    offsets, items = numbered(given.tolist(), dict(zip(labels, itertools.count())))

    def recount(sides: Tree) -> None:
        if not support_only:
            raise MissingKey(
                "The frame lacks the support of some rule's antecedent or consequent. Give all "
                "frequent itemsets, not only the maximal or the large ones, or support_only=True."
            )
        sides.baskets[sides.baskets == UNKNOWN] = n

    largest = int(np.diff(offsets).max(initial=1))
    roles = np.full(len(labels), LEFT | RIGHT | WANTED, np.uint8)
    filters = Filters(n, roles, 2, largest, largest, **pruning)
    unknown = np.full(len(labels), UNKNOWN, np.int64)
    splitter = Splitter(unknown, filters, largest, most_rows(), recount, ranks_fall=False)
    nodes = splitter.sides.add_lists(offsets, ascending(offsets, items))
    known = splitter.sides.tree
    known.baskets[nodes] = counts
    if (known.baskets == UNKNOWN).any():
        recount(known)
    chosen = known._replace(baskets=np.full(len(known.up), UNKNOWN, np.int64))
    chosen.baskets[nodes[keep]] = counts[keep]
    try:
        rules = splitter.rows(splitter.prepare(chosen))
    except Overflow as overflow:
        raise TooManyResults(
            f"These itemsets give at least {readable(overflow.rows)} rules, more than the free "
            "memory holds. Filter by confidence, or mine with a higher min_support or a max_len."
        ) from None

    # Rules share the frame's own frozensets, and only sides that it lacks are made.
    sides = splitter.sides.tree
    as_sets, lacking = np.empty(len(sides.up), object), np.ones(len(sides.up), np.bool_)
    as_sets[nodes], lacking[nodes] = given, False
    ranks = np.arange(len(labels), dtype=np.uint32)
    lists = LabelledSets(sides, ranks, pl.Series(ranks)).lists(nodes_where(lacking))
    as_sets[lacking] = label_objects(*lists, labels, frozenset)
    return rules, sides.baskets, as_sets


def _is_whole(values: Floats) -> Mask:
    """But for the rounding of one division and one product."""
    return np.abs(values - np.rint(values)) <= values * 2.0**-50
