"""The paper's own data sets, read as it read them, and the figures that it printed."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from basketry import synthetic
from basketry.baskets import Baskets
from basketry.errors import BasketryError
from basketry.options.signatures import takes
from basketry.options.study import StudyOptions
from basketry.reading import read
from basketry.study.experiment import run
from basketry.study.result import Study

STAND_IN = "Supermarket (generated)"
#: Where each public data set lies in the folder.
FILES = {
    "Groceries": "groceries.csv",
    "Foodmart": "foodmart/sales_1998.csv",
    "Retail": "retail.dat",
    "Online Retail": "online_retail.csv.gz",
}
#: The paper's Table 1 for beta from 1 to 5: group 1, then group 2.
PRINTED = {
    "Groceries": (1, 9.38, 19.27, 33.44, 39.64, 1, 3.83, 9.38, 17.37, 26.75),
    "Foodmart": (1, 2189.70, 2194.65, 2194.65, 2194.65, 1, 3.87, 8.98, 16.52, 26.17),
    "Retail": (1, 4.93, 26.38, 75.87, 155.25, 1, 3.63, 8.35, 13.69, 21.39),
    "Online Retail": (1, 148.00, 812.53, 2218.58, 3994.31, 1, 3.91, 9.16, 16.80, 26.43),
    "Supermarket chain (private)": (
        1,
        25.51,
        186.42,
        601.87,
        1344.78,
        1,
        4.41,
        10.46,
        19.89,
        31.77,
    ),
}


@takes(StudyOptions)
def run_paper(folder: str | os.PathLike[str], **options: Any) -> Study:
    """The experiment on ``data_sets``. With the paper's options, its Table 1 is ``printed``."""
    study = run(data_sets(folder), **options)
    paper = StudyOptions()
    settings = {"alpha": paper.alpha, "gamma": paper.gamma, **paper.of_mining()}
    if any(study.summary[name] != value for name, value in settings.items()):
        return study
    figures = [figure for name in FILES for figure in PRINTED[name]]
    printed = pl.Series("printed", figures + [None] * 2 * paper.gamma, pl.Float64, strict=False)
    place = study.columns.index("growth") + 1
    return replace(study, frame=study.frame.clone().insert_column(place, printed))


def data_sets(folder: str | os.PathLike[str]) -> dict[str, Baskets]:
    """The four public data sets, and generated baskets in the shape of the private fifth."""
    paths = {name: Path(folder, file).expanduser() for name, file in FILES.items()}
    if missing := [FILES[name] for name, path in paths.items() if not path.is_file()]:
        raise BasketryError(
            f"{os.fspath(folder)!r} lacks {', '.join(missing)}. "
            "docs/method.md says where to get each of the paper's data sets."
        )
    return {
        "Groceries": read(paths["Groceries"]),
        "Foodmart": read(paths["Foodmart"], basket="customer_id", item="product_id"),
        "Retail": read(paths["Retail"]),
        "Online Retail": _online_retail(paths["Online Retail"]),
        STAND_IN: read(synthetic.supermarket()),
    }


def _online_retail(path: Path) -> Baskets:
    """The paper keeps cancellations, and merges descriptions by letter case but not by spacing."""
    try:
        lines = pl.read_csv(path, columns=["InvoiceNo", "Description"], infer_schema=False)
    except (pl.exceptions.PolarsError, OSError):
        raise BasketryError(
            f"{str(path)!r} must be a UTF-8 CSV file with the columns InvoiceNo and Description."
        ) from None
    lines = lines.with_columns(pl.col("Description").str.to_uppercase())
    return replace(read(lines, basket="InvoiceNo", item="Description"), sources=(path.resolve(),))
