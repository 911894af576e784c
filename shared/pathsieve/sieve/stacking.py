"""Weigh members, and each member's scales, by how they predict samples that they did not see."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from pathsieve.base.arrays import Floats

_LOG_SCALE_SD = 1.2
_LOG_SLOPE_SD = 0.2
_LEAST_WEIGHT = 1e-3
_MOST_STEPS = 100

# At a predictor: minus the log likelihood, and the residuals, which are its gradient's opposite.
Misfit = Callable[[Floats], tuple[float, Floats]]


@dataclass(frozen=True, eq=False)
class Stack:
    losses: Floats  # by member and scale, as is the next
    scale_weights: Floats
    member_weights: Floats  # they sum to one
    slope: float  # an average of calibrated predictors is too timid, and one of overfitted ones too bold

    @property
    def weights(self) -> Floats:
        return self.slope * self.member_weights[:, None] * self.scale_weights


def stacked(predictors: Floats, misfit: Misfit, relative_scales: Floats, trust: Floats) -> Stack:
    """`predictors` are held-out ones less the intercept, by member, sample, scale and class.

    Small cohorts choose badly among settings, so nothing is chosen. Scales are averaged by their held-out
    likelihood times a prior about 1, and members' weights stay near their `trust` unless the data insist.
    """
    losses = np.array([[misfit(each)[0] for each in member.swapaxes(0, 1)] for member in predictors])
    scale_weights = softmax(-losses - np.square(np.log(relative_scales) / _LOG_SCALE_SD) / 2, axis=1)
    scale_weights[scale_weights < _LEAST_WEIGHT] = 0  # such a scale need not be fitted again
    members = np.einsum("ms,mnsk->mnk", scale_weights, predictors)

    def objective(point: Floats) -> tuple[float, Floats]:
        weights, log_slope = softmax(point[1:]), point[0]
        value, residuals = misfit(np.exp(log_slope) * np.tensordot(weights, members, 1))
        pulls = np.exp(log_slope) * np.tensordot(members, residuals, 2)
        of_slope = log_slope / _LOG_SLOPE_SD**2 - weights @ pulls
        of_weights = weights * (weights @ pulls - pulls + trust.sum()) - trust
        penalty = (log_slope / _LOG_SLOPE_SD) ** 2 / 2 - trust @ np.log(weights)
        return value + penalty, np.append(of_slope, of_weights)

    start = np.append(0, np.log(trust))
    bounds = [(-3, 1), *[(-15, 15)] * len(members)]
    best = minimize(objective, start, jac=True, bounds=bounds, options={"maxiter": _MOST_STEPS}).x
    return Stack(losses, scale_weights, softmax(best[1:]), float(np.exp(best[0])))
