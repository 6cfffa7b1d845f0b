"""What each partition found while reading, as rows that Spark adds up."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import polars as pl
from pyspark.sql import DataFrame, types
from pyspark.sql import functions as sql

from basketry.baskets.audit import Note
from basketry.runtime.arrays import Codes
from basketry.spark import jobs
from basketry.wording import amount

STAGE = "Reading on the cluster"
#: An item as the input has it: its code and its description, both as text.
VALUE = ["code", "name"]

#: A row counts the lines and baskets of a value. With a ``kind``, it counts something else in
#: ``baskets``, and ``name`` holds the text of its note.
_TEXTS, _COUNTS = ["kind", *VALUE], ["lines", "baskets"]
ENTRY = types.StructType(
    [
        *(types.StructField(name, types.StringType()) for name in _TEXTS),
        *(types.StructField(name, types.LongType()) for name in _COUNTS),
    ]
)
_BASKETS, _EMPTY, _TYPE = "all baskets", "empty baskets", "type of"
_AMOUNT, _BLANK = re.compile(r"\d[\d,]* (\w+?)s?\b"), re.compile(r"\{(\w+)\}")


class Totals(NamedTuple):
    #: Each distinct value as text, with its ``lines`` and ``baskets``.
    values: pl.DataFrame
    #: The same values as the reader saw them: numbers are numbers, and names may be absent.
    typed: pl.DataFrame
    n_baskets: int
    empty: int
    notes: list[Note]


def as_text(values: pl.DataFrame) -> pl.DataFrame:
    columns = {name: column.cast(pl.String) for name, column in zip(VALUE, values, strict=False)}
    return pl.concat(
        [pl.DataFrame(schema=dict.fromkeys(VALUE, pl.String)), pl.DataFrame(columns)],
        how="diagonal",
    )


def of_partition(
    values: pl.DataFrame, dtypes: Sequence[pl.DataType], sizes: Codes, notes: list[Note]
) -> pl.DataFrame:
    rows: list[tuple[object, ...]] = [
        (_BASKETS, None, None, len(sizes)),
        (_EMPTY, None, None, int((sizes == 0).sum())),
    ]
    for column, kind in zip(VALUE, dtypes, strict=False):
        if values[column].count():
            number = kind.is_integer() or kind.is_float()
            rows.append((_TYPE, column, str(kind if number else pl.String), None))
    # Without its count, a note has the same text in every partition.
    rows += [
        (kind, None, _AMOUNT.sub(r"{\1}", text, count=1) if count else text, count)
        for kind, text, count in notes
    ]
    schema = {**dict.fromkeys(_TEXTS, pl.String), "baskets": pl.Int64}
    tally = pl.concat([pl.DataFrame(rows, schema, orient="row"), values], how="diagonal")
    return tally.select(*_TEXTS, *_COUNTS)


def totals(blocks: DataFrame, described: bool) -> Totals:
    tally = jobs.added_up(blocks.select(sql.inline("tally")), _TEXTS, STAGE).sort(_TEXTS)
    values = tally.filter(pl.col("kind").is_null()).drop("kind")
    sizes, notes = {_BASKETS: 0, _EMPTY: 0}, []
    seen: dict[str, list[pl.DataType]] = {name: [] for name in VALUE[: 1 + described]}
    for kind, column, text, count in tally.drop_nulls("kind").drop("lines").rows():
        if kind in sizes:
            sizes[kind] = count
        elif kind == _TYPE:
            seen[column].append(getattr(pl, text)())
        else:
            blank = _BLANK.search(text) if count else None
            whole = text.replace(blank[0], amount(count, f"{blank[1]}s"), 1) if blank else text
            notes.append(Note(kind, whole, count))
    typed = values.select(pl.col(name).cast(_common(kinds)) for name, kinds in seen.items())
    return Totals(values, typed, sizes[_BASKETS], sizes[_EMPTY], notes)


def _common(kinds: list[pl.DataType]) -> pl.DataType:
    empty = [pl.DataFrame(schema={"": kind}) for kind in kinds or [pl.String()]]
    return pl.concat(empty, how="vertical_relaxed").dtypes[0]
