"""What the audit says of whole baskets and items, in the same words here and on a cluster."""

from collections.abc import Iterable, Iterator

import numpy as np

from basketry.baskets.audit import Note, listed
from basketry.errors import BasketryError, option
from basketry.reading.cleaning.items import Items
from basketry.runtime.arrays import Counts
from basketry.wording import amount

BLANK_ITEMS = "Left out {} with a blank item. Their orders still count as baskets."


def excluded(items: Items, kept: Items, lines: Counts) -> Note:
    """``lines`` counts the purchases of each distinct value."""
    gone = kept.recode != items.recode
    names = listed(items.labels.gather(np.unique(items.recode[gone])).sort())
    count = int(lines[gone].sum())
    return Note("excluded", f"Excluded {names}, on {amount(count, 'lines')}.", count)


def on_sets(repeats: int, empty: int) -> Iterator[Note]:
    if repeats:
        text = f"Counted an item once in its basket, which merged {amount(repeats, 'repeats')}."
        yield Note("repeats", text, repeats)
    if empty:
        yield Note("empty_baskets", f"Kept {amount(empty, 'baskets')} with no item.", empty)


def large_baskets(count: int, most: int) -> Note:
    text = f"Left out {amount(count, 'baskets')} of more than {amount(most, 'items')}."
    return Note("large_baskets", text, count)


def none_small_enough(most: int, smallest: int) -> BasketryError:
    return BasketryError(
        f"{option('max_basket_size', most)} leaves no basket: the smallest has "
        f"{amount(smallest, 'items')}."
    )


def no_baskets(name: str, notes: Iterable[Note]) -> BasketryError:
    reasons = "".join(f" {note.text}" for note in notes)
    return BasketryError(f"There are no baskets in {name}.{reasons or ' It has no rows of data.'}")
