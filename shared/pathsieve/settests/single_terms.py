"""Many regressions at once, each of the outcome on the same covariates and one term of its own."""

import numpy as np

from pathsieve.base.arrays import Floats
from pathsieve.settests.likelihoods import Likelihood

_MOST_STEPS = 30
_SETTLED_DEVIANCE = 1e-3  # what the last step gains; it is taken, which leaves about its square
_LONGEST_MOVE = 3.0  # of any sample's predictor: Newton's steps can cycle beyond it


def fit_each(likelihood: Likelihood, y: Floats, covariates: Floats, start: Floats, terms: Floats) -> Floats:
    """Three rows: each term's coefficient, its standard error, and its likelihood ratio's signed root.

    `terms` and `covariates` are standardised columns, and `start` is the predictor of the covariates'
    own fit. A term whose fit does not settle gets NaN.
    """
    terms, covariates = np.ascontiguousarray(terms.T), np.ascontiguousarray(covariates.T)
    predictors, going = np.tile(start, (len(terms), 1)), np.arange(len(terms))
    slopes, errors, gains = results = np.zeros((3, len(terms)))
    null = state = likelihood.at(y, start[None])
    for _ in range(_MOST_STEPS):
        design = np.empty((len(covariates) + 1, len(going), state.residuals.shape[-1]))
        design[:-1], design[-1] = state.root_of_rows(covariates[:, None]), state.root_of_rows(terms[going])
        design = design.swapaxes(0, 1)
        information = np.vecdot(design[:, :, None], design[:, None])
        inverse = np.linalg.inv(information + 1e-9 * np.eye(len(covariates) + 1))
        scores = np.vecdot(design, state.residuals[:, None])
        step = np.vecdot(inverse, scores[:, None])
        gain = np.vecdot(step, scores)
        move = step[:, :-1] @ covariates + step[:, -1:] * terms[going]
        damping = np.maximum(np.abs(move).max(axis=1) / _LONGEST_MOVE, 1)
        predictors[going] += move / damping[:, None]
        slopes[going] += step[:, -1] / damping
        errors[going], gains[going] = np.sqrt(inverse[:, -1, -1]), null.deviance - state.deviance + gain
        going = going[gain > _SETTLED_DEVIANCE]
        if not len(going):
            break
        state = likelihood.at(y, predictors[going])
    results[:, going] = np.nan
    return np.array([slopes, errors, np.sign(slopes) * np.sqrt(np.maximum(gains, 0))])
