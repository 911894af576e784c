"""Tune a penalised linear model on a problem's inner folds. Covariates are never penalised."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from pathsieve import modeling, solvers
from pathsieve.base.arrays import Floats
from pathsieve.declare import Context
from pathsieve.modeling import Fit, Part, Problem
from pathsieve.solvers import COVARIATE_PRIOR_SD, BlockDesign, ElasticNet, Ridge

_INTERACTION_FACTORS = (5.0, 25.0, 500.0)

# From some training rows and their matrix, a number for each column, such as a first estimate.
Pilot = Callable[[Part, Floats], Floats]
# A design for some rows, given factors on the penalty: one for each assay, then one for the interactions.
Designer = Callable[[Part, Floats], BlockDesign]


class _Trial(NamedTuple):
    fit: Fit
    loss: float
    factors: Floats


def tuned_ridge(problem: Problem, context: Context, weigh: Pilot | None = None) -> Fit:
    """Ridge, with each column's penalty times the weight that `weigh` gives it in each fold."""
    return _best_ridge(problem, context, weigh).fit


def tuned_lasso(problem: Problem, context: Context, pilot: Pilot | None = None, l1_ratio: float = 1.0) -> Fit:
    """The lasso or elastic net, with each column's L1 weight divided by the size of its `pilot` estimate.

    The pilot runs again in each fold, as weights learned from all rows would fool the tuning.
    """
    estimates = _once_a_part(pilot)

    def design(part: Part, factors: Floats) -> ElasticNet:
        x, own = part.read(), _by_column(part, factors)
        sizes = np.abs(estimates(part, x))
        weights = np.divide(own * part.l1_weights, sizes, out=np.full(len(sizes), np.inf), where=sizes > 0)
        shares = l1_ratio * weights, (1 - l1_ratio) * np.nan_to_num(own, posinf=1)
        l1, l2 = (np.where(part.is_covariate, 0.0, share) for share in shares)
        return ElasticNet(x, l1, l2, prior_sd=COVARIATE_PRIOR_SD)

    return _tuned_by_assay(problem, context, design).fit


def tuned_adaptive_lasso(problem: Problem, context: Context) -> Fit:
    ridge = _best_ridge(problem, context)
    penalty = ridge.fit.chosen["penalty"]

    def pilot(part: Part, x: Floats) -> Floats:
        path = solvers.fit_path(_ridge(part, x, ridge.factors), part.y, problem.kind, np.array([penalty]))
        return np.linalg.norm(np.atleast_3d(path.coefficients())[0], axis=1)

    fit = tuned_lasso(problem, context, pilot)
    return replace(fit, chosen={**fit.chosen, "ridge penalty": penalty})


def _best_ridge(problem: Problem, context: Context, weigh: Pilot | None = None) -> _Trial:
    """The interactions get a heavier penalty for as long as that lowers the inner loss."""
    weights = _once_a_part(weigh)

    def design(part: Part, factors: Floats) -> Ridge:
        x = part.read()
        return _ridge(part, x, factors, weights(part, x))

    best = _tuned_by_assay(problem, context, design)
    for factor in _INTERACTION_FACTORS if problem.train.interactions else ():
        other = _tuned(problem, context, design, np.append(best.factors[:-1], factor))
        if other.loss >= best.loss:
            break
        best = other
    return best


def _once_a_part(pilot: Pilot | None) -> Pilot:
    """Remember a pilot's results, as a fold may be built more than once. With no pilot, they are ones."""
    known: dict[Part, Floats] = {}

    def remembered(part: Part, x: Floats) -> Floats:
        if part not in known:
            known[part] = pilot(part, x) if pilot else np.ones(x.shape[1])
        return known[part]

    return remembered


def _by_column(part: Part, factors: Floats) -> Floats:
    is_interaction = np.arange(len(part.names))[::-1] < part.interactions
    return factors[np.where(is_interaction, -1, 0) if part.assays is None else part.assays]


def _ridge(part: Part, x: Floats, factors: Floats, weights: Floats | float = 1.0) -> Ridge:
    l2 = np.where(part.is_covariate, 0.0, weights) * np.where(part.is_covariate, 1, _by_column(part, factors))
    return Ridge(x, l2, rescale=False, prior_sd=COVARIATE_PRIOR_SD)  # the columns come scaled, or rotated


def _tuned_by_assay(problem: Problem, context: Context, design: Designer) -> _Trial:
    """Tune each assay alone, then all together with their penalties in the same proportions.

    Under one shared penalty, a large noisy assay would drown a small good one.
    """
    assays, count = problem.train.assays, max(len(problem.train.assay_names), 1)
    present = [] if assays is None else np.unique(assays[assays >= 0])
    if len(present) < 2:
        return _tuned(problem, context, design, np.ones(count + 1))
    places = np.arange(count + 1)
    alone = [_tuned(problem, context, design, np.where(places == each, 1, np.inf)) for each in present]
    best, factors = min(alone, key=lambda trial: trial.loss), np.where(places < count, np.inf, 1)
    factors[present] = [trial.fit.chosen["penalty"] / best.fit.chosen["penalty"] for trial in alone]
    return _tuned(problem, context, design, factors)


def _tuned(problem: Problem, context: Context, design: Designer, factors: Floats) -> _Trial:
    """The fit at the best penalty."""

    def build(fold: modeling.Fold) -> solvers.Fold:
        y = fold.train.y
        offset = solvers.prevalence_offset(y, real_y) if problem.kind.has_classes and was_resampled else 0.0
        return solvers.Fold(design(fold.train, factors), y, fold.validation.read(), fold.validation.y, offset)

    # Every real row is validated once, even one that an under-sampler left out of the fitting.
    real_y = np.concatenate([fold.validation.y for fold in problem.folds])
    was_resampled = len(real_y) != len(problem.train.y) or not problem.train.is_real.all()
    folds = [partial(build, fold) for fold in problem.folds]
    tuning = solvers.cross_validate(
        design(problem.train, factors),
        problem.train.y,
        problem.kind,
        folds,
        threads=context.threads,
        progress=context.progress,
    )
    best, path = tuning.choose(), tuning.path
    if doubt := tuning.doubt():
        context.warn(doubt)
    terms = np.atleast_3d(path.values).any(axis=2).sum(axis=1)
    named = zip([*(problem.train.assay_names or [""]), "interaction"], factors.tolist(), strict=True)
    fit = Fit(
        state={"intercept": path.intercepts[best].copy(), "coefficients": path.coefficients()[best].copy()},
        validation=[predictor[:, best] for predictor in tuning.predictors],
        chosen={"penalty": float(path.penalties[best])}
        | {f"{name} factor": factor for name, factor in named if factor not in (1, np.inf)},
        tuning=pd.DataFrame(
            {"penalty": path.penalties, "terms": terms, "loss": tuning.errors, "converged": tuning.usable}
        ),
    )
    return _Trial(fit, float(tuning.errors[best]), factors)
