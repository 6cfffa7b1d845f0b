"""A result as a series of small frames, so that it need never be whole in memory."""

import itertools
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager

import numpy as np
import polars as pl

from basketry.errors import BasketryError, TooManyResults, option, readable
from basketry.mining.calls import as_itemsets, as_rules
from basketry.options.mining import ItemsetOptions
from basketry.planning.run import Run
from basketry.results.mined import Mined
from basketry.rules.splitting import RuleRows
from basketry.runtime.pieces import Overflow
from basketry.sets import tree as trees
from basketry.sets.tree import UNKNOWN, Tree

#: The rows of a frame, and about the most that are held as numbers at once.
FRAME_ROWS, HELD_ROWS = 1 << 17, 1 << 22
_UNLIMITED = 1 << 62


def in_pieces(options: ItemsetOptions) -> ItemsetOptions:
    """The options, if their search can be made a piece at a time."""
    if options.algorithm == "apriori":
        raise BasketryError(
            f"{option('algorithm', 'apriori')} holds all sets of a size at once, so its result "
            "cannot be written as it is found. The other algorithms give the same result."
        )
    return options


@contextmanager
def explained() -> Iterator[None]:
    """Turn the overflow of a single piece into a refusal."""
    try:
        yield
    except Overflow as overflow:
        held = "rules of one set" if overflow.of_rules else "sets under one item"
        raise TooManyResults(
            f"The {held} must fit in memory, and here they are at least "
            f"{readable(overflow.rows)}. {ask_for_less()}"
        ) from None


def ask_for_less() -> str:
    return f"Lower {option('max_size')} or {option('top_items')}, or raise {option('min_count')}."


def frames(run: Run) -> Generator[pl.DataFrame]:
    """The rows that ``mine`` or ``itemsets`` would give, in their order. No frame is empty."""
    with closing(run.pieces()) as pieces:
        for tree in pieces:
            for part in _rules(run, tree) if run.plan.of_rules else [as_itemsets(run, tree)]:
                for start in range(0, len(part), FRAME_ROWS):
                    yield part.take(
                        np.arange(start, min(start + FRAME_ROWS, len(part)))
                    ).to_polars()


def no_rows(run: Run) -> pl.DataFrame:
    """An empty frame with the result's columns."""
    if run.plan.of_rules:
        return as_rules(run, RuleRows(*trees.empty())).to_polars()
    return as_itemsets(run, trees.empty()).to_polars()


def prepared(run: Run, tree: Tree) -> Tree:
    """Get the counts of the sides of a piece's rules, however many rules there are."""
    run.splitter.limit = _UNLIMITED
    return run.splitter.prepare(tree)


def _rules(run: Run, tree: Tree) -> Iterator[Mined]:
    """A set of k items has up to 2^k rules, so a piece is cut by its rules, not by its sets."""
    per_set = run.splitter.count_per_set(prepared(run, tree))
    if (most := int(per_set.max(initial=0))) > run.limit:
        raise Overflow(most, of_rules=True)
    shares = np.cumsum(per_set) // HELD_ROWS
    for start, end in itertools.pairwise([0, *(np.flatnonzero(np.diff(shares)) + 1), len(shares)]):
        if per_set[start:end].any():
            yield as_rules(run, run.splitter.rows(_branch(tree, start, end)))


def _branch(tree: Tree, start: int, end: int) -> Tree:
    """These nodes, under their ancestors with no counts. Depth first, those are the first one's."""
    path = [start]
    while tree.up[path[0]]:
        path.insert(0, path[0] - int(tree.up[path[0]]))
    nodes = np.concatenate([path[:-1], np.arange(start, end)]).astype(np.int64)
    up = np.arange(len(nodes)) - np.searchsorted(nodes, nodes - tree.up[nodes])
    counts = np.where(nodes < start, UNKNOWN, tree.baskets[nodes])
    return Tree(tree.item[nodes], up.astype(np.uint32), counts)
