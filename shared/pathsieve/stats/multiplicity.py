"""P-values in logs, since they underflow on strong outcomes, and their false discovery rates."""

import numpy as np
from scipy import special

from pathsieve.base.arrays import Floats

_SMALLEST = 1e-300


def log_two_sided(statistics: Floats, freedom: Floats | float = np.inf) -> Floats:
    """The natural log of the two-sided p-value of Student's t, or by default of a normal score."""
    size, freedom = np.broadcast_arrays(np.abs(statistics), freedom)
    log_tail, student = special.log_ndtr(-size), np.isfinite(freedom)
    t, nu = size[student], freedom[student]
    tail = special.stdtr(nu, -t)
    far = tail < _SMALLEST
    tail = np.log(np.maximum(tail, _SMALLEST))
    t, nu = t[far], nu[far]  # out there, Mills' ratio is exact to three digits
    tail[far] = -special.betaln(nu / 2, 0.5) - np.log(t * np.sqrt(nu)) - (nu - 1) / 2 * np.log1p(t * t / nu)
    log_tail[student] = tail
    return np.minimum(log_tail + np.log(2), 0.0)


def log_q_values(log_p: Floats) -> Floats:
    """Benjamini and Hochberg's adjustment. NaN stands for a test that was not made, and is not counted."""
    made = np.count_nonzero(~np.isnan(log_p))
    descending = np.argsort(log_p)[:made][::-1]
    log_q = np.full(len(log_p), np.nan)
    log_q[descending] = np.minimum.accumulate(log_p[descending] + np.log(made / np.arange(made, 0, -1)))
    return log_q


def from_log(log_p: Floats) -> Floats:
    """P-values for a table, in which none is 0."""
    return np.maximum(np.exp(log_p), np.finfo(float).tiny)
