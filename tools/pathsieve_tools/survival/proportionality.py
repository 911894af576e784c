"""Whether each term's hazard ratio stays the same over time (Grambsch and Therneau 1994)."""

import numpy as np
from scipy import special

from pathsieve.base.arrays import Floats, Ints
from pathsieve.stats.risk_sets import RiskSets


def proportional_p(time: Floats, event: Floats, x: Floats, coefficients: Floats, strata: Ints) -> Floats:
    """For each column, the score test of adding it times the share who have had the event by then.

    This is the test of R's `cox.zph`. NaN where the event times cannot show a trend.
    """
    clock = _share_before(time, event)
    clock -= clock[event == 1].mean()
    score, information = np.zeros(x.shape[1]), np.zeros((3, x.shape[1], x.shape[1]))
    for stratum in np.unique(strata):
        rows = strata == stratum
        own = _derivatives(time[rows], event[rows], x[rows], x[rows] @ coefficients, clock[rows])
        score, information = score + own[0], information + own[1]
    plain, mixed, timed = information
    variance = np.diag(timed - mixed @ np.linalg.pinv(plain, hermitian=True) @ mixed)
    return special.chdtrc(1, score**2 / np.where(variance > 1e-10 * np.diag(plain), variance, np.nan))


def _share_before(time: Floats, event: Floats) -> Floats:
    """One less Kaplan and Meier's estimate, just before each sample's time."""
    _, place = np.unique(time, return_inverse=True)
    at_risk = np.cumsum(np.bincount(place)[::-1])[::-1]
    return 1 - np.append(1, np.cumprod(1 - np.bincount(place, event) / at_risk))[place]


def _derivatives(
    time: Floats, event: Floats, x: Floats, log_hazard: Floats, clock: Floats
) -> tuple[Floats, Floats]:
    """With Efron's ties: the score weighted by the clock, and the information by its powers 0, 1 and 2."""
    sets = RiskSets.of(time)
    event, x, clock = event[sets.order], x[sets.order], clock[sets.order]
    risk = np.exp(log_hazard[sets.order] - log_hazard.max())

    def over_ties(values: Floats) -> Floats:
        _, tie = np.unique(sets.first, return_inverse=True)
        return np.add.reduceat(values, np.unique(sets.first), axis=-1)[..., tie]

    # Each of several tied events sees a risk set from which this share of them has gone.
    earlier = np.cumsum(event) - event
    gone = (earlier - earlier[sets.first]) / np.maximum(over_ties(event), 1)
    weighted = np.vstack([risk, risk * x.T])
    sums = sets.totals(weighted) - event * gone * over_ties(event * weighted)
    total, means = sums[0], (sums[1:] / sums[0]).T

    information = []
    for power in range(3):
        weights = event * clock**power
        exposure = risk * (sets.accrued(weights / total) - event * over_ties(gone * weights / total))
        information.append((x.T * exposure) @ x - (means.T * weights) @ means)
    return (event * clock) @ (x - means), np.array(information)
