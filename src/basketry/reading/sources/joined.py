"""Several files as one table."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import unquote

import polars as pl

from basketry.baskets.audit import Note, listed
from basketry.errors import BasketryError
from basketry.reading.recognition.names import plain
from basketry.reading.table import SAMPLE_ROWS, Cells, Table, stage
from basketry.runtime.arrays import Codes

T = TypeVar("T")


@dataclass(frozen=True)
class Part:
    table: Table
    #: What this file calls each column of the whole.
    names: dict[str, str]
    #: The columns that its folders give, as in ``store=12/``.
    constants: dict[str, str | None]


@dataclass(kw_only=True, eq=False)
class JoinedTable(Table):
    parts: list[Part]

    def settle(self, columns: Sequence[str], open_ended: bool = False) -> Table:
        for part in self.parts:
            part.table.settle(columns, open_ended)
        return super().settle(columns, open_ended)

    def late_notes(self) -> list[Note]:
        return list(dict.fromkeys(note for part in self.parts for note in part.table.late_notes()))

    def batches(self, columns: Sequence[str]) -> Iterator[pl.DataFrame]:
        return self.map(columns, lambda frame: frame)

    def map(self, columns: Sequence[str], work: Callable[[pl.DataFrame], T]) -> Iterator[T]:
        def read(part: Part) -> Iterator[T]:
            self._require(part, columns)
            own = [part.names[name] for name in columns if name in part.names]
            wanted = {name: self.sample.schema[name] for name in columns}
            return part.table.map(
                own or part.table.names[:1], lambda frame: work(_aligned(frame, part, wanted))
            )

        return self._each(read)

    def text_size(self, columns: Sequence[str]) -> int:
        sizes = [
            part.table.text_size(columns) * (set(columns) <= set(part.names)) for part in self.parts
        ]
        return sum(sizes) if all(sizes) else 0

    def encoded(self, columns: Sequence[str], dictionaries: Sequence[Any]) -> Iterator[list[Codes]]:
        return self._each(
            lambda part: part.table.encoded([part.names[name] for name in columns], dictionaries)
        )

    def cells(self, columns: Sequence[str]) -> Iterator[Cells]:
        if not self.by_people:
            return super().cells(columns)
        return self._each(
            lambda part: part.table.cells(
                [part.names[name] for name in columns if name in part.names]
            )
        )

    def _each(self, read: Callable[[Part], Iterator[T]]) -> Iterator[T]:
        before = stage.get()
        try:
            for number, part in enumerate(self.parts, 1):
                stage.set(f"Reading file {number:,} of {len(self.parts):,}")
                yield from read(part)
        finally:
            stage.set(before)

    def _require(self, part: Part, columns: Sequence[str]) -> None:
        for name in columns:
            if name not in part.names and name not in part.constants and not self.open_ended:
                raise BasketryError(
                    f"The file {part.table.name} has no column {name!r}, only "
                    f"{listed(part.table.names)}. Name only files with the same columns."
                )


def join(tables: list[Table], paths: list[Path]) -> Table:
    root = Path(os.path.commonpath([path.parent for path in paths]))
    names: dict[str, str] = {}
    parts = []
    for table, path in zip(tables, paths, strict=True):
        keys = [plain(name) for name in table.names]
        keys = keys if len(set(keys)) == len(keys) else table.names
        own = {
            names.setdefault(key, name): name for key, name in zip(keys, table.names, strict=True)
        }
        pairs = (
            folder.split("=", 1) for folder in path.parent.relative_to(root).parts if "=" in folder
        )
        constants = {
            name: None if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value)
            for name, value in pairs
            if name not in own
        }
        parts.append(Part(table, own, constants))
    heads, wanted = [], SAMPLE_ROWS
    for part in parts:
        head = part.table.sample.head(wanted).rename(
            {own: name for name, own in part.names.items()}
        )
        heads.append(
            head.with_columns(
                pl.lit(value, pl.String).alias(name) for name, value in part.constants.items()
            )
        )
        wanted -= len(head)
    traits = {field.name: getattr(tables[0], field.name) for field in fields(Table)}
    notes = list(dict.fromkeys(note for table in tables for note in table.notes))
    text = f"Read {len(tables):,} files as one table. The same id in two files is one basket."
    traits |= {
        "sample": pl.concat(heads, how="diagonal_relaxed"),
        "name": f"the {len(tables):,} files",
        "by_people": any(table.by_people for table in tables),
        "notes": [Note("files", text, len(tables)), *notes],
    }
    return JoinedTable(parts=parts, **traits)


def _aligned(frame: pl.DataFrame, part: Part, wanted: dict[str, pl.DataType]) -> pl.DataFrame:
    columns = (
        frame[part.names[name]]
        if name in part.names
        else pl.repeat(part.constants.get(name), len(frame), dtype=pl.String, eager=True)
        for name in wanted
    )
    return pl.DataFrame(
        [
            column.cast(kind).alias(name)
            for column, (name, kind) in zip(columns, wanted.items(), strict=True)
        ]
    )
