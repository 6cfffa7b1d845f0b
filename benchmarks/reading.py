"""How fast each reader is, at two sizes, and how reading a clean CSV compares with Polars."""

import gzip
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

import basketry as bk
from benchmarks.timing import best

CSV_LINES = (500_000, 5_000_000)
PUBLIC = ("groceries.csv", "retail.dat", "online_retail.csv.gz", "foodmart/sales_1998.csv")


def order_lines(lines: int, items: int = 20_000) -> pl.DataFrame:
    """Generated lines, ten to an order on average, with a few items far ahead of the rest."""
    random = np.random.default_rng(0)
    order = np.cumsum(random.random(lines) < 0.1) + 100_000
    code = (items * random.random(lines) ** 3).astype(np.int64)
    frame = pl.DataFrame({"order": order, "code": code})
    return frame.with_columns(item=pl.format("product number {}", "code"))


def as_lists(lines: pl.DataFrame, column: str = "item") -> pl.Series:
    return lines.group_by("order", maintain_order=True).agg(pl.col(column).cast(pl.String))[column]


def as_onehot(lines: pl.DataFrame) -> pl.DataFrame:
    rows = lines["order"].to_numpy() - lines["order"][0]
    matrix = np.zeros((rows[-1] + 1, 50), np.int8)
    matrix[rows, lines["code"].to_numpy() % 50] = 1
    return pl.DataFrame(
        matrix,
        [f"product {name}" for name in "abcde" for name in (name + end for end in "abcdefghij")],
    )


def as_arff(lines: pl.DataFrame) -> str:
    table = as_onehot(lines)
    declared = "".join(f"@attribute '{name}' {{0,1}}\n" for name in table.columns)
    return f"@relation orders\n{declared}@data\n{table.write_csv(include_header=False)}"


def as_sparse(lines: pl.DataFrame):
    from scipy.sparse import csr_array

    orders, codes = lines.select("order", "code").to_numpy().T
    return csr_array((np.ones(len(lines)), (orders - orders[0], codes)))


def sources(folder: Path) -> dict[str, tuple[int, Callable]]:
    """For each reader, the smaller number of lines, and what makes its input from order lines."""

    def file(name: str, content: Callable) -> Callable:
        def make(lines: pl.DataFrame) -> Path:
            data = content(lines)
            (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
            return folder / name

        return make

    def saved(name: str, method: str) -> Callable:
        def make(lines: pl.DataFrame) -> Path:
            getattr(lines.drop("code"), method)(folder / name)
            return folder / name

        return make

    def text(lines: pl.DataFrame) -> str:
        return lines.drop("code").write_csv()

    def shuffled(lines: pl.DataFrame) -> pl.DataFrame:
        return lines.sample(fraction=1, shuffle=True, seed=0)

    def integers(lines: pl.DataFrame) -> pl.DataFrame:
        return lines.select("order", item="code")

    return {
        "Polars, integers": (500_000, integers),
        "Polars, integers, shuffled": (500_000, lambda lines: shuffled(integers(lines))),
        "Polars, text": (200_000, lambda lines: lines.drop("code")),
        "Polars, text ids, shuffled": (200_000, lambda lines: shuffled(lines).cast(pl.String)),
        "pandas": (200_000, lambda lines: lines.drop("code").to_pandas()),
        "Arrow": (200_000, lambda lines: lines.drop("code").to_arrow()),
        "lists": (200_000, lambda lines: as_lists(lines).to_list()),
        "NumPy, one-hot": (200_000, lambda lines: as_onehot(lines).to_numpy()),
        "SciPy, sparse": (200_000, as_sparse),
        "Parquet": (200_000, saved("a.parquet", "write_parquet")),
        "JSON Lines": (100_000, saved("a.jsonl", "write_ndjson")),
        "Excel": (10_000, saved("a.xlsx", "write_excel")),
        "CSV, gzip": (200_000, file("a.gz", lambda lines: gzip.compress(text(lines).encode(), 1))),
        "CSV, UTF-16": (200_000, file("b.csv", lambda lines: text(lines).encode("utf-16"))),
        "CSV, stray quotes": (
            50_000,
            file("c.csv", lambda lines: text(lines).replace("7\n", '7"\n')),
        ),
        "CSV, a basket per row": (
            200_000,
            file("d.csv", lambda lines: "\n".join(as_lists(lines).list.join(","))),
        ),
        "CSV, a basket in one cell": (
            200_000,
            file("e.csv", lambda lines: "items\n" + "\n".join(as_lists(lines).list.join("|"))),
        ),
        "CSV, one-hot": (200_000, file("f.csv", lambda lines: as_onehot(lines).write_csv())),
        "FIMI": (
            200_000,
            file("a.dat", lambda lines: "\n".join(as_lists(lines, "code").list.join(" "))),
        ),
        "ARFF": (50_000, file("a.arff", as_arff)),
    }


def against_polars(folder: Path, lines: int, labels: str) -> dict:
    path, item = folder / "clean.csv", "item" if labels == "text" else "code"
    table = order_lines(lines).select("order", item=item, price=2.5, date=pl.date(2024, 1, 1))
    table.write_csv(path)
    ours, theirs = best(
        lambda: bk.read(path), lambda: pl.read_csv(path, columns=["order", "item"]), runs=15
    )
    return {
        "case": f"clean CSV, {lines:,} lines, items as {labels}",
        "seconds": ours,
        "against": "Polars, reading the same columns",
        "against_seconds": theirs,
        "target": "at most twice as long",
        "met": ours <= 2 * theirs,
    }


def at_two_sizes(reader: str, lines: int, make: Callable) -> dict:
    small, large = (
        best(partial(bk.read, make(order_lines(size))), runs=2)[0] for size in (lines, 10 * lines)
    )
    return {
        "case": f"{reader}, {10 * lines:,} lines",
        "seconds": large,
        "against": "a tenth of the lines",
        "against_seconds": small,
        "target": "linear: at most 15 times as long",
        "met": large <= 15 * small,
    }


def measure(data: Path) -> list[dict]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rows = [against_polars(folder, n, kind) for kind in ("text", "numbers") for n in CSV_LINES]
        rows += [at_two_sizes(reader, *source) for reader, source in sources(folder).items()]
    for name in PUBLIC:
        if (data / name).exists():
            rows.append({"case": name, "seconds": best(partial(bk.read, data / name))[0]})
    return rows
