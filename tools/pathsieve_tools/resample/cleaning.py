"""Which rows an under-sampler leaves out. `y` holds each point's class."""

import numpy as np

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.stats.neighbors import nearest


def by_size(y: Ints) -> Ints:
    """The classes that are present, largest first. Of two equal ones, the positive counts as smaller."""
    sizes = np.bincount(y)
    return np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]


def tomek_links(points: Floats, y: Ints, small: int) -> Mask:
    """Both ends of each pair of mutual nearest neighbours from different classes."""
    # No link has both ends in one class, so that class's points need no search of their own.
    ends = np.flatnonzero(y != small)
    partners = nearest(points, 1, ends)[:, 0]
    ends, partners = ends[y[partners] != y[ends]], partners[y[partners] != y[ends]]
    mutual = nearest(points, 1, partners)[:, 0] == ends
    linked = np.zeros(len(points), bool)
    linked[ends[mutual]] = linked[partners[mutual]] = True
    return linked


def near_others(points: Floats, y: Ints, spared: int, k: int) -> Mask:
    """Points with one of another class among their `k` nearest (edited nearest neighbours)."""
    rows = np.flatnonzero(y != spared)
    edited = np.zeros(len(points), bool)
    edited[rows] = (y[nearest(points, min(k, len(points) - 1), rows)] != y[rows, None]).any(axis=1)
    return edited


def near_others_in_rounds(points: Floats, y: Ints, spared: int, k: int) -> Mask:
    """Edit with 1, 2, ... `k` neighbours, until some class is smaller than the spared one (AllKNN)."""
    kept = np.ones(len(points), bool)
    for size in range(1, k + 1):
        kept[kept] = ~near_others(points[kept], y[kept], spared, size)
        if np.bincount(y, kept)[y].min() < np.count_nonzero(y == spared):
            break
    return ~kept
