"""Tell raw counts, other unlogged values and logarithms apart, for each assay by itself."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal

import numpy as np

from pathsieve.base.arrays import Floats, Ints
from pathsieve.data.matrix import Matrix

# "unclear": too large for logarithms, but without the long tail of what needs one.
Scale = Literal["counts", "unlogged", "unclear", "logged"]
WORDS: dict[Scale, str] = {
    "counts": "raw counts",
    "unlogged": "unlogged values, such as TPM or intensities",
    "unclear": "values that are no raw counts",
    "logged": "logarithms or normalised values",
}
NORMALIZATIONS: dict[Scale, str] = {"counts": "tmm", "unlogged": "log2"}
_ROWS, _COLUMNS = 20, 2000


def scales_of(matrix: Matrix, assays: Mapping[str, Ints]) -> dict[str, Scale]:
    """By assay. Genotypes have none."""
    return {} if matrix.holds_genotypes else {name: scale_of(matrix, each) for name, each in assays.items()}


def normalizations(matrix: Matrix, assays: Mapping[str, Ints]) -> dict[str, str]:
    """The `normalize --method` of each assay that needs a logarithm."""
    found = scales_of(matrix, assays)
    return {name: NORMALIZATIONS[scale] for name, scale in found.items() if scale in NORMALIZATIONS}


def has_long_tail(values: Floats) -> bool:
    """Never negative, and reaching far beyond their median into the hundreds, as no logarithm does."""
    values = values[~np.isnan(values)]
    return bool(
        values.size >= 5 and values.min() >= 0 and _top(values) > max(100, 4 * float(np.median(values)))
    )


def scale_of(matrix: Matrix, columns: Ints) -> Scale:
    # Samples that lack the assay, and synthetic ones, say nothing about it.
    probe = matrix.stored(columns[:: len(columns) // _ROWS + 1])
    rows = np.flatnonzero(~np.isnan(probe).all(axis=1))
    picked = np.isin(np.arange(matrix.shape[0]), rows[:: len(rows) // _ROWS + 1])
    matrix = matrix.take(picked)
    values = matrix.stored(columns[:: len(columns) // _COLUMNS + 1])
    values = values[~np.isnan(values)]
    if not values.size or values.min() < 0 or _top(values) < 50:
        return "logged"
    if values.size < 100 or not has_long_tail(values):
        return "unclear"
    positive = values[values > 0]
    if positive.min() >= 100:
        return "unlogged"
    if (positive == positive.round()).mean() > 0.3:
        return "counts"
    # Estimated counts are not whole, but they have zeros, and add up to more than the million of TPM.
    is_deep = len(positive) < len(values) and np.median(np.nansum(matrix.stored(columns), axis=1)) > 2e6
    return "counts" if is_deep else "unlogged"


def _top(values: Floats) -> float:
    """Nearly the largest value: a few mistyped ones do not decide."""
    return float(np.quantile(values, 0.999, method="lower"))
