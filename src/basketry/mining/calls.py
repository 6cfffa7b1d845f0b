"""``mine`` and ``itemsets``."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

from basketry.errors import TooManyResults, option
from basketry.forecasting.budget import largest_fitting
from basketry.forecasting.guard import guarded_tree, refusing
from basketry.mining.summaries import summarise
from basketry.options.checks import field_names, from_keywords
from basketry.options.hierarchies import LevelOptions
from basketry.options.mining import ItemsetOptions, RuleOptions, RunOptions
from basketry.options.reading import ReadOptions
from basketry.options.signatures import takes
from basketry.planning.plan import Plan, plan
from basketry.planning.run import Run
from basketry.planning.source import Source
from basketry.reading import read
from basketry.results.itemsets import Itemsets
from basketry.results.rules import Rules
from basketry.rules.splitting import RuleRows
from basketry.runtime.parallel import running
from basketry.sets.labelled import LabelledSets
from basketry.sets.tree import Tree

Options = TypeVar("Options", bound=RunOptions)


@takes(RuleOptions)
def mine(baskets: Any, **options: Any) -> Rules:
    """Every rule that meets the options, exactly. A result is never cut short.

    ``baskets`` is ``Baskets``, or any source that ``read`` takes, along with its options. The
    other options are the fields of ``basketry.options.mining.RuleOptions``.

    >>> len(mine([["tea", "jam"], ["tea"]], top_items=2))
    2
    """
    with call(baskets, RuleOptions, options) as (source, checked):
        return mine_rules(settled(plan(source, checked)))


@takes(ItemsetOptions)
def itemsets(baskets: Any, **options: Any) -> Itemsets:
    """Every set of items that meets the options, exactly.

    Takes the same sources as ``mine``, and the fields of ``ItemsetOptions``.

    >>> len(itemsets([["tea", "jam"], ["tea"]], min_count=1))
    3
    """
    with call(baskets, ItemsetOptions, options) as (source, checked):
        return mine_itemsets(settled(plan(source, checked)))


@contextmanager
def call(
    source: Any, kind: type[Options], keywords: Mapping[str, Any]
) -> Iterator[tuple[Any, Options]]:
    """The start of every call: check the options, set threads and progress, and read the source."""
    own = field_names(kind)
    reading, levels = (
        {k: v for k, v in keywords.items() if k in field_names(other) - own}
        for other in (ReadOptions, LevelOptions)
    )
    options = from_keywords(kind, {k: v for k, v in keywords.items() if k not in reading | levels})
    with running(options.threads, options.progress):
        baskets = read(source, **reading)
        rolled_up = any(value is not None for value in levels.values())
        yield baskets.roll_up(**levels) if rolled_up else baskets, options


def settled(plan: Plan) -> Plan:
    """The plan at the f that its budget allows, if it has one."""
    if plan.budget is None:
        return plan
    with refusing(plan):
        f = largest_fitting(plan, plan.budget)
    if f == 0 and plan.top_items:
        raise TooManyResults(
            f"The items named give more than {plan.budget:,} {plan.noun} among themselves. "
            f"Raise {option('max_rules')}, or use {option('top_items')} instead."
        )
    return plan.at(f)


def mine_rules(plan: Plan) -> Rules:
    run = Run(plan)
    with refusing(plan):
        rows = run.splitter.rows(run.splitter.prepare(guarded_tree(run)))
    return as_rules(run, rows)


def mine_itemsets(plan: Plan) -> Itemsets:
    run = Run(plan)
    with refusing(plan):
        return as_itemsets(run, guarded_tree(run))


def as_rules(run: Run, rows: RuleRows) -> Rules:
    baskets: Source = run.plan.baskets
    return Rules(
        sets=LabelledSets(run.splitter.sides.tree, run.plan.watched.codes, baskets.labels),
        antecedent=rows.antecedent,
        consequent=rows.consequent,
        counts=rows.baskets,
        summary=summarise(run, len(rows.baskets)),
        baskets=baskets,
    )


def as_itemsets(run: Run, tree: Tree) -> Itemsets:
    nodes, baskets = run.result_nodes(tree), run.plan.baskets
    return Itemsets(
        sets=LabelledSets(tree, run.plan.watched.codes, baskets.labels),
        nodes=nodes,
        summary=summarise(run, len(tree.item if nodes is None else nodes)),
        baskets=baskets,
    )
