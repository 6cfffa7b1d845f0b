"""Measures of a set of items."""

from typing import NamedTuple

from basketry.measures.formulas.measure import measure
from basketry.runtime.arrays import Counts, Floats


class SetCounts(NamedTuple):
    """The baskets that hold each set, its rarest item and its commonest item."""

    whole: Counts
    rarest: Counts
    commonest: Counts


@measure("count / (the count of the commonest item)", "0 to 1")
def all_confidence(t: SetCounts) -> Floats:
    """The lowest confidence of any rule that the set splits into."""
    return t.whole / t.commonest


@measure("(the count of the rarest item) / (the count of the commonest item)", "0 to 1")
def cross_support_ratio(t: SetCounts) -> Floats:
    """Near 0 where a set only joins a rare item to a very common one."""
    return t.rarest / t.commonest
