"""Euclidean distances and nearest neighbours by matrix products, in blocks that bound the memory."""

from collections.abc import Iterator

import numpy as np

from pathsieve.base.arrays import Floats, Ints

_DISTANCES_AT_ONCE = 1 << 21
_MOST_PICKED_SINGLY = 12  # past this many neighbours, partitioning is the faster way


def squared_distances(new: Floats, points: Floats) -> Floats:
    """New rows x points."""
    distances = new @ points.T
    distances *= -2
    distances += np.einsum("ij,ij->i", new, new)[:, None]
    distances += np.einsum("ij,ij->i", points, points)
    return np.maximum(distances, 0, out=distances)


def closeness_blocks(new: Floats, points: Floats) -> Iterator[tuple[slice, Floats]]:
    """For a few new rows at a time: half their own squared length, less half each squared distance."""
    half_norms = np.einsum("ij,ij->i", points, points) / 2
    step = max(256, _DISTANCES_AT_ONCE // max(len(points), 1))
    for start in range(0, len(new), step):
        closeness = new[start : start + step] @ points.T
        closeness -= half_norms
        yield slice(start, start + step), closeness


def closest(closeness: Floats, k: int) -> Ints:
    """The columns of each row's `k` largest values, largest first."""
    each = np.arange(len(closeness))
    if k > _MOST_PICKED_SINGLY:
        found = closeness.argpartition(-k, axis=1)[:, -k:]
        return np.take_along_axis(found, np.argsort(-closeness[each[:, None], found], axis=1), 1)
    found, values = np.empty((k, len(each)), np.intp), np.empty((k, len(each)))
    for place in range(k):
        found[place] = best = closeness.argmax(axis=1)
        values[place], closeness[each, best] = closeness[each, best], -np.inf
    closeness[each, found] = values
    return found.T


def nearest(points: Floats, k: int, rows: Ints) -> Ints:
    """The `k` other points closest to each of these `rows`, closest first."""
    found = np.empty((len(rows), k), np.intp)
    for block, closeness in closeness_blocks(points[rows], points):
        closeness[np.arange(len(closeness)), rows[block]] = -np.inf
        found[block] = closest(closeness, k)
    return found
