"""Each outcome's likelihood as a least-squares problem about a linear predictor."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pathsieve.base.arrays import Floats

# Rows beyond this carry no weight to speak of, and exp() stays finite.
_LARGEST_PREDICTOR = 60.0


@dataclass(frozen=True)
class Linearized:
    """Columns Z have the scores root(Z)' residuals and the information root(Z)' root(Z)."""

    root: Callable[[Floats], Floats]
    residuals: Floats
    deviance: float


def gaussian(y: Floats, predictor: Floats) -> Linearized:
    """Least squares, at unit variance."""
    residuals = y - predictor
    return Linearized(lambda columns: columns, residuals, float(residuals @ residuals))


def binomial(y: Floats, predictor: Floats) -> Linearized:
    """Logistic regression of a 0/1 outcome."""
    sign = 2.0 * y - 1.0
    margin = sign * np.clip(predictor, -_LARGEST_PREDICTOR, _LARGEST_PREDICTOR)
    deviation = 0.5 / np.cosh(margin / 2)[:, None]
    deviance = 2 * np.logaddexp(0, -margin).sum()
    return Linearized(lambda columns: deviation * columns, sign * np.exp(-margin / 2), float(deviance))


def cox(y: Floats, predictor: Floats) -> Linearized:
    """Cox's partial likelihood for rows of (time, event), with Breslow's ties.

    The information is a sum of covariances over nested risk sets. Contrasting each row with the weighted
    mean of the rows that outlast it makes all of them diagonal at once, so no n x n matrix is needed.
    """
    order = np.argsort(-y[:, 0], kind="stable")
    times, events = -y[order, 0], y[order, 1]
    centred = predictor[order] - np.median(predictor)
    risk = np.exp(np.clip(centred, -_LARGEST_PREDICTOR, _LARGEST_PREDICTOR))
    running = np.cumsum(risk)
    at_risk = running[np.searchsorted(times, times, side="right") - 1]
    hazard = np.cumsum((events / at_risk)[::-1])[::-1][np.searchsorted(times, times)]
    deviation = np.sqrt(hazard[1:] * risk[1:] * running[:-1] / running[1:])[:, None]

    def contrast(ordered: Floats) -> Floats:
        outlasting = np.cumsum(risk[:-1, None] * ordered[:-1], axis=0) / running[:-1, None]
        return deviation * (ordered[1:] - outlasting)

    martingale = events - hazard * risk
    residuals = contrast((martingale / risk)[:, None])[:, 0] / np.where(hazard[1:] > 0, hazard[1:], 1.0)
    deviance = -2 * events @ np.log(risk / at_risk)
    return Linearized(lambda columns: contrast(columns[order]), residuals, float(deviance))


LIKELIHOODS = {"continuous": gaussian, "binary": binomial, "survival": cox}
