"""On the driver: recognise a Spark frame's layout, and have the executors pack its baskets."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from pyspark.sql import Column, DataFrame, types
from pyspark.sql import functions as sql

from basketry.errors import BasketryError, option
from basketry.options.reading import ReadOptions
from basketry.reading.plan import Plan
from basketry.reading.recognition.heading import column_names
from basketry.reading.recognition.layout import recognise
from basketry.reading.recognition.names import usual
from basketry.reading.sources import translated_errors
from basketry.reading.table import SAMPLE_ROWS, Table, in_memory
from basketry.runtime.parallel import running
from basketry.spark import blocks, jobs, tallies
from basketry.spark.assembly import assemble
from basketry.spark.baskets import SparkBaskets

_OF_FILES = "is for text files and workbooks. Give Spark's own option to spark.read"
_NOT_FOR_FRAMES = dict.fromkeys(
    ("encoding", "delimiter", "sheet", "header", "skip_rows"), _OF_FILES
)
_READABLE = (
    *(types.NumericType, types.StringType, types.BooleanType, types.BinaryType, types.NullType),
    *(types.DateType, types.TimestampType, types.TimestampNTZType),
)


def read(frame: DataFrame, options: ReadOptions) -> SparkBaskets:
    if not isinstance(frame, DataFrame):
        raise BasketryError(
            f"Spark's {type(frame).__name__} cannot be read as baskets. "
            "Give a pyspark.sql.DataFrame."
        )
    if frame.isStreaming:
        raise BasketryError("A streaming frame has no end to count to. Use spark.read instead.")
    _refuse(options, _NOT_FOR_FRAMES)
    with running(), jobs.explained(), translated_errors(frame):
        names = column_names(frame.columns)
        kinds = {name: field.dataType for name, field in zip(names, frame.schema, strict=True)}
        frame = frame.toDF(*_places(names))
        table = _sampled(frame, names)
        plan = planned(table, options)
        for name in plan.used():
            if not _is_readable(kinds[name]):
                raise BasketryError(
                    f"The column {name!r} holds {kinds[name].simpleString()[:80]} values. Select "
                    "text, numbers or an array of them from it first."
                )
        wanted = [name for name in needed(table, plan, options) if _is_readable(kinds[name])]
        rows = frame.select(*(f"_{names.index(name)}" for name in wanted)).toDF(*_places(wanted))
        if plan.columns.basket:
            rows = _by_basket(rows, [sql.col(f"_{wanted.index(n)}") for n in key_names(plan)])
        task = partial(blocks.Reader.of(table, plan, options).of_rows, wanted)
        return assemble(jobs.on_executors(rows, task, blocks.SCHEMA), table, plan, options)


def _places(names: list[str]) -> list[str]:
    """Columns go by their places, since Spark reads dots and quotes in names as syntax."""
    return [f"_{place}" for place in range(len(names))]


def planned(table: Table, options: ReadOptions) -> Plan:
    """The local reader's plan, less the columns that no search looks at."""
    unused = "keeps a column for work that needs the baskets on one machine. Leave it out"
    _refuse(options, dict.fromkeys(("price", "segment", "keep"), unused))
    if options.fill_down:
        _refuse(options, {"fill_down": "needs the order of the rows. Fill the column first"})
    plan = recognise(table, options)
    if plan.layout == "attributes":
        raise BasketryError(
            f"{option('layout', 'attributes')} cannot run on Spark, since its ranges depend on "
            "all rows. Make an array column of column=value items, and name that."
        )
    columns = replace(plan.columns, price=None, segment=None, customer=None, keep=())
    if options.basket and not columns.by_day:
        _refuse(options, {"date": unused})
        columns = replace(columns, date=None)
    return replace(plan, columns=columns)


def needed(table: Table, plan: Plan, options: ReadOptions) -> list[str]:
    """A basket column that was only recognised is checked against stores, tills and other ids."""
    doubted = plan.layout == "lines" and not options.basket
    others = [n for n in table.names if doubted and (usual("place", [n]) or usual("basket", [n]))]
    return list(dict.fromkeys([*plan.used(), *others]))


def key_names(plan: Plan) -> tuple[str, ...]:
    """The columns that are the same in all rows of a basket. Times are cut down to days later."""
    return plan.columns.basket[:1] if plan.columns.by_day else plan.columns.basket


def _by_basket(rows: DataFrame, keys: list[Column]) -> DataFrame:
    """All rows of a basket in one partition. Rows with no basket can be too many for one."""
    return rows.repartition(*keys, sql.when(keys[0].isNull(), sql.hash(*rows.columns)))


def _refuse(options: ReadOptions, reasons: dict[str, str]) -> None:
    for name, reason in reasons.items():
        if getattr(options, name) is not None:
            raise BasketryError(f"{option(name)} cannot apply on Spark: it {reason}.")


def _sampled(frame: DataFrame, names: list[str]) -> Table:
    """The first rows, from which the layout is recognised. Unreadable columns come as nulls."""
    columns = [
        field.name if _is_readable(field.dataType) else sql.lit(None).alias(field.name)
        for field in frame.schema
    ]
    sample = jobs.collect(frame.select(*columns).limit(SAMPLE_ROWS), tallies.STAGE)
    sample.columns = names
    files = map(urlsplit, frame.inputFiles())
    paths = tuple(Path(url2pathname(file.path)) for file in files if file.scheme == "file")
    return in_memory(sample, name="the Spark frame", paths=paths)


def _is_readable(kind: types.DataType) -> bool:
    return isinstance(kind.elementType if isinstance(kind, types.ArrayType) else kind, _READABLE)
