"""Each batch's shift and stretch of each feature, by ComBat (Johnson, Li and Rabinovic 2007).

Samples are rows, and gaps take no part.
"""

import numpy as np

from pathsieve.base.arrays import Floats, Ints
from pathsieve.stats.moments import present_moments

_ROUNDS, _TOLERANCE = 200, 1e-6


def pooled_scale(values: Floats, batches: Ints) -> tuple[Floats, Floats]:
    """Each feature's mean, and its SD within the batches."""
    parts = [present_moments(values[batches == batch]) for batch in np.unique(batches)]
    total = np.maximum(sum(count for count, _, _ in parts), 1)
    mean = sum(count * mean for count, mean, _ in parts) / total
    return mean, np.sqrt(sum(count * sd**2 for count, _, sd in parts) / total)


def batch_effect(values: Floats, center: Floats, scale: Floats) -> tuple[Floats, Floats]:
    """One batch's mean of each feature, and its SD over the pooled one, shrunk towards the others'."""
    count, mean, sd = present_moments(values)
    shift, stretch = np.where(count > 0, mean, center), np.ones(len(center))
    # A feature that is constant here, as a silent gene is, has no spread to match.
    varies = (sd > 0) & (scale > 0)
    if varies.sum() < 2:
        return shift, stretch
    unit, count = scale[varies], count[varies]
    own_mean, squares = (mean - center)[varies] / unit, count * (sd[varies] / unit) ** 2
    variance = squares / (count - 1)
    prior_mean, prior_variance = own_mean.mean(), own_mean.var(ddof=1)
    shape = 2 + variance.mean() ** 2 / max(variance.var(ddof=1), 1e-12)
    rate = variance.mean() * (shape - 1)
    for _ in range(_ROUNDS):
        weight = count * prior_variance
        location = (weight * own_mean + variance * prior_mean) / (weight + variance)
        before = variance
        variance = ((squares + count * (own_mean - location) ** 2) / 2 + rate) / (count / 2 + shape - 1)
        if np.abs(variance / before - 1).max() < _TOLERANCE:
            break
    shift[varies], stretch[varies] = center[varies] + unit * location, np.sqrt(variance)
    return shift, stretch
