"""CSV and its kin, and the space-separated numbers of FIMI and SPMF."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
import polars as pl

from basketry.baskets.audit import Note
from basketry.errors import BasketryError
from basketry.options.reading import ReadOptions
from basketry.reading import limits
from basketry.reading.recognition.heading import find_heading
from basketry.reading.recognition.questions import left_over
from basketry.reading.sources import delimiters, dictionary, quoting
from basketry.reading.sources.text import BLOCK_BYTES, Text
from basketry.reading.table import SAMPLE_ROWS, Cells, Table, stage
from basketry.runtime.arrays import Codes, offsets_of
from basketry.runtime.parallel import stream

T = TypeVar("T")

_REMARK = re.compile(rb"(?m)^[ \t]*[@#%].*")
_ITEM_NAME = re.compile(rb"(?mi)^[ \t]*@ITEM=(\d+)=(.*)")


@dataclass(frozen=True)
class Records:
    """The text of a file as blocks of well-formed records."""

    text: Text
    delimiter: str
    #: FIMI or SPMF, where tabs are spaces too, and lines that start with @, # or % are remarks.
    numbers: bool = False
    skip: int = 0

    def __iter__(self) -> Iterator[bytes]:
        skip = self.skip
        blocks = map(self._plain, self.text.blocks())
        for block in quoting.whole_records(blocks, self.delimiter, self.text.file.name):
            if skip:
                ends = quoting.record_ends(block)[:skip]
                block, skip = block[ends[-1] + 1 :], skip - len(ends)
            if block:
                yield block

    def _plain(self, block: bytes) -> bytes:
        if self.numbers and any(mark in block for mark in b"@#%"):
            block = _REMARK.sub(b"", block)
        if self.numbers and (odd := block.translate(None, b"0123456789 \t\r\n")):
            block = self._numbers_only(block, odd)
        if self.delimiter == " " and (b"\t" in block or b"  " in block or b"\n " in block):
            block = re.sub(rb"(?m)^ ", b"", re.sub(rb"[ \t]{2,}|\t", b" ", block))
        return block.lstrip(b" ") if self.delimiter == " " else block

    def _numbers_only(self, block: bytes, odd: bytes) -> bytes:
        if re.search(rb"(?<!\S)-[12](?!\S)", block) or b":" in odd:
            raise BasketryError(
                f"The lines of {self.text.file.name} hold sequences or utilities (-1, -2 or a "
                "colon), not plain baskets. Give a line of item numbers for each basket."
            )
        return block.replace("\u00a0".encode(), b" ")

    def head(self, at_least: int) -> list[list[str]]:
        rows: list[list[str]] = []
        size = 0
        for block in self:
            ends = quoting.record_ends(block)[: at_least + SAMPLE_ROWS - len(rows)]
            cells = quoting.cells(block[: ends[-1] + 1], self.delimiter)
            values, starts = (
                cells.values.fill_null("").to_list(),
                offsets_of(cells.lengths).tolist(),
            )
            rows += [values[starts[at] : starts[at + 1]] for at in range(len(ends))]
            size += int(ends[-1])
            if not any(map(any, rows)):  # Only blank rows so far, however many.
                at_least = len(rows)
            elif len(rows) >= at_least + 50 or size > 1 << 21:
                break
        return rows


@dataclass(kw_only=True, eq=False)
class DelimitedTable(Table):
    records: Records

    def late_notes(self) -> list[Note]:
        return self.records.text.notes()

    def batches(self, columns: Sequence[str]) -> Iterator[pl.DataFrame]:
        return self.map(columns, lambda frame: frame)

    def map(self, columns: Sequence[str], work: Callable[[pl.DataFrame], T]) -> Iterator[T]:
        places = {name: at for at, name in enumerate(self.names)}
        wanted = [places[name] for name in columns]

        def parse(block: bytes) -> T:
            frame = self._parsed(block, wanted)
            frame.columns = list(columns)
            return work(frame)

        return self._over_blocks(parse)

    def text_size(self, columns: Sequence[str]) -> int:
        file = self.records.text.file
        return file.size * (5 if file.packing() else 1)

    def encoded(self, columns: Sequence[str], dictionaries: Sequence[Any]) -> Iterator[list[Codes]]:
        wanted, width = [self.names.index(name) for name in columns], len(self.names)

        def parse(block: bytes) -> list[Codes]:
            numbers, widest = dictionary.encode(block, self.records.delimiter, wanted, dictionaries)
            if widest > width:
                self._parsed(block, [])
            return numbers

        return self._over_blocks(parse)

    def cells(self, columns: Sequence[str]) -> Iterator[Cells]:
        wanted = np.append(np.isin(self.names, columns), self.open_ended)

        def parse(block: bytes) -> Cells:
            lengths, values = cells = quoting.cells(block, self.records.delimiter)
            if wanted.all() and not values.has_nulls():
                return cells
            starts, kept = offsets_of(lengths), values.is_not_null().to_numpy()
            if not wanted.all():
                places = np.arange(len(values)) - np.repeat(starts[:-1], lengths)
                if not self.open_ended:
                    self._refuse_any(values.filter(places >= len(self.names)))
                kept = kept & wanted.take(places, mode="clip")
            return Cells(np.diff(offsets_of(kept)[starts]).astype(np.uint32), values.filter(kept))

        return self._over_blocks(parse)

    def _parsed(self, block: bytes, wanted: list[int]) -> pl.DataFrame:
        width = self.sample.width
        beyond = [] if self.open_ended else [width, width + 1]
        frame = quoting.parse(block, self.records.delimiter, width + 2, wanted + beyond)
        for at in beyond:
            self._refuse_any(frame.drop_in_place(str(at)))
        return frame

    def _over_blocks(self, work: Callable[[bytes], T]) -> Iterator[T]:
        file = self.records.text.file
        total = 0 if file.packing() else file.size // BLOCK_BYTES + 3
        return stream(lambda block, _: work(block), self.records, stage.get(), total)

    def _refuse_any(self, beyond: pl.Series) -> None:
        if beyond.null_count() < len(beyond) and len(
            extra := beyond.filter(beyond.str.contains(r"\S"))
        ):
            raise left_over(self.name, len(self.names), extra[0])


def open_delimited(text: Text, options: ReadOptions) -> Table:
    file = text.file
    start = _start(text)
    declared = delimiters.declared(start)
    delimiter = options.delimiter or declared
    numbers = delimiter in (None, " ") and not options.header and _is_numbers(start, file.suffix)
    if numbers:
        delimiter = " "
    elif delimiter is None:
        below = start.split("\n", options.skip_rows or 0)[-1]
        delimiter = delimiters.recognise(below, file.suffix, file.name, ask=not options.item)
    records = Records(text, delimiter, numbers, skip=int(declared is not None))
    rows = records.head(options.skip_rows or 0)
    heading = find_heading(rows, replace(options, header=False) if numbers else options, file.name)
    if heading.has_header:
        limits.check_columns(heading.sample.width, file.name)
    table = DelimitedTable(
        records=replace(records, skip=records.skip + heading.skip),
        name=file.name,
        decimal={",": ".", ";": ","}.get(delimiter),
        **heading.traits(),
    )
    if numbers:
        table.integer_labels = True
        table.item_names = _item_names(text) if re.search(r"(?mi)^\s*@ITEM=", start) else None
        # Pairs of numbers may be order lines, and so may any table in a file of another name.
        if (
            table.item_names
            or _is_ascending(rows)
            or (file.suffix == ".dat" and table.filled_width() != 2)
        ):
            table.layout = "baskets"
    elif delimiter != ",":
        table.notes.append(Note("delimiter", f"Cells are parted by {delimiter!r}."))
    return table


def _start(text: Text) -> str:
    """The first lines, and more of them while there are only remarks or blanks."""
    start = b""
    for block in text.blocks():
        start += block
        if _REMARK.sub(b"", block[:65536]).strip() or len(start) > limits.LINE_BYTES:
            break
    return start.decode(errors="replace")


def _is_numbers(start: str, suffix: str) -> bool:
    if not re.match(r"\s*[\d@#%]", start):
        return False
    body = _REMARK.sub(b"", start.encode()).replace("\u00a0".encode(), b" ").strip()
    spaced = suffix == ".dat" or b" " in body or "@ITEM=" in start
    sequences = re.match(rb"[\d ]+ -1 |[\d ]+:\d+:\d", body)
    return bool(body and spaced and (sequences or not body.translate(None, b"0123456789 \t\r\n")))


def _is_ascending(rows: list[list[str]]) -> bool:
    """FIMI and SPMF list a basket's items in order, which no wide table of order lines does."""
    baskets = [[(len(cell), cell) for cell in row if cell] for row in rows]
    return max(map(len, baskets), default=0) > 4 and all(row == sorted(set(row)) for row in baskets)


def _item_names(text: Text) -> dict[str, str]:
    pairs = (pair for block in text.blocks() for pair in _ITEM_NAME.findall(block))
    return {code.decode(): name.decode().strip() for code, name in pairs}
