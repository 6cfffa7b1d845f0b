"""Results that stay on the cluster, as Spark frames whose rows the executors make."""

from collections.abc import Generator, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NoReturn, cast

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql.pandas.types import from_arrow_schema

from basketry.errors import BasketryError
from basketry.miners import search
from basketry.miners.index import Index
from basketry.mining import in_frames
from basketry.mining.calls import call, settled
from basketry.options.mining import ItemsetOptions, RuleOptions
from basketry.options.signatures import takes
from basketry.planning.plan import plan
from basketry.planning.run import Run, most_rows
from basketry.runtime.arrays import Codes
from basketry.runtime.pieces import Columns
from basketry.sets.tree import Tree
from basketry.spark import jobs
from basketry.spark.baskets import SparkBaskets
from basketry.spark.routing import Router, changed_rows
from basketry.spark.searcher import SparkSearcher


@takes(RuleOptions)
def rules_frame(baskets: Any, **options: Any) -> DataFrame:
    """The rules of ``mine``, in no order, as a Spark frame that each action computes anew.

    ``baskets`` is a Spark frame, or what ``read`` made of one. No rule passes through the driver.
    """
    return _frame(baskets, RuleOptions, options)


@takes(ItemsetOptions)
def itemsets_frame(baskets: Any, **options: Any) -> DataFrame:
    """The same as ``rules_frame``, for the sets of ``itemsets``."""
    return _frame(baskets, ItemsetOptions, options)


def _frame(source: Any, kind: type[ItemsetOptions], keywords: Mapping[str, Any]) -> DataFrame:
    if not isinstance(source, SparkBaskets | DataFrame):
        raise BasketryError(
            f"A Spark frame of results needs a Spark frame of orders, not {type(source).__name__}."
        )
    with call(source, kind, keywords) as (baskets, options), jobs.explained():
        run = Run(settled(plan(baskets, in_frames.in_pieces(options))))
        searcher = cast(SparkSearcher, run.searcher)
        columns = in_frames.no_rows(run).to_arrow()
        schema = from_arrow_schema(columns.schema)
        if not len((stripes := searcher.stripes(run.request)).groups):
            return baskets.blocks.frame.sparkSession.createDataFrame([], schema)  # type: ignore[no-any-return]
        with in_frames.explained():
            _learn_subsets(run)
        parcels, router = searcher.routed(run.request, stripes)
        frame = jobs.on_executors(parcels, partial(_rows, run, router), schema)
    vars(frame)["_basketry_baskets"] = baskets  # The executors keep them while this is in use.
    return frame


def _learn_subsets(run: Run) -> None:
    """Rules and generators need the counts of subsets that other groups find, so all get a copy."""
    request, of_rules = run.request, run.plan.of_rules
    if request.max_size <= 2 or not (of_rules or run.plan.options.kind == "generators"):
        return
    if request.listing == "all" and request.first_root == 0:
        with closing(run.searcher.pieces(replace(request, max_size=request.max_size - 1))) as found:
            for columns in found:
                run.splitter.learn(Tree(*columns))
        return
    with closing(run.pieces()) as pieces:  # Which subsets are needed shows only from the sets.
        for tree in pieces:
            if of_rules:
                in_frames.prepared(run, tree)


@dataclass(frozen=True)
class _GroupSearcher:
    """Searches the roots of one group, whose subsets were all counted beforehand."""

    index: Index
    stripes: list[Codes]

    def pieces(self, request: search.Request) -> Generator[Columns]:
        for roots in self.stripes:
            yield from search.pieces(self.index, replace(request, limit=most_rows()), roots)

    def gather(self, request: search.Request) -> Columns:
        return search.gather(self.index, request, np.concatenate(self.stripes))

    def recount(self, tree: Tree) -> NoReturn:
        raise changed_rows()


def _rows(run: Run, router: Router, batches: jobs.Batches) -> Iterator[pa.Table]:
    index, stripes = router.receive(batches)
    run.searcher = _GroupSearcher(index, [router.stripes.roots(stripe) for stripe in stripes])
    run.limit = most_rows()
    with in_frames.explained():
        for frame in in_frames.frames(run):
            yield frame.to_arrow()
