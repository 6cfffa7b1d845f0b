"""``read``: open a source, recognise its layout, number and clean its entries, and pack them."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Concatenate, ParamSpec

import numpy as np

from basketry.baskets import Audit, Baskets
from basketry.baskets.audit import Note, counted
from basketry.baskets.packing import pack
from basketry.errors import BasketryError, option
from basketry.options.checks import from_keywords
from basketry.options.reading import ReadOptions
from basketry.reading.extras import Extras
from basketry.reading.recognition.layout import recognise
from basketry.reading.resolving import resolve
from basketry.reading.sources import open_source, translated_errors
from basketry.runtime.arrays import NONE
from basketry.runtime.parallel import running

P = ParamSpec("P")


def _with_keywords_of(
    options: Callable[P, ReadOptions],
) -> Callable[[Callable[..., Baskets]], Callable[Concatenate[Any, P], Baskets]]:
    """Show type checkers, editors and ``help`` the fields of ``options`` as keywords."""

    def decorate(function: Any) -> Any:
        own = inspect.signature(function)
        keywords = inspect.signature(options).parameters.values()
        function.__signature__ = own.replace(parameters=[own.parameters["source"], *keywords])
        return function

    return decorate


@_with_keywords_of(ReadOptions)
def read(source: Any, **options: Any) -> Baskets:
    """Read orders as baskets. ``baskets.audit`` says what was recognised, merged or left out.

    ``source`` is a path, a glob, a folder, a list of paths, an open file or ``"-"`` for standard
    input; a pandas, Polars or Spark frame; an Arrow stream; a NumPy or SciPy matrix; or an
    iterable of baskets. ``basketry.options.reading.ReadOptions`` describes each keyword.

    >>> baskets = read([["tea", "jam"], ["tea"]])
    >>> len(baskets), baskets.n_items
    (2, 2)
    """
    settings = from_keywords(ReadOptions, options)
    if isinstance(source, Baskets):
        if settings != ReadOptions():
            changed = [
                name for name in options if getattr(settings, name) != getattr(ReadOptions, name)
            ]
            raise BasketryError(
                f"These baskets have been read already, so {option(changed[0])} cannot apply. "
                "Give it where their source is read."
            )
        return source
    with running(), translated_errors(source):
        baskets = _read(source, settings)
    return _within_size(baskets, settings.max_basket_size) if settings.max_basket_size else baskets


def _read(source: Any, options: ReadOptions) -> Baskets:
    table = open_source(source, options)
    plan = recognise(table, options)
    table = table.settle(
        plan.used(), plan.layout == "baskets" and plan.item_columns[-1:] == tuple(table.names[-1:])
    )
    resolved = resolve(table, plan, options)
    items, pieces = resolved.items, resolved.pieces
    if not resolved.n_baskets:
        reasons = "".join(f" {note.text}" for note in resolved.notes)
        raise BasketryError(
            f"There are no baskets in {table.name}.{reasons or ' It has no rows of data.'}"
        )
    runs = []
    while pieces:
        piece = pieces.pop(0)
        if piece.bought is not None:
            piece.runs.items[~piece.bought] = NONE
        runs.append(piece.runs)
    first_seen = np.arange(len(items.labels))
    packed = pack(runs, resolved.n_baskets, items.labels, first_seen, items.recode)
    notes = [*plan.notes(), *table.notes, *table.late_notes(), *resolved.notes]
    if packed.repeats:
        text = (
            f"Counted an item once in its basket, which merged {counted(packed.repeats, 'repeat')}."
        )
        notes.append(Note("repeats", text, packed.repeats))
    if empty := int(np.count_nonzero(packed.offsets[1:] == packed.offsets[:-1])):
        notes.append(Note("empty_baskets", f"Kept {counted(empty, 'basket')} with no item.", empty))
    keys = None if items.keys is None else items.keys.gather(packed.origins).alias("item")
    return Baskets(
        **packed.fields(),
        audit=Audit(plan.layout, plan.columns.roles(), tuple(notes)),
        sources=table.paths,
        read_options=options,
        forgiving=table.by_people and not options.exact_labels,
        details=Extras(table, plan, options, packed, resolved.ids, keys),
    )


def _within_size(baskets: Baskets, most: int) -> Baskets:
    fits = baskets.sizes <= most
    if fits.all():
        return baskets
    if not fits.any():
        raise BasketryError(
            f"{option('max_basket_size', most)} leaves no basket: the smallest has "
            f"{counted(int(baskets.sizes.min()), 'item')}."
        )
    count = int((~fits).sum())
    text = f"Left out {counted(count, 'basket')} of more than {counted(most, 'item')}."
    return replace(baskets.take(fits), audit=baskets.audit.with_note("large_baskets", text, count))
