"""Logistic regression and linear discriminant analysis."""

import warnings
from dataclasses import replace

import numpy as np

from pathsieve.base.arrays import Floats
from pathsieve.declare import Context
from pathsieve.modeling import Fit, Part, Problem
from pathsieve.stats.gram import principal_axes
from pathsieve_tools.fit_model.learners.tuning import (
    constant_if_uninformed,
    grid,
    tune,
    varying_terms,
    warn_unless,
)

_SHRINKAGES = (1.0, 0.9, 0.6, 0.3, 0.1, 0.01, 0.0)
# Too small to move a finite estimate by more than rounding in a table, but it keeps every estimate finite.
_STABILIZER = 1e-4
_NEWTON_STEPS = 200


@constant_if_uninformed
def fit_logistic(problem: Problem, context: Context) -> Fit:
    from sklearn.exceptions import ConvergenceWarning

    def scorer(part: Part, x: Floats, new: Floats) -> Floats:
        intercept, coefficients, converged = _logistic(x, part.y, _STABILIZER)
        return (new @ coefficients + (intercept if converged else np.nan))[None]

    x, y = problem.train.read(), problem.train.y
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        intercept, coefficients, converged = _logistic(x, y, _STABILIZER)
        separated = _has_no_maximum(x, y, intercept + x @ coefficients)
        tuned = tune(problem, context, [{}], [scorer], "margin" if separated else "log-odds", context.threads)
    warn_unless(converged, context)
    if separated:
        context.warn(
            "The terms separate the classes, wholly or in part, so logistic regression has no finite "
            "estimate. Its probabilities were recalibrated, but its odds ratios are not to be trusted: "
            "use `--model ridge`."
        )
    return replace(tuned.fit({"intercept": intercept, "coefficients": coefficients}), tuning=None)


@constant_if_uninformed
def fit_discriminant(problem: Problem, context: Context, shrinkages: list[float] | None) -> Fit:
    amounts = np.array(shrinkages or _SHRINKAGES)

    def scorer(part: Part, x: Floats, new: Floats) -> Floats:
        intercepts, coefficients = _discriminants(part, x, amounts)
        return intercepts[:, None] + coefficients @ new.T

    tuned = tune(problem, context, grid(shrinkage=amounts.tolist()), [scorer], "margin", context.threads)
    train = problem.train
    [intercept], [coefficients] = _discriminants(train, train.read(), np.array([tuned.best["shrinkage"]]))
    return tuned.fit({"intercept": intercept, "coefficients": coefficients})


def _logistic(x: Floats, y: Floats, penalty: float) -> tuple[float, Floats, bool]:
    from sklearn.linear_model import LogisticRegression

    if x.shape[1] > len(x):  # on its principal axes the same problem has no more columns than rows
        axes = principal_axes(x)[1]
        intercept, along, converged = _logistic(x @ axes.T, y, penalty)
        return intercept, along @ axes, converged
    if not x.any():
        return float(np.log(y.mean() / (1 - y.mean()))), np.zeros(x.shape[1]), True
    solver = LogisticRegression(C=1 / penalty, solver="newton-cholesky", tol=1e-10, max_iter=_NEWTON_STEPS)
    solver.fit(x, y)
    return solver.intercept_[0], solver.coef_[0], solver.n_iter_[0] < _NEWTON_STEPS


def _has_no_maximum(x: Floats, y: Floats, log_odds: Floats) -> bool:
    if log_odds[y == 1].min() > log_odds[y == 0].max():
        return True
    # Rows that are separated from the rest gain about 2 in log-odds for each tenfold drop in the penalty.
    intercept, coefficients, _ = _logistic(x, y, _STABILIZER / 10)
    return bool(np.abs(intercept + x @ coefficients - log_odds).max() > 0.5)


def _discriminants(part: Part, x: Floats, shrinkages: Floats) -> tuple[Floats, Floats]:
    """For each shrinkage, the intercept and coefficients of the log-odds at equal priors."""
    means = np.array([x[part.y == label].mean(axis=0) for label in (0, 1)])
    variances, axes = principal_axes((x - means[part.y.astype(int)]) / np.sqrt(len(x)))
    target = shrinkages[:, None] * (variances.sum() or 1) / varying_terms(part, x)
    difference = means[1] - means[0]
    along = axes @ difference
    coefficients = (along / ((1 - shrinkages[:, None]) * variances + target)) @ axes
    # Directions in which no class varies count only with shrinkage; without, this is the pseudo-inverse.
    coefficients += (difference - along @ axes) / np.where(target > 0, target, np.inf)
    return -coefficients @ means.mean(axis=0), coefficients
