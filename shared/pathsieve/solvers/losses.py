"""The losses: squared error, and the logistic, multinomial and Cox (Breslow ties) likelihoods.

The solver needs two things of a loss: `evaluate` (value, residuals, curvature) and `curve`
(the product of its Hessian with a vector). A new loss is one more branch in each.
With many classes, the kernels' vectors hold all rows for the first class, then for the next.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pathsieve.base.arrays import Floats, Ints
from pathsieve.compiled import kernel
from pathsieve.stats.risk_sets import RiskSets

KINDS = ("continuous", "binary", "survival", "multiclass")
CONTINUOUS, BINARY, SURVIVAL, MULTICLASS = range(4)

_SMALLEST_WEIGHT = 1e-12


class Tangent(NamedTuple):
    """A loss about one predictor. Vectors have that predictor's shape."""

    value: float  # the mean loss
    residuals: Floats  # minus the gradient of the summed loss
    curve: Callable[[Floats], Floats]  # multiplies by the Hessian of the summed loss


class Loss(NamedTuple):
    """An outcome in the form that the kernels read. Build it with `loss_of`.

    A predictor has a number for each row, or with many classes a row of logits.
    """

    code: int
    response: Floats  # the outcome, the class's code, or the event indicator
    order: Ints  # survival: the rows from the latest time to the earliest
    deaths: Floats  # survival: along `order`, each time's events, at the last row with that time

    @property
    def outputs(self) -> int:
        """How many numbers a model gives each row."""
        return int(self.response.max()) + 1 if self.code == MULTICLASS else 1

    def deviance(self, predictor: Floats) -> float:
        """Twice the log likelihood lost against a perfect fit; for squared error, the sum of squares."""
        return 2 * len(predictor) * (self.at(predictor).value - self.floor())

    def residuals(self, predictor: Floats) -> Floats:
        """Observed minus expected; for survival, martingale residuals. Scores are `x.T @ residuals`."""
        return self.at(predictor).residuals

    def floor(self) -> float:
        """The mean loss of a perfect fit, which tied events keep above zero."""
        tied = self.deaths[self.deaths > 1]
        return float(tied @ np.log(tied)) / len(self.response)

    def at(self, predictor: Floats) -> Tangent:
        shape, size = predictor.T.shape, predictor.size
        residuals, curvature = np.empty(size), np.zeros((2, size))
        value = evaluate(self, predictor.T.astype(np.float64).flatten(), residuals, curvature)

        def curved(vector: Floats) -> Floats:
            if self.code in (CONTINUOUS, BINARY):  # `curve` would profile out the intercept
                return curvature[0].reshape(vector.shape) * vector
            product = np.empty((1, size))
            curve(self, curvature, vector.T.astype(np.float64).flatten()[None], product)
            return product.reshape(shape).T

        return Tangent(value, residuals.reshape(shape).T, curved)


def loss_of(y: Floats, kind: str) -> Loss:
    """`y` is a vector (of codes from 0, for classes), or for survival an (n, 2) array of time and event."""
    code = KINDS.index(kind)
    if code != SURVIVAL:
        return Loss(code, np.array(y, dtype=np.float64), np.empty(0, np.int64), np.empty(0))
    sets, event = RiskSets.of(y[:, 0]), np.array(y[:, 1], dtype=np.float64)
    return Loss(code, event, sets.order, np.bincount(sets.last, event[sets.order], len(y)))


@kernel
def evaluate(loss: Loss, predictor: Floats, residuals: Floats, curvature: Floats) -> float:
    """Return the mean loss. Fill in the residuals, and what `curve` needs: row weights, then shares."""
    y = loss.response
    n = len(y)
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
    elif loss.code == MULTICLASS:
        for i in range(n):
            own, largest, odds = i + n * int(y[i]), -math.inf, 0.0
            for at in range(i, len(predictor), n):
                largest = max(largest, predictor[at])
            for at in range(i, len(predictor), n):
                curvature[1, at] = math.exp(predictor[at] - largest)
                odds += curvature[1, at]
            for at in range(i, len(predictor), n):
                share = curvature[1, at] = curvature[1, at] / odds
                residuals[at] = (at == own) - share
                curvature[0, at] = max(share * (1.0 - share), _SMALLEST_WEIGHT)
            total += math.log(odds) + (largest - predictor[own])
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
    """Multiply each row of `vectors` by the Hessian, with a lone intercept profiled out."""
    n = len(loss.response)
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
        elif loss.code == MULTICLASS:
            for i in range(n):
                mean = 0.0
                for at in range(i, vectors.shape[1], n):
                    mean += curvature[1, at] * vectors[j, at]
                for at in range(i, vectors.shape[1], n):
                    products[j, at] = curvature[1, at] * (vectors[j, at] - mean)
        else:
            weighted, weight = 0.0, 0.0
            for i in range(n):
                weighted += curvature[0, i] * vectors[j, i]
                weight += curvature[0, i]
            mean = weighted / weight
            for i in range(n):
                products[j, i] = curvature[0, i] * (vectors[j, i] - mean)
