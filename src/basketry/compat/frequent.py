"""Frequent itemsets of a one-hot frame. Every miner gives the same sets, so all use the fastest.

``verbose``, ``low_memory`` and ``n_jobs`` are accepted and change nothing.
"""

from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from basketry.baskets import Baskets, assemble
from basketry.compat.conventions import BadValue, refuse_null_values
from basketry.errors import require
from basketry.mining.calls import itemsets
from basketry.reading.sources.frames import is_sparse_frame
from basketry.results.objects import label_objects
from basketry.runtime import memory

if TYPE_CHECKING:
    import pandas as pd

#: What Python takes for a frozenset of five to eighteen items.
_BYTES_PER_SET = 730


def apriori(
    df: "pd.DataFrame",
    min_support: float = 0.5,
    use_colnames: bool = False,
    max_len: int | None = None,
    verbose: int = 0,
    low_memory: bool = False,
    n_jobs: int = 1,
) -> "pd.DataFrame":
    """The columns ``support`` and ``itemsets``, by size and then in the order of the columns."""
    return _frequent(df, min_support, use_colnames, max_len, "all")


def fpgrowth(
    df: "pd.DataFrame",
    min_support: float = 0.5,
    null_values: bool = False,
    use_colnames: bool = False,
    max_len: int | None = None,
    verbose: int = 0,
) -> "pd.DataFrame":
    """The same as ``apriori``."""
    refuse_null_values(null_values)
    return _frequent(df, min_support, use_colnames, max_len, "all")


def fpmax(
    df: "pd.DataFrame",
    min_support: float = 0.5,
    null_values: bool = False,
    use_colnames: bool = False,
    max_len: int | None = None,
    verbose: int = 0,
) -> "pd.DataFrame":
    """As ``apriori``, for the sets that no frequent set of any size contains."""
    refuse_null_values(null_values)
    return _frequent(df, min_support, use_colnames, max_len, "maximal")


def hmine(
    df: "pd.DataFrame",
    min_support: float = 0.5,
    use_colnames: bool = False,
    max_len: int | None = None,
    verbose: int = 0,
) -> "pd.DataFrame":
    """The same as ``apriori``."""
    return _frequent(df, min_support, use_colnames, max_len, "all")


def _frequent(
    df: "pd.DataFrame", min_support: float, use_colnames: bool, max_len: int | None, kind: str
) -> "pd.DataFrame":
    pandas = require("pandas", "pandas")
    if not isinstance(df, pandas.DataFrame):
        raise BadValue("Give a pandas frame with a column for each item, or use basketry.itemsets.")
    if not 0 < min_support <= 1:
        raise BadValue(f"min_support must be above 0 and at most 1, not {min_support!r}.")
    support, sets = np.empty(0), np.empty(0, object)
    if (baskets := _baskets(df)).n_items:
        found = itemsets(baskets, min_support=min_support, max_size=max_len or None, kind=kind)
        advice = "Raise min_support, or use basketry.itemsets, which needs far less."
        memory.ensure(len(found) * _BYTES_PER_SET, "A frozenset for each itemset", advice)
        found, columns = found.sort("size", descending=False), baskets.labels.to_list()
        labels = df.columns[columns].tolist() if use_colnames else columns
        sets = label_objects(*found.sets.lists(found.nodes), labels, frozenset)
        support = found.counts / len(baskets)
    return pandas.DataFrame({"support": support, "itemsets": sets}, copy=False)


def _baskets(df: "pd.DataFrame") -> Baskets:
    """Items are the positions of the columns, which may have any name."""
    if df.size and hasattr(df, "sparse") and is_sparse_frame(df):
        cells = df.sparse.to_coo()
        held = _bought(cells.data)
        rows, columns = cells.row[held], cells.col[held]
    elif (matrix := _bought(df.to_numpy())).flags.f_contiguous:  # Scan it as it lies in memory.
        columns, rows = np.divmod(np.flatnonzero(matrix.T), len(df))
    else:
        rows, columns = np.divmod(np.flatnonzero(matrix), df.shape[1])
    return assemble(rows, columns, pl.Series(np.arange(df.shape[1])), n_baskets=len(df))


def _bought(values: Any) -> Any:
    if values.dtype == np.bool_:
        return values
    if require("pandas", "pandas").isna(values).any():
        raise BadValue("The frame has missing values. To count them as not bought: fillna(False).")
    held = values == 1
    if len(others := values[~held & (values != 0)]):
        raise BadValue(
            f"The frame may hold only True, False, 1 and 0, and it has {others.tolist()[0]!r}. "
            "Drop any column of ids, and turn quantities into booleans with df > 0."
        )
    return held
