"""Every measure by name. Sorting, filtering, the help text and the docs all read it here."""

from collections.abc import Sequence
from types import ModuleType

import numpy as np

from basketry.measures.formulas import basic, chance, directed, itemsets, symmetric
from basketry.measures.formulas.measure import Cells, Measure
from basketry.runtime.arrays import Counts, Floats
from basketry.runtime.parallel import blocks, in_parallel

#: Rules measured at a time: so few that a formula's working arrays stay in the cache.
_BLOCK = 1 << 15


def measures_in(*modules: ModuleType) -> dict[str, Measure]:
    found = (each for module in modules for each in vars(module).values())
    return {each.name: each for each in found if isinstance(each, Measure)}


RULE_MEASURES = measures_in(basic, directed, symmetric, chance)
ITEMSET_MEASURES = measures_in(itemsets)


def evaluate(names: Sequence[str], both: Counts, left: Counts, right: Counts, n: int) -> Floats:
    """A row of values for each of the named measures of rules. NaN means undefined."""
    out = np.empty((len(names), len(both)))

    def block(span: tuple[int, int]) -> None:
        part = slice(*span)
        cells = Cells(both[part], left[part], right[part], n)
        with np.errstate(divide="ignore", invalid="ignore"):
            for name, row in zip(names, out, strict=True):
                row[part] = RULE_MEASURES[name].compute(cells)

    in_parallel(block, blocks(len(both), _BLOCK, _BLOCK), "Measuring rules")
    return out


def smaller_is_better(name: str) -> bool:
    """Whether the best value of this measure or column is its smallest."""
    if name in RULE_MEASURES:
        return RULE_MEASURES[name].smaller_is_better
    return name.startswith("p_") or name == "rank"
