"""How much of each gene's expression copy number explains, and the penalty weights that follow."""

from collections.abc import Callable, Iterable
from itertools import groupby

import numpy as np

from pathsieve.base import memory
from pathsieve.base.arrays import Floats, Ints
from pathsieve.base.parallel import thread_map
from pathsieve_tools.copy_number_score.lasso import Predictors, explained_shares

_GENES_PER_BLOCK = 512  # that share Gram matrices
_GENES_PER_TASK = 32
_SAME = 1 - 1e-5  # the correlation, in single precision, of genes on one segment


def both_effects(
    expression: Floats,
    copies: Floats,
    folds: Ints,
    most_predictors: int,
    threads: int = 1,
    progress: Callable[..., Iterable[Ints]] = lambda blocks, *_: blocks,
) -> Floats:
    """The share of each gene's variance that a lasso on copy numbers explains: genes x (held out, fitted).

    Both tables are standardised, with a gene in each row. Each gene's predictors are its own copy number
    and up to `most_predictors` others that span the rest.
    """
    order, sizes = np.argsort(folds, kind="stable"), np.bincount(folds)
    shared = np.flatnonzero(copies.any(axis=1))
    width = min(len(shared), most_predictors + _GENES_PER_BLOCK)
    memory.require(
        8 * ((len(sizes) + 3) * width**2 + 2 * width * len(folds)),
        f"the lasso on {width:,} copy numbers",
        "Lower --max-predictors, or use --effect cis.",
    )
    if len(shared) > most_predictors:
        shared = np.sort(_representatives(copies, most_predictors))

    def needed(block: Ints) -> list[int]:
        return np.union1d(shared, block[copies[block].any(axis=1)]).tolist()

    def scored(blocks: Iterable[Ints], columns: Ints) -> list[Floats]:
        """The Gram matrices live only in this call, so that no two sets of them are held at once."""
        predictors = Predictors.of(copies[np.ix_(columns, order)], sizes)

        def score(genes: Ints) -> Floats:
            allowed = np.isin(columns, shared) | (columns == genes[:, None])
            return explained_shares(predictors, expression[np.ix_(genes, order)], allowed)

        return [
            part for block in blocks for part in thread_map(score, _chunks(block, _GENES_PER_TASK), threads)
        ]

    blocks = _chunks(np.arange(len(expression)), _GENES_PER_BLOCK)
    runs = groupby(progress(blocks, len(blocks), "block"), needed)
    return np.concatenate([part for columns, run in runs for part in scored(run, np.array(columns))])


def l1_weights(scores: Floats, lowest: float, highest: float) -> Floats:
    """The paper's equation 22: the inverse weight is linear in the score. Equal scores all get 1."""
    if np.ptp(scores) < 1e-12:
        return np.ones(len(scores))
    return 1 / np.interp(scores, [scores.min(), scores.max()], [1 / highest, 1 / lowest])


def _representatives(copies: Floats, count: int) -> Ints:
    """Take, again and again, the gene whose copy number is least like any taken so far."""
    rows = (copies / np.sqrt(copies.shape[1])).astype(np.float32)
    likeness = np.where(copies.any(axis=1), 0, np.inf)
    taken: list[int] = []
    while len(taken) < count and likeness.min() < _SAME:
        taken.append(int(likeness.argmin()))
        np.maximum(likeness, np.abs(rows @ rows[taken[-1]]), out=likeness)
    return np.array(taken)


def _chunks(items: Ints, size: int) -> list[Ints]:
    return np.array_split(items, -(-len(items) // size))
