"""The bounds that need no data, against plain enumeration."""

from itertools import combinations, product

import pytest

import basketry as bk


def enumerated_rules(f, y, min_size=2, max_antecedent=None, max_consequent=None):
    total = 0
    for sides in product("lr-", repeat=f):
        left, right = sides.count("l"), sides.count("r")
        fits = 0 < left <= (max_antecedent or f) and 0 < right <= (max_consequent or f)
        total += fits and min_size <= left + right <= (y or f)
    return total


@pytest.mark.parametrize("f", range(7))
@pytest.mark.parametrize("y", [None, 1, 2, 3, 9])
def test_bounds_equal_enumeration(f, y):
    sets = [s for size in range(2, (y or f) + 1) for s in combinations(range(f), size)]
    assert bk.bounds.itemsets(f, y) == len(sets)
    for min_size, left, right in product([2, 3], [None, 1, 2], [None, 1, 3]):
        sizes = {"min_size": min_size, "max_antecedent": left, "max_consequent": right}
        assert bk.bounds.rules(f, y, **sizes) == enumerated_rules(f, y, **sizes)


def test_bounds_are_exact_integers_of_any_length():
    assert bk.bounds.rules(5000, 5000) == 3**5000 - 2**5001 + 1


def test_refinement_uses_runs_on_both_sides():
    assert bk.bounds.refine(50, 2, known={10: 82}) == (82, 2442)
    assert bk.bounds.refine(50, 2, known={10: 82, 51: 2182}) == (2082, 2182)
    assert bk.bounds.refine(10, 2, known={10: 82}) == (82, 82)


@pytest.mark.parametrize("known", [{10: 91}, {10: 82, 20: 80}, {10: 0, 11: 21}])
def test_impossible_histories_are_refused(known):
    with pytest.raises(bk.BasketryError, match="impossible"):
        bk.bounds.refine(50, 2, known=known)


@pytest.mark.parametrize(
    "sizes", [{}, {"max_size": 40}, {"min_size": 30, "max_size": 900}, {"max_consequent": 2}]
)
def test_a_curve_has_the_bound_at_every_f(sizes):
    options = {"max_size": 900, **sizes}
    curve = bk.forecast([range(700)], top_items=700, exact=False, **options).curve
    y = options.pop("max_size")
    for f in 1, 2, 29, 30, 39, 40, 41, 300, 645, 646, 700:
        bound = bk.bounds.rules(f, y, **options)
        assert curve["upper_bound"][f - 1] == (float(bound) if bound < 2**1023 else None)


def test_the_refinement_for_itemsets_is_the_papers_9():
    assert bk.bounds.refine_itemsets(50, 2, known={10: 41}) == (41, 41 + 1225 - 45)
