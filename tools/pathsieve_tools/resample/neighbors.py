"""Nearest neighbours among points, in blocks that bound the memory."""

import numpy as np

from pathsieve.base.arrays import Floats, Ints

_DISTANCES_AT_ONCE = 1 << 21


def nearest(points: Floats, k: int, rows: Ints | None = None) -> Ints:
    """The `k` other points closest to each of `rows` (default: all), closest first."""
    rows = np.arange(len(points)) if rows is None else rows
    half_norms = np.einsum("ij,ij->i", points, points) / 2
    found = np.empty((len(rows), k), np.intp)
    step = max(256, _DISTANCES_AT_ONCE // len(points))
    for start in range(0, len(rows), step):
        block = rows[start : start + step]
        each = np.arange(len(block))
        # This orders the points as the distance does: the query's own norm is the same for all of them.
        closeness = points[block] @ points.T
        closeness -= half_norms
        closeness[each, block] = -np.inf
        for place in range(k):
            found[start + each, place] = closest = closeness.argmax(axis=1)
            closeness[each, closest] = -np.inf
    return found
