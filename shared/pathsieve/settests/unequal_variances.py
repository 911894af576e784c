"""A continuous outcome whose noise differs with the covariates, which would pass for an interaction."""

import numpy as np
from scipy.special import chdtrc

from pathsieve.base.arrays import Floats
from pathsieve.settests.likelihoods import Gaussian
from pathsieve.settests.null_models import NullModel, fit_likelihood, orthonormal

_LEVEL = 0.05
_MOST_ROUNDS = 6
_SETTLED = 0.05  # in any sample's log variance
_PRIOR_SAMPLES = 4.0  # as if each level had this many more samples of the usual variance


def reweighted(model: NullModel, y: Floats, covariates: Floats, factor: Floats) -> NullModel:
    """`model`, or if its residuals demand it, a fit whose log variance is linear in the covariates."""
    covariates = covariates[:, np.ptp(covariates, axis=0) > 0]
    centred = (covariates - covariates.mean(axis=0)) / np.ptp(covariates, axis=0)
    if not centred.size or not _variance_differs(model.residuals, centred):
        return model
    information = centred.T @ centred + _PRIOR_SAMPLES * np.eye(centred.shape[1])
    slopes = np.zeros(centred.shape[1])
    for _ in range(_MOST_ROUNDS):
        squares = np.square(model.residuals)
        step = np.linalg.solve(information, centred.T @ (squares / squares.mean()) - _PRIOR_SAMPLES * slopes)
        longest = np.abs(centred @ step).max()
        if longest < _SETTLED:
            break
        slopes += step / max(longest, 1.0)
        model = fit_likelihood(Gaussian(np.exp(centred @ slopes / 2)), y, covariates, factor)
    return model


def _variance_differs(residuals: Floats, centred: Floats) -> bool:
    """Koenker's (1981) form of Breusch and Pagan's test, which does not assume normal noise."""
    basis, squares = orthonormal(centred, 1e-9), np.square(residuals)
    explained = np.square(basis.T @ squares).sum() / (squares.var() or 1.0)
    return bool(chdtrc(basis.shape[1], explained) < _LEVEL)
