"""Cox's likelihood with Efron's ties, and the test that each hazard ratio stays the same over time."""

from typing import NamedTuple

import numpy as np
from scipy import special

from pathsieve.base.arrays import Floats, Ints
from pathsieve.stats.risk_sets import RiskSets


class Likelihood(NamedTuple):
    log: float
    score: Floats
    information: Floats


class Efron:
    def __init__(self, time: Floats, event: Floats, x: Floats, strata: Ints) -> None:
        self._time, self._event = time, event
        members = (np.flatnonzero(strata == stratum) for stratum in np.unique(strata))
        self._strata = [_Stratum(rows, time, event, x) for rows in members]

    def at(self, coefficients: Floats, weights: Floats | None = None) -> Likelihood:
        """`weights`, which must depend on the time alone, multiply each event's part."""
        weights = np.ones(len(self._time)) if weights is None else weights
        parts = [stratum.at(coefficients, weights) for stratum in self._strata]
        return Likelihood(*map(sum, zip(*parts, strict=True)))  # type: ignore[arg-type]

    def proportional_p(self, coefficients: Floats) -> Floats:
        """For each column, the score test of adding it times the share who have had the event by then.

        This is Grambsch and Therneau's test, as in R's `cox.zph`. NaN where the times cannot show a trend.
        """
        _, place = np.unique(self._time, return_inverse=True)
        at_risk = np.cumsum(np.bincount(place)[::-1])[::-1]
        clock = 1 - np.append(1, np.cumprod(1 - np.bincount(place, self._event) / at_risk))[place]
        clock -= clock[self._event == 1].mean()
        plain, mixed, timed = (self.at(coefficients, clock**power) for power in range(3))
        explained = mixed.information @ np.linalg.pinv(plain.information, hermitian=True) @ mixed.information
        variance = np.diag(timed.information - explained)
        is_testable = variance > 1e-10 * np.diag(plain.information)
        return special.chdtrc(1, mixed.score**2 / np.where(is_testable, variance, np.nan))


class _Stratum:
    def __init__(self, rows: Ints, time: Floats, event: Floats, x: Floats) -> None:
        self._sets = RiskSets.of(time[rows])
        self._rows = rows[self._sets.order]
        self._event, self._x = event[self._rows], x[self._rows]
        self._starts, self._tie = np.unique(self._sets.first, return_inverse=True)
        earlier = np.cumsum(self._event) - self._event
        # Each of several tied events sees a risk set from which this share of them has gone.
        tied = np.maximum(self._over_ties(self._event), 1)
        self._gone = self._event * (earlier - earlier[self._sets.first]) / tied

    def at(self, coefficients: Floats, weights: Floats) -> Likelihood:
        x, event, weights = self._x, self._event, self._event * weights[self._rows]
        log_risk = x @ coefficients
        log_risk -= log_risk.max()
        risk = np.exp(log_risk)
        moments = np.vstack([risk, risk * x.T])
        sums = self._sets.totals(moments) - self._gone * self._over_ties(event * moments)
        total, means = sums[0], (sums[1:] / sums[0]).T
        hazard = weights / total
        exposure = risk * (self._sets.accrued(hazard) - event * self._over_ties(self._gone * hazard))
        information = (x.T * exposure) @ x - (means.T * weights) @ means
        return Likelihood(weights @ (log_risk - np.log(total)), weights @ (x - means), information)

    def _over_ties(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self._starts, axis=-1)[..., self._tie]
