"""What the experiment gives: a row for each data set, way of thresholding and step."""

import os
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from basketry.results.table import Table

if TYPE_CHECKING:
    import altair as alt

#: The paper's groups 1 and 2.
BY_SUPPORT, BY_TOP_ITEMS = "support", "top items"
#: The paper's (21), (22) and (23): with no earlier run, given step 1, and given the step before.
BOUNDS = "upper_bound", "bound_given_first", "bound_given_previous"
#: Medians over the rules. Symmetric confidence is the lower of the confidences in both directions.
QUALITY = "confidence", "lift", "symmetric_confidence", "phi"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Study(Table):
    #: The files that were read, so that none is written over.
    inputs: tuple[Path, ...] = ()

    def table1(self) -> pl.DataFrame:
        """The paper's Table 1: the growth under each way of thresholding, side by side."""
        names = {"top_items": "items", "rules": "rules", "growth": "growth", "printed": "printed"}
        sides = [
            self.frame.filter(thresholding=way).select(
                "data",
                "beta",
                *(pl.col(a).alias(f"{prefix}_{b}") for a, b in names.items() if a in self.frame),
            )
            for way, prefix in ((BY_SUPPORT, "support"), (BY_TOP_ITEMS, "top"))
        ]
        return sides[0].join(sides[1], ["data", "beta"], maintain_order="left")

    def figures(self) -> dict[str, "alt.TopLevelMixin"]:
        """Altair charts: ``growth`` (the paper's Figure 1), ``bounds`` (its 2) and ``quality``."""
        return dict(import_module("basketry.charts.study").figures(self))

    def save_figures(self, folder: str | os.PathLike[str], format: str = "png") -> list[Path]:
        """Write each chart as ``study-NAME.png`` or ``.svg``, making the folder if needed."""
        charts, files = import_module("basketry.charts"), import_module("basketry.output.files")
        with files.explained(repr(os.fspath(folder))):
            (target := Path(folder).expanduser()).mkdir(parents=True, exist_ok=True)
        return [
            charts.save(chart, target / f"study-{name}.{format}")
            for name, chart in self.figures().items()
        ]

    def write(self, path: str | os.PathLike[str]) -> None:
        import_module("basketry.output.files").refuse_inputs(path, self.inputs)
        super().write(path)
