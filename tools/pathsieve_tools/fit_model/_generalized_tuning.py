"""Fit generalized ridge to a problem's rows, with the covariates unpenalised."""

from dataclasses import replace

import numpy as np

from pathsieve.base import memory
from pathsieve.base.arrays import Floats
from pathsieve.declare import Context
from pathsieve.errors import UserError
from pathsieve.modeling import Fit, Part, Problem
from pathsieve.solvers import loss_of
from pathsieve_tools.fit_model._generalized_ridge import GeneralizedRidge, fit_generalized_ridge
from pathsieve_tools.fit_model._penalized_tuning import tuned_lasso, tuned_ridge


def tuned_generalized_ridge(problem: Problem, context: Context, tuning: str) -> Fit:
    train, is_continuous = problem.train, problem.kind.has_free_scale
    if tuning == "gcv" and not is_continuous:
        raise UserError(f"--ridge-tuning gcv is for continuous outcomes, and this one is {problem.kind}.")
    # GCV takes the terms as given, which holds only if no fold would have chosen others.
    is_stable = all(list(fold.train.names) == list(train.names) for fold in problem.folds)
    is_safe = is_continuous and is_stable and train.assays is None
    if tuning == "folds" or (tuning == "auto" and not is_safe):
        return tuned_ridge(problem, context, lambda part, x: _by_gcv(part, x, problem.kind).weights)

    x = train.read()
    ridge = _by_gcv(train, x, problem.kind)
    intercept = float(train.y.mean() - x.mean(axis=0) @ ridge.coefficients)
    chosen = {"penalty": ridge.penalty, "delta": ridge.threshold} if np.isfinite(ridge.penalty) else {}
    # Validation scores serve only to calibrate a binary outcome.
    return Fit({"intercept": intercept, "coefficients": ridge.coefficients}, validation=[], chosen=chosen)


def tuned_gridge_adaptive_lasso(problem: Problem, context: Context) -> Fit:
    return tuned_lasso(problem, context, lambda part, x: _by_gcv(part, x, problem.kind).coefficients)


def _by_gcv(part: Part, x: Floats, kind: str) -> GeneralizedRidge:
    """Least squares on the outcome's residuals: centred values, or for survival martingale residuals."""
    memory.require(
        24 * x.size + 32 * min(x.shape) ** 2,
        f"generalized ridge on {x.shape[1]:,} terms of {len(x):,} samples",
        "Keep fewer features first, with `prefilter --top`.",
    )
    y = loss_of(part.y, kind).residuals(np.zeros(len(x)))
    fixed = np.column_stack([np.ones(len(x)), x[:, part.is_covariate]])
    rest = np.column_stack([y, x[:, ~part.is_covariate]])
    slopes = np.linalg.pinv(fixed) @ rest
    rest -= fixed @ slopes
    ridge = fit_generalized_ridge(rest[:, 1:], rest[:, 0], removed=int(np.linalg.matrix_rank(fixed)))

    coefficients, weights = np.zeros((2, x.shape[1]))
    coefficients[~part.is_covariate], weights[~part.is_covariate] = ridge.coefficients, ridge.weights
    coefficients[part.is_covariate] = slopes[1:, 0] - slopes[1:, 1:] @ ridge.coefficients
    return replace(ridge, coefficients=coefficients, weights=weights)
