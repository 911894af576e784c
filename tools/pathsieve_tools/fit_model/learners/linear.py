"""Logistic regression and linear discriminant analysis."""

from dataclasses import replace

import numpy as np

from pathsieve.base.arrays import Floats
from pathsieve.declare import Context
from pathsieve.modeling import Fit, Part, Problem
from pathsieve.stats import logistic
from pathsieve.stats.gram import principal_axes
from pathsieve_tools.fit_model.learners.tuning import (
    constant_if_uninformed,
    grid,
    require_convergence,
    tune,
    varying_terms,
)

_SHRINKAGES = (1.0, 0.9, 0.6, 0.3, 0.1, 0.01, 0.0)


@constant_if_uninformed
def fit_logistic(problem: Problem, context: Context) -> Fit:
    final = logistic.fit_logistic(problem.train.read(), problem.train.y)

    def scorer(part: Part, x: Floats, new: Floats) -> Floats:
        own = logistic.fit_logistic(x, part.y, firth=final.is_firth)
        return (new @ own.coefficients + (own.intercept if own.converged else np.nan))[None]

    # With nearly a term for each row, the estimate says nothing of how sure the model should be.
    is_crowded = 2 * final.rank > len(problem.train.y)
    setting = {"estimate": "Firth"} if final.is_firth else {}
    tuned = tune(
        problem, context, [setting], [scorer], "margin" if is_crowded else "log-odds", context.threads
    )
    require_convergence(final.converged)
    return replace(tuned.fit({"intercept": final.intercept, "coefficients": final.coefficients}), tuning=None)


@constant_if_uninformed
def fit_discriminant(problem: Problem, context: Context, shrinkages: list[float] | None) -> Fit:
    amounts = np.array(shrinkages or _SHRINKAGES)

    def scorer(part: Part, x: Floats, new: Floats) -> Floats:
        intercepts, coefficients = _discriminants(part, x, amounts)
        return intercepts[:, None] + np.einsum("ij,sj...->si...", new, coefficients, optimize=True)

    settings = grid(shrinkage=amounts.tolist())
    tuned = tune(problem, context, settings, [scorer], "margin", context.threads, takes_many_classes=True)
    train = problem.train
    [intercept], [coefficients] = _discriminants(train, train.read(), np.array([tuned.best["shrinkage"]]))
    return tuned.fit({"intercept": intercept, "coefficients": coefficients})


def _discriminants(part: Part, x: Floats, shrinkages: Floats) -> tuple[Floats, Floats]:
    """For each shrinkage, the intercept and coefficients of the log odds, or logits, at equal priors."""
    y = part.y.astype(int)
    means = np.array([x[y == code].mean(axis=0) for code in range(y.max() + 1)])
    variances, axes = principal_axes((x - means[y]) / np.sqrt(len(x)))
    shrinkages, middle = shrinkages[:, None, None], means.mean(axis=0)
    target = shrinkages * (variances.sum() or 1) / varying_terms(part, x)
    along = (means - middle) @ axes.T
    coefficients = (along / ((1 - shrinkages) * variances + target)) @ axes
    # Directions in which no class varies count only with shrinkage; without, this is the pseudo-inverse.
    coefficients += (means - middle - along @ axes) / np.where(target > 0, target, np.inf)
    intercepts = -(coefficients * (means + middle) / 2).sum(axis=2)
    if len(means) == 2:
        return intercepts[:, 1] - intercepts[:, 0], coefficients[:, 1] - coefficients[:, 0]
    return intercepts, coefficients.swapaxes(1, 2)
