"""A result whose table is already built: findings, bundles, comparisons and the like."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import polars as pl

from basketry.results.base import Result
from basketry.results.naming import codes_among
from basketry.runtime.arrays import Counts, Mask

_SIZES = {"antecedent": "antecedent_size", "consequent": "consequent_size"}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Table(Result):
    """Items are found in the columns named ``item``, ``items``, ``antecedent``, ``consequent``."""

    frame: pl.DataFrame

    def __len__(self) -> int:
        return self.frame.height

    @property
    def columns(self) -> list[str]:
        return self.frame.columns

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([*self.columns, *self._sizes()]))

    @property
    def item_columns(self) -> list[str]:
        return [name for name in self.columns if name in ("item", "items", *_SIZES)]

    def holds(self, columns: Sequence[str], labels: Any, *, only: bool = False) -> Mask:
        known = pl.concat(self._flat(name) for name in self.item_columns).unique().drop_nulls()
        wanted = known.gather(codes_among(known, labels, self.baskets)).implode()
        found = pl.concat_list(columns).list.eval(pl.element().is_in(pl.lit(wanted)))
        passes = found.list.all() if only else found.list.any()
        return self.frame.select(passes.fill_null(False)).to_series().to_numpy()

    def _flat(self, name: str) -> pl.Series:
        column = self.frame[name]
        return column.explode() if isinstance(column.dtype, pl.List) else column

    def _sizes(self) -> dict[str, pl.Expr]:
        lists = [name for name in self.item_columns if isinstance(self.frame[name].dtype, pl.List)]
        sizes = {_SIZES[name]: pl.col(name).list.len() for name in lists if name in _SIZES}
        if "items" in lists:
            sizes["size"] = pl.col("items").list.len()
        elif sizes:
            sizes["size"] = pl.sum_horizontal(*sizes.values())
        return sizes

    def _frame(self, names: list[str]) -> pl.DataFrame:
        missing = {name: size for name, size in self._sizes().items() if name not in self.frame}
        frame = self.frame.with_columns(
            **{name: missing[name] for name in names if name in missing}
        )
        return frame[names]

    def _taken(self, rows: Counts) -> Self:
        return replace(self, frame=self.frame[rows])
