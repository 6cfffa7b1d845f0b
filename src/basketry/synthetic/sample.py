"""A small generated order export, with bundles planted in it.

Outside the bundles, products meet only by chance and because some baskets are large.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from basketry.options.checks import whole_number
from basketry.synthetic.catalogue import catalogue

#: Each store's share of the orders.
STORES = {"Central": 0.45, "Riverside": 0.33, "Hillview": 0.22}

_FIRST_DAY, _DAYS = np.datetime64("2025-01-01"), 365
#: The chance that someone who comes for a bundle takes each of its products.
_TAKEN = 0.88
_STORE_BOOST = 6
_RETURNS = 0.01


@dataclass(frozen=True)
class Bundle:
    """Products that the generator puts in the same orders on purpose."""

    items: tuple[str, ...]
    #: The share of the orders that come for it.
    share: float
    #: The store, if any, where that share is several times as high.
    store: str | None = None


BUNDLES = (
    Bundle(("Parmesan", "Pasta sauce", "Spaghetti"), 0.055),
    Bundle(("Avocados", "Salsa", "Tortilla chips"), 0.04),
    Bundle(("Beef burgers", "Burger buns", "Ketchup"), 0.016, store="Riverside"),
    Bundle(("Gin", "Limes", "Tonic water"), 0.025),
    Bundle(("Baby wipes", "Nappies"), 0.035),
    Bundle(("Coffee filters", "Ground coffee"), 0.03),
)


def orders(n_orders: int = 5000, *, seed: int = 0) -> pl.DataFrame:
    """A year of generated grocery orders, a row per order line, and a few returns besides.

    A return is an order of its own, with one line and a negative quantity.

    >>> orders().filter(pl.col("quantity") > 0)["order_id"].n_unique()
    5000
    """
    n = whole_number("n_orders", n_orders)
    rng, products = np.random.default_rng(whole_number("seed", seed, least=0)), catalogue()
    stores = rng.choice(list(STORES), n, p=list(STORES.values()))
    days = rng.integers(0, _DAYS, n)
    order, product = np.nonzero(_contents(rng, products, stores))
    quantity = rng.geometric(0.72, len(order))

    returned = rng.choice(len(order), int(_RETURNS * n), replace=False)
    later = np.minimum(days[order[returned]] + rng.integers(1, 8, len(returned)), _DAYS - 1)
    days, stores = np.append(days, later), np.append(stores, stores[order[returned]])
    order = np.append(order, n + np.arange(len(returned)))
    product = np.append(product, product[returned])
    quantity = np.append(quantity, -quantity[returned])

    numbers = 100_001 + np.argsort(np.argsort(days, kind="stable"))
    lines = products[product].with_columns(
        order_id=numbers[order],
        date=_FIRST_DAY + days[order],
        store=stores[order],
        quantity=quantity,
        scanned=rng.random(len(order)),
    )
    described = "sku", "product", "category", "department"
    return lines.sort("order_id", "scanned").select(
        "order_id", "date", "store", *described, "quantity", "unit_price"
    )


def _contents(
    rng: np.random.Generator, products: pl.DataFrame, stores: NDArray[np.str_]
) -> NDArray[np.bool_]:
    """Which order holds which product."""
    n, names = len(stores), products["product"].to_list()
    popularity = (products["popularity"] / products["popularity"].sum()).to_numpy()
    appetite = rng.lognormal(1.6, 0.75, n)
    held: NDArray[np.bool_] = rng.random((n, len(names))) < -np.expm1(
        -np.outer(appetite, popularity)
    )
    for bundle in BUNDLES:
        share = bundle.share * np.where(stores == bundle.store, _STORE_BOOST, 1)
        comes = rng.random(n) < share
        for item in bundle.items:
            held[:, names.index(item)] |= comes & (rng.random(n) < _TAKEN)
    empty = np.flatnonzero(~held.any(axis=1))
    held[empty, rng.choice(len(names), len(empty), p=popularity)] = True
    return held
