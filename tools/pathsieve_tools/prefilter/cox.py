"""The Cox model with no features, against which each feature is scored (Breslow's ties)."""

import numpy as np

from pathsieve.base.arrays import Floats


def martingale_residuals(y: Floats) -> Floats:
    time, event = y.T
    _, level, counts = np.unique(time, return_inverse=True, return_counts=True)
    at_risk = np.cumsum(counts[::-1])[::-1]
    return event - np.cumsum(np.bincount(level, event) / at_risk)[level]


def score_statistics(values: Floats, y: Floats) -> Floats:
    """The z of the score test for each row of `values`."""
    time, event = y.T
    residuals = martingale_residuals(y)
    latest_first = np.argsort(-time, kind="stable")
    at_risk = np.searchsorted(-time[latest_first], -time[event == 1], side="right")
    risk_set_means = np.cumsum(values[:, latest_first], axis=1)[:, at_risk - 1] / at_risk
    information = values**2 @ (event - residuals) - (risk_set_means**2).sum(axis=1)
    return values @ residuals / np.sqrt(np.maximum(information, 1e-300))
