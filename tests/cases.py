"""Seeded baskets and options for the contract that every miner and back end meets."""

import random

#: Around the ends of a word and of a vector of bits.
BASKET_COUNTS = [1, 2, 3, 7, 20, 63, 64, 65, 127, 128, 129, 300, 511, 512, 513, 1100]


def baskets(seed):
    """Sparse or dense, with ties, twins, repeated items, empty baskets, text or integer labels."""
    rng = random.Random(seed)
    n_items = rng.randint(1, 8)
    labels = rng.sample(range(1, 120), n_items)
    if rng.random() < 0.6:
        labels = [rng.choice(["", "é", "Z", "a "]) + str(label) for label in labels]
    shares = [rng.choice([0.03, 0.1, 0.3, 0.5, 0.5, 0.9, 1.0]) for _ in labels]
    twins = rng.random() < 0.4
    result = []
    for _ in range(rng.choice(BASKET_COUNTS)):
        basket = [item for item, share in zip(labels, shares, strict=True) if rng.random() < share]
        if twins and labels[0] in basket:
            basket += labels[1:3]
        rng.shuffle(basket)
        result.append(basket)
    result[0].append(labels[0])
    return result


def itemset_options(seed, data):
    rng = random.Random(-seed - 1)
    items, n = sorted({item for basket in data for item in basket}), len(data)
    options = rng.choice(
        [{}, {}, {"top_items": rng.randint(1, 9)}, {"min_item_count": rng.randint(1, n // 3 + 1)}]
    )
    count = rng.choice([1, 2, rng.randint(1, n // 8 + 1), rng.randint(1, n // 2 + 1)])
    thresholds = [{"min_count": count}, {"min_support": min(count, n) / n}]
    options |= rng.choice([*thresholds, {}, {"min_count": "item"}] if options else thresholds)
    sometimes = {
        "max_size": (0.5, rng.randint(3, 6) if rng.random() < 0.8 else 2),
        "min_size": (0.2, rng.randint(1, 2) if rng.random() < 0.3 else rng.randint(3, 5)),
        "ties": (0.2, "first_seen"),
        "kind": (0.4, rng.choice(["closed", "maximal", "generators"])),
        "containing": (0.2, rng.sample(items, min(len(items), rng.randint(1, 2)))),
    }
    options |= {name: value for name, (odds, value) in sometimes.items() if rng.random() < odds}
    if options.get("min_size", 1) > options.get("max_size", 99):
        del options["max_size"]
    return options


def rule_options(seed, data):
    """Thresholds are simple fractions, which small counts often hit exactly."""
    rng = random.Random(seed + 10**6)
    items = sorted({item for basket in data for item in basket})
    sometimes = {
        "min_confidence": (0.4, rng.choice([1 / 3, 0.5, 2 / 3, 0.8, 5 / 6, 1])),
        "min_lift": (0.3, rng.choice([0.9, 1, 1, 1.2, 1.5, 2])),
        "max_antecedent": (0.25, rng.randint(1, 3)),
        "max_consequent": (0.3, rng.randint(1, 2)),
        "antecedent_in": (0.15, rng.sample(items, rng.randint(1, len(items)))),
        "consequent_in": (0.15, rng.sample(items, rng.randint(1, len(items)))),
    }
    chosen = {name: value for name, (odds, value) in sometimes.items() if rng.random() < odds}
    return itemset_options(seed, data) | chosen
