"""Squared Euclidean distances by one matrix product."""

from collections.abc import Iterator

import numpy as np

from pathsieve.base.arrays import Floats

_DISTANCES_AT_ONCE = 1 << 22


def squared_distances(new: Floats, rows: Floats) -> Floats:
    """New rows x rows. (scikit-learn's is the same, but importing it takes longer than k-NN's whole fit.)"""
    distances = new @ rows.T
    distances *= -2
    distances += np.einsum("ij,ij->i", new, new)[:, None]
    distances += np.einsum("ij,ij->i", rows, rows)
    return np.maximum(distances, 0, out=distances)


def distance_blocks(new: Floats, rows: Floats) -> Iterator[Floats]:
    """The distances of a few new rows at a time, in order."""
    for block in np.array_split(new, 1 + len(new) * len(rows) // _DISTANCES_AT_ONCE):
        yield squared_distances(block, rows)
