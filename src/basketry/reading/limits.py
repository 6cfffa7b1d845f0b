"""Limits on input, far above real use, so that a wrong file is refused before it fills memory."""

from basketry.errors import BasketryError

LINE_BYTES = 16_000_000
COLUMNS = 100_000
#: Past ``FREE_BYTES``, a compressed file may grow to this many times its size. Orders grow 5 to 30.
EXPANSION = 250
FREE_BYTES = 50_000_000
#: A sheet is held as one block, from its first filled cell to its last.
SHEET_CELLS = 200_000_000


def check_line(size: int, name: str) -> None:
    if size > LINE_BYTES:
        raise BasketryError(
            f"A line of {name} is longer than the limit of {LINE_BYTES // 10**6} MB. "
            "Check that it is a table with a line for each order line or basket."
        )


def check_columns(count: int, name: str) -> None:
    if count > COLUMNS:
        raise BasketryError(
            f"There are {count:,} columns in {name}, and the limit is {COLUMNS:,}. "
            "Give the orders as a row per order line, or as a SciPy sparse matrix."
        )


def check_expansion(packed: int, unpacked: int, name: str) -> None:
    if unpacked > max(FREE_BYTES, EXPANSION * packed):
        raise BasketryError(
            f"Unpacked, {name} is more than {EXPANSION} times its size, which is the limit. "
            "If it really holds orders, unpack it first or save it as CSV."
        )
