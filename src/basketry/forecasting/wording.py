"""A forecast for people: a sentence, and the rows worth showing. No heavy imports here."""

from basketry.errors import readable
from basketry.wording import amount

#: Ever sparser round numbers, by their leading digits.
_LEADS = (1, 2, 3, 4, 5, 7.5), (1, 2, 3, 5), (1, 2, 5), (1, 3), (1,)


def verdict(lower: int, upper: int, f: int, *, or_more: bool = False) -> str:
    """
    >>> verdict(82, 2442, 50)
    'The top 50 items give between 82 and 2,442 rules.'
    """
    if lower == upper:
        number = f"{'' if readable(upper).startswith('about') else 'exactly '}{readable(upper)}"
    elif lower:
        number = f"between {readable(lower)} and {readable(upper)}"
    else:
        number = f"at most {readable(upper)}"
    number += " rule" if upper == 1 else " rules"
    if or_more:
        return f"The budget allows the top {f:,} items or more, which give {number}."
    return f"The top item gives {number}." if f == 1 else f"The top {f:,} items give {number}."


def conditions(max_size: int | None, min_count: int | str | None) -> str:
    """
    >>> conditions(2, 10)
    'A rule holds at most 2 items, and is in at least 10 baskets.'
    """
    size = f"A rule holds {'any number of' if max_size is None else f'at most {max_size:,}'} items"
    if isinstance(min_count, int):
        return f"{size}, and is in at least {amount(min_count, 'baskets')}."
    return f"{size}, and is in as many baskets as the item threshold." if min_count else f"{size}."


def round_numbers(last: int, most: int) -> list[int]:
    """At most so many numbers from 1 to ``last``: all of them, or round ones and the last.

    >>> round_numbers(169, 8)
    [2, 5, 10, 20, 50, 100, 169]
    """
    numbers = list(range(1, min(last, most + 1) + 1))
    for leads in _LEADS:
        if len(numbers) <= most:
            break
        tenths = (int(10 * lead) * 10**power for power in range(len(str(last))) for lead in leads)
        numbers = [*(n // 10 for n in tenths if n % 10 == 0 and 10 < n < 10 * last), last]
    return numbers[max(0, len(numbers) - most) :]
