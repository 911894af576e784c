"""Tune ridge on folds that are all rows of one matrix, which lets them share most of the work."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from pathsieve.base.arrays import Floats, Ints
from pathsieve.solvers.elastic import Ridge
from pathsieve.solvers.large_ridge import cross_validate_large
from pathsieve.solvers.tuning import Fold, Tuning, cross_validate
from pathsieve.stats.gram import eigenpairs, gram_of

_MOST_AXES = 1000  # past this, finding them in every fold takes longer than iterating without them
_COLUMNS_AT_ONCE = 1024


def cross_validate_ridge(
    x: Floats,
    l2: Floats,
    y: Floats,
    kind: str,
    folds: Sequence[tuple[Ints, Ints]],
    prior_sd: float,
    threads: int = 1,
) -> Tuning:
    """As `cross_validate` for `Ridge(x, l2, rescale=False)`. A fold is its training and held-out rows."""
    free, penalized = np.flatnonzero(l2 == 0), np.flatnonzero((l2 > 0) & np.isfinite(l2))
    if min(len(x), len(penalized)) > _MOST_AXES:
        return cross_validate_large(x, l2, y, kind, folds, prior_sd)
    if len(penalized) <= len(x):
        design = partial(Ridge, l2=l2, rescale=False, prior_sd=prior_sd)

        def build(rows: Ints, held_out: Ints) -> Fold:
            return Fold(design(x[rows]), y[rows], x[held_out], y[held_out])

        return cross_validate(design(x), y, kind, [partial(build, *fold) for fold in folds], threads=threads)

    # The rows' coordinates in their own span pose the same problem, in every fold.
    parts = np.array_split(penalized, len(penalized) // _COLUMNS_AT_ONCE + 1)
    blocks = (x.take(part, axis=1) / np.sqrt(l2[part]) for part in parts)
    squares, vectors = eigenpairs(gram_of(blocks, len(x), np.float64))
    rotated = np.hstack([x[:, free], vectors * np.sqrt(squares)])
    tuning = cross_validate_ridge(
        rotated, np.append(l2[free], np.ones(len(squares))), y, kind, folds, prior_sd, threads
    )

    of_free, of_axes = np.split(np.moveaxis(tuning.path.coefficients(), 1, -1), [len(free)], axis=-1)
    values = np.tensordot(of_axes / np.sqrt(squares) @ vectors.T, x, 1) / np.where(l2 > 0, l2, np.inf)
    values[..., free] = of_free
    path = replace(tuning.path, columns=np.arange(len(l2)), values=np.moveaxis(values, -1, 1), width=len(l2))
    return replace(tuning, path=path)
