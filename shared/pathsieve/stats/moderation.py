"""Shrink many features' variances toward what they have in common (Smyth 2004)."""

import numpy as np
from scipy.special import digamma, polygamma

from pathsieve.base.arrays import Floats

_FEWEST_FEATURES = 3


def moderated_variances(variances: Floats, freedom: float) -> tuple[Floats, float]:
    """Posterior variances and their degrees of freedom, from estimates that have `freedom` each.

    The scaled inverse chi-square prior is fitted to the mean and variance of the log variances.
    """
    if len(variances) < _FEWEST_FEATURES:
        return variances, freedom
    logs = np.log(np.maximum(variances, 1e-5 * np.median(variances)))
    excess = logs.var(ddof=1) - polygamma(1, freedom / 2)
    pooled_freedom = freedom * len(variances)
    if excess <= 0:
        return np.full(len(variances), variances.mean()), pooled_freedom
    prior_freedom = 2 * _inverse_trigamma(excess)
    prior = np.exp(logs.mean() - _log_bias(freedom) + _log_bias(prior_freedom))
    total = freedom + prior_freedom
    return (freedom * variances + prior_freedom * prior) / total, min(total, pooled_freedom)


def _log_bias(freedom: float) -> float:
    """The mean logarithm of a chi-square over its degrees of freedom."""
    return digamma(freedom / 2) - np.log(freedom / 2)


def _inverse_trigamma(value: float) -> float:
    """By Newton's steps on the reciprocal, which is convex and nearly straight."""
    x = 0.5 + 1 / value
    for _ in range(50):
        here = polygamma(1, x)
        step = here * (1 - here / value) / polygamma(2, x)
        x += step
        if abs(step) < 1e-9 * x:
            break
    return float(x)
