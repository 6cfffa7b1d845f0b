"""The options that the page offers, in a shopkeeper's words. Their dataclasses check the values."""

from typing import Any, Literal, NamedTuple

from basketry.errors import flag


class Field(NamedTuple):
    name: str
    title: str
    kind: Literal["column", "choice", "number", "text", "lines"]
    #: Values, each with its title. For a column, they follow the file's columns.
    choices: tuple[tuple[Any, str], ...] = ()
    start: str = ""

    @property
    def flag(self) -> str:
        return flag(self.name)


_LAYOUTS = (
    ("lines", "An order line"),
    ("baskets", "A whole basket"),
    ("onehot", "A basket, with a column per item"),
    ("attributes", "A record of attributes"),
)
_YES_NO = (True, "Yes"), (False, "No")
_KEEP_ALL = ((False, "None: keep every line"),)
_DATE_ORDERS = ("dmy", "Day, month, year"), ("mdy", "Month, day, year"), ("ymd", "Year first")

COLUMNS = (
    Field("layout", "Each row is", "choice", _LAYOUTS),
    Field("basket", "Order number", "column"),
    Field("item", "Product", "column"),
    Field("label", "Product name", "column"),
    Field("quantity", "Quantity", "column", _KEEP_ALL),
    Field("price", "Price", "column"),
)
MORE = (
    Field("exclude", "Products to leave out, one a line", "lines"),
    Field("max_basket_size", "Largest basket to keep", "number"),
    Field("basket", "Second part of the order number", "column"),
    Field("status", "Cancelled or not", "column", _KEEP_ALL),
    Field("date", "Date", "column"),
    Field("date_order", "Dates are written", "choice", _DATE_ORDERS),
    Field("decimal", "Decimal mark", "choice", ((".", "Point"), (",", "Comma"))),
    Field("header", "First row names the columns", "choice", _YES_NO),
    Field("skip_rows", "Rows above the table", "number"),
    Field("sheet", "Sheet", "text"),
    Field("delimiter", "Between cells", "text"),
    Field("item_separator", "Between items in a cell", "text"),
    Field("encoding", "Text encoding", "text"),
    Field("fill_down", "A blank order is the one above", "choice", _YES_NO),
    Field("exact_labels", "Keep spellings apart", "choice", _YES_NO[:1]),
)
MINING = (
    Field("max_size", "Most items in a rule", "choice", ((2, "2"), (3, "3"), (4, "4")), "2"),
    Field("min_count", "Fewest baskets", "number"),
    Field("min_lift", "Lowest lift", "text", start="1"),
    Field("min_confidence", "Lowest confidence, as in 20%", "text"),
)
