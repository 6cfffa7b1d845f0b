"""How a source becomes baskets."""

import codecs
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, get_args

from basketry.errors import BasketryError, option
from basketry.options.checks import one_of, several, whole_number

Layout = Literal["lines", "baskets", "onehot", "attributes"]
DateOrder = Literal["dmy", "mdy", "ymd"]

_COLUMN = {"metavar": "COLUMN"}
_SPELT_OUT = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";", "pipe": "|"}


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """The options of ``read``. Whatever is left out is recognised, or the error asks for it."""

    layout: Layout | None = None
    """A row per order line, a row per basket, a column per item, or a column per attribute."""
    basket: Sequence[str] | None = field(default=None, metadata=_COLUMN)
    """The column, or several, whose values say which basket a row belongs to."""
    item: str | None = field(default=None, metadata=_COLUMN)
    """The column that identifies the item."""
    label: str | None = field(default=None, metadata=_COLUMN)
    """The column that names the item, where the item column holds a code."""
    quantity: str | bool | None = field(default=None, metadata=_COLUMN)
    """The column of quantities, where 0 or less is not a purchase; turn it off to keep all."""
    status: str | bool | None = field(default=None, metadata=_COLUMN)
    """The column that marks lines as cancelled or returned; turn it off to keep them."""
    price: str | None = field(default=None, metadata=_COLUMN)
    """The column of unit prices or line totals, for revenue."""
    date: str | None = field(default=None, metadata=_COLUMN)
    """The column of dates, for periods."""
    segment: str | None = field(default=None, metadata=_COLUMN)
    """The column by which baskets are compared, such as the store."""
    keep: Sequence[str] | None = field(default=None, metadata=_COLUMN)
    """Further columns to keep for later use, such as categories."""
    exclude: Sequence[str | int] | None = None
    """Items to leave out, such as postage, by label or by code."""
    max_basket_size: int | None = None
    """Leave out baskets with more items than this."""
    exact_labels: bool = False
    """Keep apart labels in text files that differ only in letter case, spacing or Unicode form."""
    encoding: str | None = None
    """The encoding of a text file that is not UTF-8, UTF-16 or Windows-1252."""
    delimiter: str | None = None
    """The character between the cells of a text file, or the word tab or space."""
    sheet: str | int | None = None
    """The sheet of a workbook, by name or by number from 1."""
    header: bool | None = None
    """Whether the first row names the columns; if not, they are column_1, column_2 and so on."""
    skip_rows: int | None = None
    """The number of rows above the table, such as a title."""
    item_separator: str | None = None
    """The text between items, where one cell holds a whole basket."""
    fill_down: bool | None = None
    """Whether a line with a blank basket cell belongs to the basket above it."""
    date_order: DateOrder | None = None
    """The order of day, month and year in dates such as 01/02/2024."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark in numbers such as 1,250."""
    bins: int = 4
    """The number of equally filled ranges that a numeric attribute is cut into."""

    def __post_init__(self) -> None:
        for name in ("basket", "keep", "exclude"):
            if (value := getattr(self, name)) is not None:
                each = several(value)
                self._set(name, (each if name == "exclude" else _columns(name, each)) or None)
        for name in ("item", "label", "price", "date", "segment", "quantity", "status"):
            value = getattr(self, name)
            if name in ("quantity", "status") and isinstance(value, bool):
                self._set(name, None if value else False)
            elif value is not None:
                self._set(name, _columns(name, (value,))[0])
        for name, least in (("max_basket_size", 1), ("skip_rows", 0), ("bins", 2)):
            if (value := getattr(self, name)) is not None or name == "bins":
                self._set(name, whole_number(name, value, least))
        for name, choices in _CHOICES.items():
            if (value := getattr(self, name)) is not None:
                one_of(name, value, choices)
        if self.sheet is not None and not isinstance(self.sheet, str):
            self._set("sheet", whole_number("sheet", self.sheet))
        self._check_separators()
        self._check_encoding()

    def _set(self, name: str, value: object) -> None:
        object.__setattr__(self, name, value)

    def _check_separators(self) -> None:
        for name in ("delimiter", "item_separator"):
            if (value := getattr(self, name)) is not None:
                if not isinstance(value, str) or not value:
                    raise BasketryError(f"{option(name)} must be text such as ';', not {value!r}.")
                self._set(name, _SPELT_OUT.get(value.lower(), value))
        mark = self.delimiter
        if mark is not None and (len(mark) != 1 or not mark.isascii() or mark in '"\r\n\0'):
            raise BasketryError(
                f"{option('delimiter')} must be one ASCII character other than a quote or a line "
                f"end, such as ';', or the word tab or space, not {mark!r}."
            )

    def _check_encoding(self) -> None:
        if self.encoding is not None:
            try:
                "a".encode(self.encoding)
                codecs.getincrementaldecoder(self.encoding)
            except (LookupError, TypeError, ValueError):
                raise BasketryError(
                    f"{option('encoding', self.encoding)} is not a known text encoding. "
                    "Common ones are utf-8, cp1250, cp1251, cp1252, shift_jis and gbk."
                ) from None


_CHOICES: dict[str, tuple[object, ...]] = {
    "layout": get_args(Layout),
    "date_order": get_args(DateOrder),
    "decimal": (".", ","),
    "header": (True, False),
    "fill_down": (True, False),
    "exact_labels": (True, False),
}


def _columns(name: str, values: tuple[object, ...]) -> tuple[str, ...]:
    for value in values:
        if isinstance(value, bool) or not isinstance(value, str | int):
            raise BasketryError(f"{option(name)} must be the name of a column, not {value!r}.")
    return tuple(dict.fromkeys(str(value) for value in values))
