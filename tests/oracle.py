"""What mining must give, by brute force over Python sets. It shares no code with the product."""

from collections import Counter
from fractions import Fraction
from itertools import combinations


def ranking(baskets, ties="label"):
    counts = Counter(item for basket in baskets for item in dict.fromkeys(basket))
    order = list(counts) if ties == "first_seen" else sorted(counts, key=str)
    return sorted(order, key=lambda item: -counts[item]), counts


def watched_and_threshold(baskets, options):
    order, counts = ranking(baskets, options.get("ties", "label"))
    top = [item for item in order if counts[item] >= options.get("min_item_count", 1)]
    top = top[: options.get("top_items")]
    threshold = options.get("min_count", 1)
    if threshold == "item":
        threshold = counts[top[-1]] if top else 1
    if "min_support" in options:
        n = len(baskets)
        threshold = next(c for c in range(1, n + 1) if c / n >= options["min_support"])
    named = [options.get(name, ()) for name in ("containing", "antecedent_in", "consequent_in")]
    return set(top).union(*named), threshold


def size_limit(options):
    by_items = "top_items" in options or "min_item_count" in options
    if "max_size" in options or not by_items or options.get("kind", "all") != "all":
        return options.get("max_size", 99)
    sides = options.get("max_antecedent", 1) + options.get("max_consequent", 1)
    return max(sides, options.get("min_size", 1))


def subset_counts(baskets, watched):
    counts = Counter()
    for basket, times in Counter(frozenset(basket) & watched for basket in baskets).items():
        for size in range(len(basket) + 1):
            counts.update({frozenset(subset): times for subset in combinations(basket, size)})
    return counts


def itemsets(baskets, **options):
    """{sorted labels: count}"""
    watched, threshold = watched_and_threshold(baskets, options)
    if "antecedent_in" in options and "consequent_in" in options:
        watched &= {*options["antecedent_in"], *options["consequent_in"]}
    counts = subset_counts(baskets, watched)
    of_kind = {
        "all": lambda s: True,
        "closed": lambda s: all(counts[s | {x}] < counts[s] for x in watched - s),
        "maximal": lambda s: all(counts[s | {x}] < threshold for x in watched - s),
        "generators": lambda s: all(counts[s - {x}] > counts[s] for x in s),
    }[options.get("kind", "all")]
    return {
        tuple(sorted(items)): count
        for items, count in counts.items()
        if count >= threshold
        and options.get("min_size", 1) <= len(items) <= size_limit(options)
        and items & set(options.get("containing", items))
        and of_kind(items)
    }


def rules(baskets, **options):
    """{(antecedent, consequent): (count, antecedent count, consequent count)}"""
    counts = subset_counts(baskets, watched_and_threshold(baskets, options)[0])
    found = {}
    for items, both in itemsets(baskets, **options).items():
        for size in range(1, len(items)):
            for left in combinations(items, size):
                right = tuple(item for item in items if item not in left)
                a, c = counts[frozenset(left)], counts[frozenset(right)]
                if (
                    len(left) <= options.get("max_antecedent", 99)
                    and len(right) <= options.get("max_consequent", 99)
                    and set(left) <= set(options.get("antecedent_in", left))
                    and set(right) <= set(options.get("consequent_in", right))
                    and both / a >= options.get("min_confidence", 0)
                    and both * len(baskets) / (a * c) >= options.get("min_lift", 0)
                ):
                    found[left, right] = both, a, c
    return found


def best_rules(baskets, k, by, **options):
    """The keys of the best k rules, in order."""
    n = len(baskets)
    value = {
        "support": lambda both, a, c: Fraction(both, n),
        "confidence": lambda both, a, c: Fraction(both, a),
        "lift": lambda both, a, c: Fraction(both * n, a * c),
        "leverage": lambda both, a, c: Fraction(both * n - a * c, n * n),
    }[by]
    found = rules(baskets, **options)
    return sorted(found, key=lambda rule: (-value(*found[rule]), -found[rule][0], rule))[:k]


def itemsets_of(result):
    """A result of the product in the form that ``itemsets`` gives, checked for repeated rows."""
    rows = result.to_polars().select("items", "count").rows()
    found = {tuple(items): count for items, count in rows}
    assert len(found) == len(rows) == len(result)
    return found


def rules_of(result):
    columns = "antecedent", "consequent", "count", "antecedent_count", "consequent_count"
    rows = result.to_polars().select(columns).rows()
    found = {(tuple(left), tuple(right)): tuple(counts) for left, right, *counts in rows}
    assert len(found) == len(rows) == len(result)
    return found
