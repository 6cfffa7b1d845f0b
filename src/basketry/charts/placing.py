"""Place the nodes of a small graph on a grid, so that no two labels can overlap."""

import math

import numpy as np
from scipy import optimize, sparse
from scipy.sparse import csgraph

from basketry.runtime.arrays import Counts, Floats

#: The room that a node and its label get, in points.
CELL = np.array([148.0, 76.0])
_ROUNDS = 60


def placed(n: int, edges: Counts) -> Floats:
    """The x and y of each node. Each connected part gets a block of its own, on shelves."""
    graph = sparse.csr_array((np.ones(len(edges)), tuple(edges.T)), (n, n))
    hops = csgraph.shortest_path(graph, directed=False, unweighted=True)
    _, part = csgraph.connected_components(graph, directed=False)
    nodes = [np.flatnonzero(part == each) for each in np.unique(part)]
    blocks = [(each, _block(hops[np.ix_(each, each)])) for each in nodes]
    blocks.sort(key=lambda block: -block[1][:, 1].max())
    width = max(6 * CELL[0], *(points[:, 0].max() + CELL[0] for _, points in blocks))
    result, corner, floor = np.empty((n, 2)), np.zeros(2), 0.0
    for each, points in blocks:
        size = points.max(axis=0) + CELL
        if corner[0] + size[0] > width:
            corner = np.array([0, floor])
        result[each] = corner + points
        floor = max(floor, corner[1] + size[1] + 12)
        corner[0] += size[0]
    return np.asarray(result + CELL / 2)


def _block(hops: Floats) -> Floats:
    """One connected part: spread by stress majorisation, then moved to the nearest free cells."""
    n = len(hops)
    if n == 2:
        return np.array([[0, 0], [CELL[0], 0]])
    points = _spread(hops)
    columns = math.ceil(math.sqrt(1.3 * n))
    rows = math.ceil((1.9 if n > 4 else 1) * n / columns)
    column, row = np.divmod(np.arange(columns * rows), rows)
    # Every other row is shifted, so that fewer links run through a node that they do not join.
    cells = np.c_[column + row % 2 / 2, row] * CELL
    points = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-9)
    costs = np.square(points[:, None] * cells.max(axis=0) - cells).sum(axis=2)
    chosen = cells[optimize.linear_sum_assignment(costs)[1]]
    return np.asarray(chosen - chosen.min(axis=0))


def _spread(hops: Floats) -> Floats:
    """Points whose distances are close to the hops between them, from classical scaling."""
    n = len(hops)
    centring = np.eye(n) - 1 / n
    values, vectors = np.linalg.eigh(-centring @ hops**2 @ centring / 2)
    points = vectors[:, :-3:-1] * np.sqrt(np.maximum(values[:-3:-1], 0))
    points += np.random.default_rng(0).normal(0, 0.05, points.shape)
    weights = np.divide(1, hops**2, where=hops > 0, out=np.zeros_like(hops))
    inverse = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights)
    for _ in range(_ROUNDS):
        apart = np.linalg.norm(points[:, None] - points, axis=2)
        pull = weights * hops / np.maximum(apart, 1e-9)
        points = inverse @ (np.diag(pull.sum(axis=1)) - pull) @ points
    return np.asarray(points)
