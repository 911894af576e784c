"""The losses: squared error, the logistic likelihood and Cox's partial likelihood (Breslow ties).

The solver needs two things of a loss: `evaluate` (value, residuals, curvature) and `curve`
(the product of its Hessian with a vector). A new loss is one more branch in each.
"""

import math
from typing import NamedTuple

import numpy as np

from pathsieve.base.arrays import Floats, Ints
from pathsieve.compiled import kernel
from pathsieve.stats.risk_sets import RiskSets

KINDS = ("continuous", "binary", "survival")
CONTINUOUS, BINARY, SURVIVAL = range(3)

_SMALLEST_WEIGHT = 1e-12


class Loss(NamedTuple):
    """An outcome in the form that the kernels read. Build it with `loss_of`."""

    code: int
    response: Floats  # the outcome, or the event indicator
    order: Ints  # survival: the rows from the latest time to the earliest
    deaths: Floats  # survival: along `order`, each time's events, at the last row with that time

    def deviance(self, predictor: Floats) -> float:
        """Twice the log likelihood lost against a perfect fit; for squared error, the sum of squares."""
        return 2 * len(predictor) * (self._evaluate(predictor)[0] - self.floor())

    def residuals(self, predictor: Floats) -> Floats:
        """Observed minus expected; for survival, martingale residuals. Scores are `x.T @ residuals`."""
        return self._evaluate(predictor)[1]

    def floor(self) -> float:
        """The mean loss of a perfect fit, which tied events keep above zero."""
        tied = self.deaths[self.deaths > 1]
        return float(tied @ np.log(tied)) / len(self.response)

    def _evaluate(self, predictor: Floats) -> tuple[float, Floats]:
        residuals, curvature = np.empty(len(predictor)), np.zeros((2, len(predictor)))
        value = evaluate(self, np.array(predictor, dtype=np.float64), residuals, curvature)
        return value, residuals


def loss_of(y: Floats, kind: str) -> Loss:
    """`y` is a vector (0 or 1 if `kind` is binary), or for survival an (n, 2) array of time and event."""
    code = KINDS.index(kind)
    if code != SURVIVAL:
        return Loss(code, np.array(y, dtype=np.float64), np.empty(0, np.int64), np.empty(0))
    sets, event = RiskSets.of(y[:, 0]), np.array(y[:, 1], dtype=np.float64)
    return Loss(code, event, sets.order, np.bincount(sets.last, event[sets.order], len(y)))


@kernel
def evaluate(loss: Loss, predictor: Floats, residuals: Floats, curvature: Floats) -> float:
    """Return the mean loss. Fill in the residuals, and what `curve` needs: row weights, then risk shares."""
    n = len(predictor)
    y = loss.response
    total = 0.0
    if loss.code == CONTINUOUS:
        for i in range(n):
            residuals[i] = y[i] - predictor[i]
            curvature[0, i] = 1.0
            total += 0.5 * residuals[i] * residuals[i]
    elif loss.code == BINARY:
        for i in range(n):
            odds = math.exp(-abs(predictor[i]))
            lesser = odds / (1.0 + odds)
            residuals[i] = y[i] - 1.0 + lesser if predictor[i] > 0 else y[i] - lesser
            curvature[0, i] = max(lesser * (1.0 - lesser), _SMALLEST_WEIGHT)
            total += math.log1p(odds) + (max(predictor[i], 0.0) - y[i] * predictor[i])
    else:
        # Each row's share of its own risk set stays in [0, 1], where the risks themselves overflow.
        log_risk = -math.inf
        for k in range(n):
            i = loss.order[k]
            odds = math.exp(-abs(predictor[i] - log_risk))
            curvature[1, k] = (1.0 if predictor[i] > log_risk else odds) / (1.0 + odds)
            log_risk = max(log_risk, predictor[i]) + math.log1p(odds)
            total += loss.deaths[k] * log_risk - y[i] * predictor[i]
        hazard = 0.0
        for k in range(n - 1, -1, -1):
            i = loss.order[k]
            hazard += loss.deaths[k]
            expected = curvature[1, k] * hazard
            hazard -= expected
            residuals[i] = y[i] - expected
            curvature[0, i] = max(expected, _SMALLEST_WEIGHT)
    return total / n


@kernel
def curve(loss: Loss, curvature: Floats, vectors: Floats, products: Floats) -> None:
    """Multiply each row of `vectors` by the Hessian, with the intercept profiled out."""
    n = vectors.shape[1]
    for j in range(len(vectors)):
        if loss.code == SURVIVAL:
            risk_set_mean = 0.0
            for k in range(n):
                i = loss.order[k]
                risk_set_mean += curvature[1, k] * (vectors[j, i] - risk_set_mean)
                products[j, i] = loss.deaths[k] * risk_set_mean
            carried = 0.0
            for k in range(n - 1, -1, -1):
                i = loss.order[k]
                carried += products[j, i]
                own = curvature[1, k] * carried
                carried -= own
                products[j, i] = curvature[0, i] * vectors[j, i] - own
        else:
            weighted, weight = 0.0, 0.0
            for i in range(n):
                weighted += curvature[0, i] * vectors[j, i]
                weight += curvature[0, i]
            mean = weighted / weight
            for i in range(n):
                products[j, i] = curvature[0, i] * (vectors[j, i] - mean)
