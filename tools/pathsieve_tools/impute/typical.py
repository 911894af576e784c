"""Fill each gap with its column's typical training value."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats, Ints
from pathsieve.data import Dataset, Matrix
from pathsieve.errors import UserError
from pathsieve.stats.moments import present_moments


def feature_values(matrix: Matrix) -> tuple[Floats, Ints]:
    """Each feature's median (for genotypes, its mean), and how many of its values are missing."""
    typical, present = np.zeros(matrix.shape[1]), np.zeros(matrix.shape[1], dtype=int)
    dtype = np.float32 if matrix.holds_genotypes else np.float64
    for columns, block in replace(matrix, fill=None).blocks(dtype=dtype):
        gaps = np.isnan(block)
        count = present[columns] = len(block) - gaps.sum(axis=0)
        if matrix.holds_genotypes:
            block[gaps] = 0
            typical[columns] = block.sum(axis=0) / np.maximum(count, 1)
        else:
            ordered = np.ascontiguousarray(block.T)
            ordered.sort()  # gaps go last; several times faster than nanmedian
            each = np.arange(len(columns))
            typical[columns] = (ordered[each, (count - 1) // 2] + ordered[each, count // 2]) / 2
    return np.nan_to_num(typical), matrix.shape[0] - present


def with_assay_means(typical: Floats, train: Dataset) -> Floats:
    """An assay that some samples lack gets its means.

    Medians of skewed values would put those samples to one side in every feature at once, which a test
    of pathways takes for a difference if one class lacks the assay more often.
    """
    for assay in list(train.assays.values())[1:]:
        means, is_lacking = typical.copy(), np.ones(len(train.samples), dtype=bool)
        for columns, block in train.matrix.blocks(assay):
            is_lacking &= np.isnan(block).all(axis=1)
            means[columns] = np.nan_to_num(present_moments(block)[1])
        if is_lacking.any():
            typical = means
    return typical


def covariate_values(train: Dataset) -> list[tuple[str, Any]]:
    """The median of each number; the commonest value of each category or two-valued number."""
    values = []
    for name in train.design.covariates:
        column = train.samples[name].dropna()
        if column.empty:
            raise UserError(
                f"The covariate {name!r} has no value in any training sample. Leave it out at import."
            )
        values.append((name, column.median() if is_quantity(column) else min(column.mode())))
    return values


def is_quantity(column: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(column) and column.nunique() > 2


def fill(data: Dataset, features: Floats, covariates: list[tuple[str, Any]]) -> Dataset:
    filled = {
        name: data.samples[name].fillna(value) for name, value in covariates if data.samples[name].hasnans
    }
    matrix = data.matrix
    if matrix.holds_genotypes:
        matrix = replace(matrix, fill=features)
    elif np.isnan(matrix.values.sum()):
        matrix = replace(matrix, values=np.where(np.isnan(matrix.values), features, matrix.values))
    samples = data.samples.copy()
    for name, column in filled.items():
        samples[name] = column
    return replace(data, matrix=matrix, samples=samples)
