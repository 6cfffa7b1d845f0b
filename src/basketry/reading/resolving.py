"""Clean numbered entries: settle which basket and item each one is, and count what is left out."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl

from basketry.baskets import kernels
from basketry.baskets.audit import Note
from basketry.baskets.packing import NOTHING, Packed, Runs, pack, renumbering
from basketry.errors import BasketryError, option
from basketry.options.reading import ReadOptions
from basketry.reading import doubts
from basketry.reading import notes as wording
from basketry.reading.cleaning import items as item_cleaning
from basketry.reading.cleaning import keys as key_cleaning
from basketry.reading.cleaning.items import Items
from basketry.reading.cleaning.status import BLANK, CANCELLED
from basketry.reading.coding import Coded, Piece, code
from basketry.reading.layouts.entries import entries
from basketry.reading.plan import Plan
from basketry.reading.table import Table
from basketry.runtime import progress
from basketry.runtime.arrays import NONE, Codes, Counts, Mask, offsets_of
from basketry.wording import amount

STAGE = "Cleaning"


@dataclass
class Resolved:
    #: Final basket numbers, or ``NONE``, with item numbers that ``items.recode`` leads on from.
    pieces: list[Piece]
    n_baskets: int
    ids: pl.DataFrame | None
    #: The distinct values of the item columns, as they were written.
    values: pl.DataFrame
    items: Items
    notes: list[Note]
    #: The purchases of each distinct value, then those of a null. Ask before ``packed``.
    lines: Callable[[], Counts]

    def packed(self) -> Packed:
        """The purchases as sets. This uses up the pieces."""
        runs, items = [], self.items
        while self.pieces:
            piece = self.pieces.pop(0)
            if piece.bought is not None:
                piece.runs.items[~piece.bought] = NONE
            runs.append(piece.runs)
        return pack(runs, self.n_baskets, items.labels, np.arange(len(items.labels)), items.recode)


def resolve(table: Table, plan: Plan, options: ReadOptions, check: bool = False) -> Resolved:
    """``check`` is for a table that is all of the data, and not one partition of it."""
    coded = code(lambda: entries(table, plan, options))
    notes: list[Note] = []
    if check and plan.layout == "lines":
        doubts.check(coded, table, plan.columns, options)
    ids = _settle_baskets(coded, table, plan, options, notes)
    n_baskets = coded.rows if ids is None else len(ids)
    if check and plan.layout == "lines" and n_baskets == coded.rows > 2:
        text = f"No two lines are in one basket. If some should be, check {option('basket')}."
        notes.append(Note("single_lines", text))
    if plan.layout == "lines" and plan.columns.status:
        _leave_out_cancelled(coded, plan.columns.status, n_baskets, notes)
    lines = cache(lambda: _lines_of_each_value(coded))
    forgiving = table.by_people and not options.exact_labels
    if table.item_names:
        names = coded.items.to_series().replace_strict(
            table.item_names, default=None, return_dtype=pl.String
        )
        coded.items = coded.items.with_columns(name=names)
    items = item_cleaning.identify(coded.items, lambda: lines()[:-1], table.by_people, forgiving)
    if table.integer_labels and (table.by_people or plan.layout == "onehot"):
        items = item_cleaning.as_integers(items)
    notes += items.notes
    blank = np.append(items.recode == NONE, True)
    if plan.layout == "lines" and (blank[:-1].any() or coded.null_items):
        _note(notes, "blank_items", int(lines()[blank].sum()), "line", wording.BLANK_ITEMS)
    alive = _alive(coded, n_baskets, blank, notes)
    if alive is not None and not alive.all():
        _renumber(coded, renumbering(alive))
        n_baskets, ids = int(alive.sum()), None if ids is None else ids.filter(alive)
    if options.exclude and n_baskets:
        kept = item_cleaning.without(items, coded.items, tuple(options.exclude), forgiving)
        notes.append(wording.excluded(items, kept, lines()[:-1]))
        items = kept
    return Resolved(coded.pieces, n_baskets, ids, coded.items, items, notes, lines)


def _note(notes: list[Note], kind: str, count: int, noun: str, text: str) -> None:
    if count:
        notes.append(Note(kind, text.replace("{}", amount(count, f"{noun}s"), 1), count))


def _renumber(coded: Coded, recode: Codes) -> None:
    extended = np.append(recode, np.uint32(NONE))
    for piece in coded.pieces:
        progress.report(STAGE)
        piece.runs.baskets[:] = extended.take(piece.runs.baskets, mode="clip")


def _settle_baskets(
    coded: Coded, table: Table, plan: Plan, options: ReadOptions, notes: list[Note]
) -> pl.DataFrame | None:
    if coded.keys is None:
        return None
    keys = key_cleaning.identify(coded.keys, table.by_people, plan.columns.by_day)
    if keys.furniture is not None:
        marked, count = np.append(keys.furniture, False), 0
        for piece in coded.pieces:
            count += int(marked.take(piece.basket_of_each_row(), mode="clip").sum())
            piece.runs.items[marked.take(piece.runs.basket_of_each_item(), mode="clip")] = NONE
        _note(
            notes,
            "headers_and_totals",
            count,
            "row",
            "Left out {} of totals, rules or repeated headers.",
        )
    if keys.recode is not None:
        _renumber(coded, keys.recode)
    if orphans := _orphans(coded):
        names = " or ".join(map(repr, plan.columns.basket))
        if options.fill_down:
            _fill_down(coded)
            _note(
                notes, "filled_down", orphans - _orphans(coded), "line", "Gave {} the basket above."
            )
            orphans = _orphans(coded)
        elif (
            options.fill_down is None and table.by_people and _ids_stand_once(coded, len(keys.ids))
        ):
            raise BasketryError(
                f"In {table.name}, no value of {names} stands on two rows, and it is blank beside "
                f"{amount(orphans, 'items')}. If those belong to the basket above, use "
                f"{option('fill_down', True)}. To leave them out, use {option('fill_down', False)}."
            )
        _note(notes, "blank_baskets", orphans, "line", f"Left out {{}} with a blank {names}.")
    return keys.ids


def _orphans(coded: Coded) -> int:
    """The entries that have an item but no basket. Blank rows have neither."""
    lost = [piece.runs for piece in coded.pieces if piece.runs.baskets.max(initial=0) == NONE]
    if not lost:
        return 0
    has_text = [
        column.cast(pl.String).str.contains(r"\S").fill_null(False) for column in coded.items
    ]
    filled = np.append(np.logical_or.reduce([each.to_numpy() for each in has_text]), False)
    return sum(
        int(filled.take(runs.items[runs.basket_of_each_item() == NONE], mode="clip").sum())
        for runs in lost
    )


def _ids_stand_once(coded: Coded, n_baskets: int) -> bool:
    named = sum(int((piece.basket_of_each_row() != NONE).sum()) for piece in coded.pieces)
    return 0 < named == n_baskets


def _fill_down(coded: Coded) -> None:
    above = NONE
    for piece in coded.pieces:
        baskets = np.insert(piece.runs.baskets, 0, above)
        source = np.maximum.accumulate(np.where(baskets == NONE, 0, np.arange(len(baskets))))
        piece.runs.baskets[:], above = baskets[source[1:]], baskets[source[-1]]


def _leave_out_cancelled(coded: Coded, name: str, n_baskets: int, notes: list[Note]) -> None:
    """Shops write an order's status on its first line only, so a blank follows its order."""
    orders, count = np.zeros(n_baskets + 1, bool), 0
    for piece in coded.pieces:
        if np.any(marked := piece.status == CANCELLED):
            orders[np.minimum(piece.basket_of_each_row()[marked], n_baskets)] = True
    for at, piece in enumerate(coded.pieces if orders[:-1].any() else []):
        progress.report(STAGE)
        baskets = piece.basket_of_each_row()
        follows = (piece.status == BLANK) & orders.take(baskets, mode="clip")
        gone = ((piece.status == CANCELLED) | follows) & (baskets != NONE)
        if piece.bought is not None:  # A return with a negative quantity is counted as one.
            gone &= piece.bought
        baskets[gone], piece.runs.items[gone], count = NONE, NONE, count + int(gone.sum())
        coded.pieces[at] = piece._replace(runs=Runs(baskets, NOTHING, piece.runs.items))
        coded.thinned = True
    text = (
        f"Left out {{}} that {name!r} marks as cancelled or returned. "
        f"To keep them, use {option('status', False)}."
    )
    _note(notes, "cancelled", count, "line", text)


