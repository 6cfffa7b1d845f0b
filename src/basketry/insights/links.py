"""The pairs of items that share more baskets than chance and basket size explain."""

import math
from contextlib import closing

import numpy as np
import polars as pl

from basketry.baskets import assemble
from basketry.errors import option
from basketry.hierarchies.rolling import owners
from basketry.insights.families import families
from basketry.measures.basket_size import between
from basketry.measures.corrections import log_adjusted
from basketry.measures.size_model import SizeModel, WithCategories
from basketry.options.mining import ItemsetOptions
from basketry.planning.plan import plan
from basketry.planning.run import Run
from basketry.runtime import memory
from basketry.runtime.arrays import Codes

PAIR = "a", "b"
#: With enough baskets even the model's own small errors are significant, so a pair needs a margin.
LEAST_RATIO = 1.1
#: Links this many times above their expected count make the families for a second look.
_TIGHT = 1.25
_BYTES_PER_LINK = 300
_SCHEMA = pl.Schema(
    {"a": pl.UInt32, "b": pl.UInt32, "count": pl.Int64, "expected": pl.Float64, "log_p": pl.Float64}
)


def tested_pairs(model: SizeModel, min_count: int, level: float) -> pl.DataFrame:
    """The pairs, as codes ``a < b``, whose uncorrected p-value is at most ``level``.

    Pairs are tested piece by piece as the miner finds them, so memory follows those that pass.
    """
    planned = plan(model.baskets, ItemsetOptions(min_count=min_count, max_size=2))
    codes, found = planned.watched.codes, [pl.DataFrame(schema=_SCHEMA)]
    passed, advice = 0, f"Raise {option('min_count')}, or read with {option('max_basket_size')}."
    with closing(Run(planned).pieces()) as pieces:
        for tree in pieces:
            items = codes.take(tree.item)
            roots = np.flatnonzero(tree.up == 0)
            partners = np.repeat(items[roots], np.diff(roots, append=len(items)))
            # A root is tested with itself, in no baskets: cheaper than taking it out.
            counts = np.where(tree.up == 0, 0, tree.baskets)
            expected, log_p = between(model, model.items, items, partners, counts, level)
            rows = np.flatnonzero((log_p <= math.log(level)) & (counts > 0))
            a, b = np.sort([items[rows], partners[rows]], axis=0)
            found.append(pl.DataFrame([a, b, counts[rows], expected[rows], log_p[rows]], _SCHEMA))
            passed += len(rows)
            memory.ensure(passed * _BYTES_PER_LINK, "The list of links", advice)
    pairs = second_look(model, pl.concat(found))
    return pairs.filter(pl.col("log_p") <= math.log(level))


def second_look(model: SizeModel, pairs: pl.DataFrame) -> pl.DataFrame:
    """Test pairs again, with each family counted once in a basket's size, and add ``excess``.

    Ten colours of one bag make a basket large without making it a big shop. Where that is common,
    size alone allows too little for the real big shops, and any two best-sellers seem linked.
    The higher expected count stands, and a pair below ``LEAST_RATIO`` of it is dropped.
    """
    baskets, excess = model.baskets, pl.col("count") - pl.col("expected")
    sure = pl.col("log_p") <= math.log(0.05 / max(1, math.comb(baskets.n_items, 2)))
    tight = pairs.filter(sure, pl.col("count") >= _TIGHT * pl.col("expected"))
    if len(tight) and not isinstance(baskets, WithCategories):
        family = pl.Series(families(baskets, tight.with_columns(excess=excess)))
        other = SizeModel.fit(
            baskets, assemble(owners(baskets), baskets.items, family, like=baskets).sizes
        )
        again = between(other, other.items, pairs["a"], pairs["b"], pairs["count"])
        pairs = pairs.with_columns(
            expected=np.maximum(pairs["expected"].to_numpy(), again.expected),
            log_p=np.maximum(pairs["log_p"].to_numpy(), again.log_p),
        )
    return pairs.filter(pl.col("count") >= LEAST_RATIO * pl.col("expected")).with_columns(
        excess=excess
    )


def screening_level(alpha: float, tests: int) -> float:
    """The largest p-value that is worth passing to ``surviving``.

    Holm's limit doubles only once half of all tests have passed. Leaving out more errs on the safe
    side, so small families, where that can happen, lose nothing.
    """
    return alpha if tests <= 1000 else 2 * alpha / tests


def surviving(tested: pl.DataFrame, tests: int, alpha: float) -> pl.DataFrame:
    """The rows that pass Holm's correction for so many tests in all, with ``p_adjusted``."""
    adjusted = log_adjusted(tested["log_p"].to_numpy(), math.log(max(tests, 1)), "holm")
    return tested.with_columns(p_adjusted=np.exp(adjusted)).filter(pl.col("p_adjusted") <= alpha)


def find_links(model: SizeModel, min_count: int, alpha: float) -> pl.DataFrame:
    """The pairs that survive a correction for all pairs of items."""
    tests = math.comb(model.baskets.n_items, 2)
    return surviving(tested_pairs(model, min_count, screening_level(alpha, tests)), tests, alpha)


def strongest(links: pl.DataFrame, n: int, by: str = "excess") -> pl.DataFrame:
    """The best n, in an order that does not depend on the order of the rows."""
    return links.sort(by, *PAIR, descending=[True, False, False]).head(n)


def both_ways(links: pl.DataFrame) -> pl.DataFrame:
    """Each link from either end."""
    return pl.concat([links, links.with_columns(a="b", b="a")])


def as_sets(frame: pl.DataFrame, *columns: str) -> Codes:
    """Columns of codes as a matrix with a row for each set."""
    return frame.select(columns).to_numpy(order="c", writable=True)
