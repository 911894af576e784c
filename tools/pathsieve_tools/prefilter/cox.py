"""The Cox model with no features, against which each feature is scored (Breslow's ties)."""

import numpy as np

from pathsieve.base.arrays import Floats
from pathsieve.stats.risk_sets import RiskSets


def martingale_residuals(y: Floats) -> Floats:
    sets, residuals = RiskSets.of(y[:, 0]), y[:, 1].copy()
    residuals[sets.order] -= sets.accrued(y[sets.order, 1] / (sets.last + 1))
    return residuals


def score_statistics(values: Floats, y: Floats) -> Floats:
    """The z of the score test for each row of `values`."""
    sets, residuals = RiskSets.of(y[:, 0]), martingale_residuals(y)
    risk_set_means = sets.totals(values[:, sets.order]) / (sets.last + 1)
    information = values**2 @ (y[:, 1] - residuals) - risk_set_means**2 @ y[sets.order, 1]
    return values @ residuals / np.sqrt(np.maximum(information, 1e-300))
