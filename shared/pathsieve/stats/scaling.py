"""Put the columns of a table on one scale."""

import numpy as np
from numpy.typing import DTypeLike

from pathsieve.base.arrays import Floats


def moments(values: Floats) -> tuple[Floats, Floats]:
    """Each column's mean and SD. A constant column's SD is infinite, so that dividing by it gives 0."""
    means = values.mean(axis=0)
    return means, _spreads(values - means, means)


def standardized(values: Floats, leading: int | None = None, dtype: DTypeLike = np.float64) -> Floats:
    """Columns with mean 0 and variance 1, over all rows or over that many `leading` ones."""
    means = values[:leading].mean(axis=0)
    centred = np.subtract(values, means, out=np.empty_like(values, dtype))
    centred /= _spreads(centred[:leading], means)
    return centred


def mean_filled(values: Floats) -> Floats:
    """The table itself, with each gap set to its column's mean."""
    gaps = np.isnan(values)
    if gaps.any():
        values[gaps] = 0.0
        values += gaps * (values.sum(axis=0) / np.maximum(len(values) - gaps.sum(axis=0), 1))
    return values


def _spreads(centred: Floats, means: Floats) -> Floats:
    spreads = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(centred))
    return np.where(spreads > 1e-10 * np.abs(means), spreads, np.inf)
