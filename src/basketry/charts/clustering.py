"""Put like things next to each other, the same way on every run."""

import numpy as np
from scipy import sparse
from scipy.cluster import hierarchy, vq

from basketry.runtime.arrays import Counts, Floats

#: The rows that groups are formed from. Each other row joins the nearest group.
_SEEDS = 600
_DIMENSIONS = 24


def similar_together(closeness: Floats) -> Counts:
    """An order for the rows of a symmetric matrix, in which close ones are neighbours."""
    if len(closeness) < 3:
        return np.arange(len(closeness))
    pairs = closeness[np.triu_indices(len(closeness), 1)]
    tree = hierarchy.linkage(pairs.max() - pairs, "average", optimal_ordering=True)
    return np.asarray(hierarchy.leaves_list(tree), np.int64)


def grouped_rows(profiles: sparse.csr_array, weight: Floats, most: int) -> Counts:
    """A group for each row, from the heaviest group down. Rows of a group have like profiles."""
    group = np.arange(len(weight))
    if len(weight) > most:
        points = _embedded(profiles)
        seeds = np.argsort(-weight, kind="stable")[: max(_SEEDS, most)]
        found = hierarchy.fcluster(hierarchy.linkage(points[seeds], "ward"), most, "maxclust")
        centres = np.array([points[seeds[found == each]].mean(axis=0) for each in np.unique(found)])
        group = vq.vq(points, centres, check_finite=False)[0]
    order = np.argsort(-np.bincount(group, weight), kind="stable")
    return np.asarray(np.argsort(order)[group], np.int64)


def _embedded(profiles: sparse.csr_array) -> Floats:
    """Each row as a short unit vector. One step through the columns joins rows that share any."""
    profiles = (profiles / profiles.sum(axis=1)[:, None]).astype(np.float32).tocsr()
    start = np.random.default_rng(0).standard_normal((profiles.shape[0], _DIMENSIONS), np.float32)
    points = profiles @ (profiles.T @ start)
    lengths = np.linalg.norm(points, axis=1, keepdims=True)
    return np.asarray(points / np.maximum(lengths, np.finfo(np.float32).tiny))
