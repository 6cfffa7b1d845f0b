"""Generated baskets in the shape of the paper's private supermarket data."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from basketry.options.checks import whole_number

N_BASKETS, N_ITEMS = 552_626, 51_892

#: Lines drawn for a basket: a little more than the paper's 13.21 ± 12.33, as repeats are dropped.
_MEAN, _DEVIATION = 13.37, 12.54
#: Popularity falls as (rank + _FLAT_TOP) ** -_SLOPE.
_FLAT_TOP, _SLOPE = 135, 1.025
#: Items come in families of like popularity, and a line may stay in the family of the one before.
_FAMILY, _STAYS = 6, 0.2
_SLOTS = 1 << 21


def supermarket(n_baskets: int = N_BASKETS, *, seed: int = 0, first: int = 0) -> pl.DataFrame:
    """Distinct generated ``(basket, item)`` lines of integers, in basket order.

    At the default size there are 51,892 items, a basket holds 13.2 of them with a deviation of
    12.3, and 56% of the baskets hold one of the top 100. Every seed draws on the same catalogue, so
    a larger set can be made in parts: give each its own ``seed`` and ``first`` basket number.

    >>> supermarket(1000, seed=1, first=1000)["basket"].max()
    1999
    """
    n, first = whole_number("n_baskets", n_baskets), whole_number("first", first, least=0)
    rng = np.random.default_rng(whole_number("seed", seed, least=0))
    chance = (_MEAN - 1) / _DEVIATION**2
    sizes = 1 + rng.negative_binomial((_MEAN - 1) * chance / (1 - chance), chance, n)
    item_at, slots, next_of_kin = _catalogue()
    ranks = slots[rng.integers(0, len(slots), sizes.sum(), np.uint32)]

    stays = rng.random(len(ranks), np.float32) < _STAYS
    stays[np.cumsum(sizes) - sizes] = False
    waiting = np.flatnonzero(stays)
    while len(waiting):  # One round for each step of the longest run.
        ready = ~stays[waiting - 1]
        lines, waiting = waiting[ready], waiting[~ready]
        ranks[lines] = next_of_kin[ranks[lines - 1], rng.geometric(0.5, len(lines)) % (_FAMILY - 1)]
        stays[lines] = False

    keys = np.repeat(np.arange(first, first + n) << 16, sizes) | item_at[ranks]
    keys.sort()
    keys = keys[np.append(True, keys[1:] != keys[:-1])]
    return pl.DataFrame({"basket": keys >> 16, "item": keys & 0xFFFF})


def _catalogue() -> tuple[NDArray[np.uint16], NDArray[np.uint16], NDArray[np.uint16]]:
    """The item of each rank, ranks repeated by popularity, and the rest of each rank's family."""
    rng, ranks = np.random.default_rng(N_ITEMS), np.arange(N_ITEMS, dtype=np.uint16)
    popularity = (ranks + float(_FLAT_TOP)) ** -_SLOPE
    slots = np.repeat(ranks, np.rint(popularity * _SLOTS / popularity.sum()).astype(np.int64))
    shelved = np.argsort((ranks + 10.0) * rng.lognormal(0, 0.5, N_ITEMS)).astype(np.uint16)
    place = np.argsort(shelved)[:, None]
    kin = place - place % _FAMILY + (place + np.arange(1, _FAMILY)) % _FAMILY
    return rng.permutation(ranks), slots, shelved[np.minimum(kin, N_ITEMS - 1)]