def _lines_of_each_value(coded: Coded) -> Counts:
    """The purchases of each distinct item value, and last those of a null integer."""
    counts = np.zeros(len(coded.items) + 1, np.int64)
    for piece in coded.pieces:
        progress.report(STAGE)
        items, counted_in = piece.runs.items, piece.bought
        if piece.runs.baskets.max(initial=0) == NONE:
            placed = piece.runs.basket_of_each_item() != NONE
            counted_in = placed if counted_in is None else placed & counted_in
        items = items if counted_in is None else items[counted_in]
        kernels.scatter(np.minimum(items, len(coded.items)), NOTHING, NOTHING, counts, NOTHING)
    return counts


def _alive(coded: Coded, n_baskets: int, blank: Mask, notes: list[Note]) -> Mask | None:
    """Which baskets count: not blank rows, and not orders with no purchase. None means all."""
    if coded.keys is None:
        return np.concatenate(
            [np.empty(0, bool), *(_not_blank(piece, blank) for piece in coded.pieces)]
        )
    if not coded.thinned and all(piece.bought is None for piece in coded.pieces):
        return None
    # The last place collects the lines that have no basket.
    purchases, returns = np.zeros(n_baskets + 1, np.int64), np.zeros(n_baskets + 1, np.int64)
    for piece in coded.pieces:
        progress.report(STAGE)
        baskets = np.minimum(piece.basket_of_each_row(), n_baskets)
        if piece.bought is not None:
            kernels.scatter(baskets[~piece.bought], NOTHING, NOTHING, returns, NOTHING)
            baskets = baskets[piece.bought]
        kernels.scatter(baskets, NOTHING, NOTHING, purchases, NOTHING)
    alive = purchases[:-1] > 0
    text = (
        "Left out {} with a quantity of 0 or less: returns, cancellations and corrections. "
        f"To keep them, use {option('quantity', False)}."
    )
    _note(notes, "returns", int(returns[:-1].sum()), "line", text)
    empty = int((~alive & (returns[:-1] > 0)).sum())
    _note(notes, "return_orders", empty, "order", "Left out {} with no other lines than those.")
    return alive


def _not_blank(piece: Piece, blank: Mask) -> Mask:
    if piece.named is not None and piece.named.all():
        return piece.named
    held = piece.runs.lengths > 0
    if len(blanks := np.flatnonzero(blank.take(piece.runs.items, mode="clip"))):
        before = blanks.searchsorted(offsets_of(piece.runs.lengths))
        held = piece.runs.lengths > before[1:] - before[:-1]
    return held if piece.named is None else held | piece.named
