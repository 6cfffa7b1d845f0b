"""Write docs/measures.md from the registry: ``python -m basketry.measures.reference``."""

from collections.abc import Iterable

from basketry.measures.formulas import basic, chance, directed, itemsets, symmetric
from basketry.measures.formulas.measure import Measure
from basketry.measures.registry import RULE_MEASURES, measures_in

_INTRODUCTION = """\
# Measures

<!-- Generated: python -m basketry.measures.reference > docs/measures.md -->

Any measure can be a column, a sort key or a limit, and is computed only when it is named.

```python
import basketry as bk

rules = bk.mine("orders.csv", top_items=50)
rules.with_measures("kappa", "odds_ratio").filter(min_jaccard=0.05).sort("kappa")
```

Names are arules' in snake case. Sorting puts the largest value first, or the smallest where the
name is marked ↓.

| symbol | baskets |
| --- | --- |
| N | all of them |
| A, C | with the antecedent; with the consequent |
| n11, n10, n01, n00 | with both sides; only the antecedent; only the consequent; neither |
| D | N n11 - A C, which is 0 where the sides are independent |
| X | those that independent sides would share: a hypergeometric count |

Nothing is added to a divisor. A number over 0 is infinite, as is the conviction of a rule that
never fails. 0/0 is undefined: null in Polars and NaN in pandas. An undefined value sorts last and
meets no limit. 0 ln 0 counts as its limit, 0.
"""

_DEPARTURES = """\
## Where arules differs

On 125 rules from Groceries, the measures agree with arules 1.7.13 to 1e-9, except for these four.
They follow the definitions in Michael Hahsler's guide to interest measures, which arules' values
depart from. arules also leaves `j_measure` undefined for a rule that never fails.

| measure | in arules |
| --- | --- |"""

_SECTIONS = {
    "The usual measures, and counts": basic,
    "How well the antecedent predicts the consequent": directed,
    "How closely the sides go together": symmetric,
    "How far a rule is from chance": chance,
    "Itemsets": itemsets,
}


def page() -> str:
    tables = [
        f"## {title}\n\n{_table(measures_in(module).values())}\n"
        for title, module in _SECTIONS.items()
    ]
    departing = [each for each in RULE_MEASURES.values() if each.departure]
    rows = [f"| `{each.name}` | {each.departure} |" for each in departing]
    return "\n".join([_INTRODUCTION, *tables, _DEPARTURES, *rows])


def _table(measures: Iterable[Measure]) -> str:
    rows = (
        f"| `{each.name}`{' ↓' * each.smaller_is_better} | {each.formula} | {each.range} "
        f"| {each.meaning} |"
        for each in measures
    )
    return "\n".join(["| measure | formula | range | meaning |", "| --- " * 4 + "|", *rows])


if __name__ == "__main__":
    print(page())
