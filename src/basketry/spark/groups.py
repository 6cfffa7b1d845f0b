"""Deal the roots of a search into groups, one a Spark task, of like work and bounded memory."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from basketry.miners.search import Request
from basketry.runtime.arrays import Codes, Counts

#: The order lines that a group is meant to receive at most. Each takes 12 bytes once indexed.
GROUP_LINES = 1 << 26
#: Beyond pairs, counts say little about the work under a root, so each group samples all ranks.
STRIPES_A_GROUP = 16


class Stripes(NamedTuple):
    """Runs of roots, in order. Stripe i has the ranks from ``starts[i]`` up to ``ends[i]``."""

    starts: Counts
    ends: Counts
    groups: Counts

    def roots(self, stripe: int) -> Codes:
        return np.arange(self.starts[stripe], self.ends[stripe], dtype=np.uint32)

    def owners(self, n_items: int) -> NDArray[np.int32]:
        """The group of each rank, or -1."""
        owners = np.full(n_items, -1, np.int32)
        for start, end, group in zip(*self, strict=True):
            owners[start:end] = group
        return owners

    def only(self, chosen: Counts) -> "Stripes":
        """These stripes, with their groups numbered from 0 again."""
        groups = np.unique(self.groups[chosen], return_inverse=True)[1]
        return Stripes(self.starts[chosen], self.ends[chosen], groups)


def needs_whole_rows(request: Request) -> bool:
    """Whether items rarer than a root bear on its sets."""
    return request.listing in ("closed", "maximal")


def deal(counts: Counts, n_baskets: int, request: Request, parallelism: int) -> Stripes:
    """``counts`` has the baskets of each rank, and ``parallelism`` the tasks that run at once."""
    first, n_roots = request.first_root, len(counts) - request.first_root
    if n_roots == 0:
        return Stripes(*np.empty((3, 0), np.int64))
    # The lines that a root needs if items are independent: itself, and its share of the others.
    others = counts.sum() - counts if needs_whole_rows(request) else np.cumsum(counts) - counts
    lines = np.cumsum((counts * (1 + others / n_baskets))[first:])
    n_groups = parallelism
    if counts.sum() > GROUP_LINES:  # Below that, a group can hold every basket.
        n_groups *= math.ceil(lines[-1] / GROUP_LINES / parallelism)
    wanted = n_groups * (STRIPES_A_GROUP if request.max_size > 2 else 1)
    if wanted >= n_roots:
        ends = np.arange(1, n_roots + 1)
    else:
        cuts = np.searchsorted(lines, lines[-1] * np.arange(1, wanted) / wanted, "right")
        ends = np.unique(np.append(cuts[cuts > 0], n_roots))
    # Back and forth from the last stripe, since in dense data the work rises steeply with rank.
    laps, places = np.divmod(np.arange(len(ends))[::-1], n_groups)
    groups = np.where(laps % 2, n_groups - 1 - places, places)
    return Stripes(first + np.append(0, ends[:-1]), first + ends, groups)
