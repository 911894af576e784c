"""Which rows an under-sampler leaves out. `minority` marks the points of the smaller class."""

import numpy as np

from pathsieve.base.arrays import Floats, Mask
from pathsieve.stats.neighbors import nearest


def tomek_links(points: Floats, minority: Mask) -> Mask:
    """Both ends of each pair of mutual nearest neighbours from different classes."""
    # Every link has one end in the majority, so half the points need no search of their own.
    ends = np.flatnonzero(~minority)
    partners = nearest(points, 1, ends)[:, 0]
    ends, partners = ends[minority[partners]], partners[minority[partners]]
    mutual = nearest(points, 1, partners)[:, 0] == ends
    linked = np.zeros(len(points), bool)
    linked[ends[mutual]] = linked[partners[mutual]] = True
    return linked


def near_minority(points: Floats, minority: Mask, k: int) -> Mask:
    """Majority points with a minority point among their `k` nearest (edited nearest neighbours)."""
    rows = np.flatnonzero(~minority)
    edited = np.zeros(len(points), bool)
    edited[rows] = minority[nearest(points, min(k, len(points) - 1), rows)].any(axis=1)
    return edited


def near_minority_in_rounds(points: Floats, minority: Mask, k: int) -> Mask:
    """Edit with 1, 2, ... `k` neighbours, until the majority is the smaller class (AllKNN)."""
    kept = np.ones(len(points), bool)
    for size in range(1, k + 1):
        kept[kept] = ~near_minority(points[kept], minority[kept], size)
        if np.count_nonzero(kept & ~minority) < np.count_nonzero(minority):
            break
    return ~kept
