"""Each outcome's likelihood as a least-squares problem about a linear predictor."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pathsieve.base.arrays import Floats
from pathsieve.stats.risk_sets import RiskSets

# Rows beyond this carry no weight to speak of, and exp() stays finite.
_LARGEST_PREDICTOR = 60.0


@dataclass(frozen=True)
class Linearized:
    """Columns Z have the scores root(Z)' residuals and the information root(Z)' root(Z).

    Samples lie along the last axis of the predictor, so it may be a stack of many models' predictors.
    """

    root_of_rows: Callable[[Floats], Floats]
    residuals: Floats
    deviance: Floats

    def root(self, columns: Floats) -> Floats:
        return self.root_of_rows(columns.T).T


class Likelihood:
    has_intercept = True
    has_free_scale = False  # the noise has a variance of its own, and the linearisation is exact
    needs_rescaling = False  # with a random effect, quasi-likelihood overstates the residuals' variance

    def start(self, y: Floats) -> Floats:
        """A predictor from which Newton's steps can set out."""
        return np.zeros(len(y))

    def at(self, y: Floats, predictor: Floats) -> Linearized:
        raise NotImplementedError


class Gaussian(Likelihood):
    """Least squares, with the samples' noise in proportion to `spreads`."""

    has_free_scale = True

    def __init__(self, spreads: Floats | float = 1.0) -> None:
        self._spreads = spreads

    def at(self, y: Floats, predictor: Floats) -> Linearized:
        residuals = (y - predictor) / self._spreads
        return Linearized(lambda rows: rows / self._spreads, residuals, np.vecdot(residuals, residuals))


class Binomial(Likelihood):
    """Logistic regression of a 0/1 outcome."""

    needs_rescaling = True

    def start(self, y: Floats) -> Floats:
        return np.full(len(y), np.log(y.mean() / (1 - y.mean())))

    def at(self, y: Floats, predictor: Floats) -> Linearized:
        sign = 2.0 * y - 1.0
        surprise = np.exp(np.clip(predictor, -_LARGEST_PREDICTOR, _LARGEST_PREDICTOR) * (-sign / 2))
        odds_against = surprise * surprise
        deviation = surprise / (1 + odds_against)
        return Linearized(lambda rows: deviation * rows, sign * surprise, 2 * np.log1p(odds_against).sum(-1))


class Cox(Likelihood):
    """Cox's partial likelihood for rows of (time, event), with Breslow's ties.

    The information is a sum of covariances over nested risk sets. Contrasting each row with the weighted
    mean of the rows that outlast it makes all of them diagonal at once, so no n x n matrix is needed.
    """

    has_intercept = False

    def at(self, y: Floats, predictor: Floats) -> Linearized:
        sets = RiskSets.of(y[:, 0])
        order, events = sets.order, y[sets.order, 1]
        centred = predictor.take(order, -1) - np.median(predictor, axis=-1, keepdims=True)
        risk = np.exp(np.clip(centred, -_LARGEST_PREDICTOR, _LARGEST_PREDICTOR))
        running, at_risk = np.cumsum(risk, -1), sets.totals(risk)
        hazard = sets.accrued(events / at_risk)
        deviation = np.sqrt(hazard[..., 1:] * risk[..., 1:] * running[..., :-1] / running[..., 1:])

        def contrast(ordered: Floats) -> Floats:
            outlasting = np.cumsum(risk[..., :-1] * ordered[..., :-1], -1) / running[..., :-1]
            return deviation * (ordered[..., 1:] - outlasting)

        residuals = contrast(events / risk - hazard) / np.where(hazard > 0, hazard, 1.0)[..., 1:]
        deviance = -2 * np.log(risk / at_risk) @ events
        return Linearized(lambda rows: contrast(rows.take(order, -1)), residuals, deviance)


LIKELIHOODS = {"continuous": Gaussian(), "binary": Binomial(), "survival": Cox()}
