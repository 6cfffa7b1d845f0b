"""Each miner's way from a table of (basket, item) integers to its own complete result.

An entrant takes the table, the workload and the items to watch (None for all). It returns a
function that gives the result's rows and the sum of their counts, which is not timed.
"""

from functools import partial

import numpy as np
import polars as pl

import basketry as bk


def basketry(lines, job, _items=None, **options):
    baskets = bk.read(lines, basket="basket", item="item")
    options |= {"min_count": job.min_count, "max_size": job.max_size, "top_items": job.top_items}
    if job.target == "rules":
        result = bk.mine(baskets, min_confidence=job.min_confidence, max_consequent=1, **options)
    else:
        result = bk.itemsets(baskets, kind=job.target, **options)
    table = result.to_polars()
    return lambda: (len(table), table["count"].sum())


def pyfim(lines, job, items=None, algorithm="fpgrowth"):
    import fim

    grouped = _only(lines, items).group_by("basket").agg("item")["item"].to_list()
    options = {"supp": -job.min_count, **({"zmax": job.max_size} if job.max_size else {})}
    if job.target == "rules":
        options |= {"conf": 100 * job.min_confidence, "zmin": 2, "mode": "o", "report": "acl"}
    found = getattr(fim, algorithm)(grouped, target=job.target[0], **options)

    def digest():
        rows, total = len(found), sum(row[2 if job.target == "rules" else 1] for row in found)
        # PyFIM leaves out the sets of items that every basket holds.
        everywhere = int((lines["item"].value_counts()["count"] == len(grouped)).sum())
        missed = 2**everywhere - 1 if job.target == "all" else 0
        return rows + missed, total + missed * len(grouped)

    return digest


def rusket(lines, job, items=None, algorithm="fpgrowth"):
    import rusket

    matrix = _matrix(lines, job, items)
    n = matrix.shape[0]
    found = rusket.mine(matrix, _support(job, n), max_len=job.max_size, method=algorithm)
    if job.target == "rules":
        found = rusket.association_rules(found, n, min_threshold=job.min_confidence)
    return lambda: (len(found), int((found["support"] * n).round().sum()))


def fastapriori(lines, job, items=None):
    from fastapriori import find_associations

    kept = _only(lines, items)
    support = _support(job, kept["basket"].n_unique()) if job.min_count > 1 else None
    found = find_associations(
        kept.to_pandas(), "basket", "item", min_support=support, sorted_by=None
    )
    return lambda: (len(found), int(found["instances"].sum()))


def mlxtend(lines, job, items=None):
    import pandas as pd
    from mlxtend import frequent_patterns as patterns

    matrix = _matrix(lines, job, items)
    n = matrix.shape[0]
    miner = patterns.fpmax if job.target == "maximal" else patterns.fpgrowth
    found = miner(pd.DataFrame(matrix.toarray()), _support(job, n), max_len=job.max_size)
    if job.target == "rules":
        found = patterns.association_rules(found, n, min_threshold=job.min_confidence)
    return lambda: (len(found), int((found["support"] * n).round().sum()))


def entrants(job):
    """The Python peers that have a direct call for the job, the likeliest winners first."""
    pairs = job.target == "rules" and job.max_size == 2
    found = {"fastapriori": fastapriori} if pairs else {}
    for algorithm in "fpgrowth", "eclat", "apriori":
        found[f"PyFIM {algorithm}"] = partial(pyfim, algorithm=algorithm)
    if pairs or job.target == "all":
        for algorithm in "fpgrowth", "eclat":
            found[f"rusket {algorithm}"] = partial(rusket, algorithm=algorithm)
    if job.target == "closed":
        found["rusket lcm"] = partial(rusket, algorithm="lcm")
    if pairs or job.target in ("all", "maximal"):
        found["mlxtend"] = mlxtend
    return found


def _only(lines, items):
    return lines if items is None else lines.filter(pl.col("item").is_in(items))


def _matrix(lines, job, items):
    """A sparse matrix of the items that can matter."""
    from scipy.sparse import csr_matrix

    kept = _only(lines, items)
    basket, item = kept["basket"].to_numpy(), kept["item"].to_numpy()
    shape = lines["basket"][-1] + 1, item.max() + 1
    offsets = np.concatenate([[0], np.cumsum(np.bincount(basket, minlength=shape[0]))])
    matrix = csr_matrix((np.ones(len(item), bool), item, offsets), shape)
    frequent = np.bincount(item) >= job.min_count
    return matrix if frequent.all() else matrix[:, frequent]


def _support(job, n_baskets):
    """Half a basket under the threshold, so that rounding loses no set that lies on it."""
    return (job.min_count - 0.5) / n_baskets
