"""Random forests (Breiman 2001) and extremely randomised trees (Geurts 2006)."""

import numpy as np

from pathsieve.base.arrays import Floats, Ints
from pathsieve.base.parallel import thread_map
from pathsieve.trees.ensemble import Trees
from pathsieve.trees.growth import Columns, grow

# Each batch has a random stream of its own, so threads do not change the forest and a smaller forest
# is the start of a larger one.
_BATCH = 25


def bootstrap(n_trees: int, n_rows: int, seed: int) -> Ints:
    """How often each row enters each tree: trees x rows."""
    draws = np.random.default_rng(seed).integers(n_rows, size=(n_trees, n_rows))
    draws += n_rows * np.arange(n_trees)[:, None]
    return np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape)


def grow_forest(
    columns: Columns, y: Floats, copies: Ints, *, tried: int, min_leaf: int, seed: int, threads: int = 1
) -> Trees:
    """One full-grown tree for each row of `copies`."""

    def grow_batch(start: int) -> Trees:
        rng = np.random.default_rng([seed, start + 1])
        return grow(columns, y, copies[start : start + _BATCH], rng, tried=tried, min_leaf=min_leaf)

    return Trees.join(thread_map(grow_batch, range(0, len(copies), _BATCH), threads))
