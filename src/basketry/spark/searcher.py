"""On the driver: a search split among the executors, whose pieces join in the local order."""

from collections.abc import Generator, Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from pyspark.sql import DataFrame

from basketry.miners import index
from basketry.miners.search import Request
from basketry.runtime.arrays import Counts, Mask
from basketry.runtime.pieces import Columns, Overflow
from basketry.sets import tree as trees
from basketry.sets.tree import UNKNOWN, Tree
from basketry.spark import blocks, groups, jobs
from basketry.spark.catalogue import Catalogue
from basketry.spark.rounds import Round
from basketry.spark.routing import PARCELS, Router, changed_rows, check_sum

if TYPE_CHECKING:
    from basketry.spark.baskets import SparkBaskets

#: The nodes that all groups together may find before the driver is asked whether to go on.
FIRST_BUDGET = 1 << 25


class SparkSearcher:
    def __init__(self, baskets: "SparkBaskets", ranks: NDArray[np.int32], counts: Counts) -> None:
        self._baskets, self._ranks, self._counts = baskets, ranks, counts

    def gather(self, request: Request) -> Columns:
        return trees.joined([Tree(*columns[:3]) for columns in self._search(request, whole=True)])

    def pieces(self, request: Request) -> Generator[Columns]:
        return self._search(request, whole=False)

    def recount(self, tree: Tree) -> None:
        """Counts add up over the blocks, so no basket moves."""
        unknown = tree.baskets == UNKNOWN
        if not unknown.any():
            return
        task = partial(_count, self._baskets.catalogue, self._ranks, tree, unknown)
        counts = jobs.summed(self._blocks, task, "Counting sets")
        if len(counts) != len(tree.item) + 1 or counts[-1] != check_sum(self._counts):
            raise changed_rows()
        tree.baskets[unknown] = counts[:-1][unknown]

    def stripes(self, request: Request) -> groups.Stripes:
        return groups.deal(self._counts, len(self._baskets), request, self._baskets.parallelism)

    def routed(self, request: Request, stripes: groups.Stripes) -> tuple[DataFrame, Router]:
        """A frame with each group's baskets as one partition, and what opens such a partition."""
        router = Router(self._baskets.catalogue, self._ranks, self._counts, request, stripes)
        parcels = jobs.on_executors(self._blocks, router.send, PARCELS)
        return parcels.repartitionById(router.n_groups, "group"), router

    @property
    def _blocks(self) -> DataFrame:
        return blocks.contents(self._baskets.blocks)

    def _search(self, request: Request, whole: bool) -> Generator[Columns]:
        """Usually one round. More keep a search from running far past what its reader wants."""
        stripes = self.stripes(request)
        waiting, budget, nodes = np.arange(len(stripes.groups)), FIRST_BUDGET, 0
        searched: dict[int, tuple[Round, int]] = {}
        for stripe in range(len(stripes.groups)):
            if stripe not in searched:
                parcels, router = self.routed(request, stripes.only(waiting))
                found = Round(parcels, router, budget // router.n_groups, whole)
                searched |= {int(waiting[at]): (found, int(at)) for at in found.finished}
                waiting, budget = np.delete(waiting, found.finished), 4 * budget
                if whole and (nodes := nodes + found.nodes) > request.limit:
                    raise Overflow(nodes)
            found, place = searched.pop(stripe)
            yield from found.pieces(place)


def _count(
    catalogue: Catalogue, ranks: NDArray[np.int32], tree: Tree, unknown: Mask, batches: jobs.Batches
) -> Iterator[Counts]:
    """For each block, the counts of the unknown sets, and last its check sum."""
    from basketry.miners.counting import fill_counts

    for offsets, items in catalogue.baskets(batches):
        counts = np.bincount(ranks.take(items) + 1, minlength=ranks.max() + 2)[1:]
        dense = index.dense_items(counts, len(offsets) - 1)
        own = tree._replace(baskets=np.where(unknown, UNKNOWN, 0))
        fill_counts(index.build(offsets, items, ranks, counts, dense), own)
        yield np.append(own.baskets, check_sum(counts))
