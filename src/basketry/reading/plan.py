"""How one table is to be read."""

from dataclasses import dataclass

from basketry.baskets.audit import Note, listed
from basketry.errors import option
from basketry.options.reading import Layout
from basketry.reading.recognition.names import Columns, is_line_total


@dataclass(frozen=True)
class Plan:
    layout: Layout
    columns: Columns
    #: The columns that hold the items, where no single ``columns.item`` does.
    item_columns: tuple[str, ...] = ()
    #: What stands between the items in one cell.
    separator: str | None = None
    #: A column that only tells a row with no items from a blank row, such as an index.
    index: str | None = None

    def used(self) -> list[str]:
        index = [self.index] if self.index else []
        return list(dict.fromkeys([*self.columns.used(), *self.item_columns, *index]))

    def notes(self) -> list[Note]:
        columns = self.columns
        roles = [
            f"{role}: {' + '.join(map(repr, names)) if isinstance(names, tuple) else repr(names)}"
            for role, names in columns.roles().items()
            if role not in ("customer", "keep")
        ]
        text = f"Layout: {_LAYOUTS[self.layout]}"
        if self.separator:
            text += f", with {self.separator!r} between the items in a cell"
        notes = [Note("layout", f"{text}.")]
        if roles:
            notes.append(Note("columns", f"Columns: {'; '.join(roles)}."))
        if columns.by_day:
            text = (
                "No column numbers the orders, so a basket is what one customer bought on one "
                "date. For all that a customer ever bought, use "
                f"{option('basket', columns.basket[0])}."
            )
            notes.append(Note("customer_and_date", text))
        elif columns.by_customer:
            text = (
                "No column numbers or dates the orders, so a basket is all that a customer bought."
            )
            notes.append(Note("customer", text))
        if columns.price and columns.quantity and is_line_total(columns.price):
            text = (
                f"Took {listed([columns.price])} as the total of a line, not the price of a unit."
            )
            notes.append(Note("line_totals", text))
        return notes


_LAYOUTS = {
    "lines": "a row per order line",
    "baskets": "a row per basket",
    "onehot": "a column per item",
    "attributes": "a column per attribute",
}
