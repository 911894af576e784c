"""Tune a penalised linear model on a problem's inner folds. Covariates are never penalised."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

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


def tuned_ridge(problem: Problem, context: Context, weigh: Pilot | None = None) -> Fit:
    """Ridge, with each column's penalty times the weight that `weigh` gives it in each fold.

    The interactions get a heavier penalty for as long as that lowers the inner loss.
    """
    weights = _once_a_part(weigh)

    def design(part: Part, factor: float) -> Ridge:
        x = part.read()
        return _ridge(part, x, factor, weights(part, x))

    def tuned(factor: float) -> tuple[Fit, float]:
        return _tuned(problem, context, partial(design, factor=factor))

    fit, loss = tuned(1.0)
    for factor in _INTERACTION_FACTORS if problem.train.interactions else ():
        other, other_loss = tuned(factor)
        if other_loss >= loss:
            break
        fit, loss = replace(other, chosen={**other.chosen, "interaction factor": factor}), other_loss
    return fit


def tuned_lasso(problem: Problem, context: Context, pilot: Pilot | None = None, l1_ratio: float = 1.0) -> Fit:
    """The lasso or elastic net, with each column's L1 weight divided by the size of its `pilot` estimate.

    The pilot runs again in each fold, as weights learned from all rows would fool the tuning.
    """
    estimates = _once_a_part(pilot)

    def design(part: Part) -> ElasticNet:
        x = part.read()
        sizes = np.abs(estimates(part, x))
        weights = np.divide(part.l1_weights, sizes, out=np.full(len(sizes), np.inf), where=sizes > 0)
        l1, l2 = (np.where(part.is_covariate, 0.0, share) for share in (l1_ratio * weights, 1 - l1_ratio))
        return ElasticNet(x, l1, l2, prior_sd=COVARIATE_PRIOR_SD)

    return _tuned(problem, context, design)[0]


def tuned_adaptive_lasso(problem: Problem, context: Context) -> Fit:
    chosen = tuned_ridge(problem, context).chosen

    def pilot(part: Part, x: Floats) -> Floats:
        design = _ridge(part, x, chosen.get("interaction factor", 1.0))
        return solvers.fit_path(design, part.y, problem.kind, np.array([chosen["penalty"]])).coefficients()[0]

    fit = tuned_lasso(problem, context, pilot)
    return replace(fit, chosen={**fit.chosen, "ridge penalty": chosen["penalty"]})


def _once_a_part(pilot: Pilot | None) -> Pilot:
    """Remember a pilot's results, as a fold may be built more than once. With no pilot, they are ones."""
    known: dict[Part, Floats] = {}

    def remembered(part: Part, x: Floats) -> Floats:
        if part not in known:
            known[part] = pilot(part, x) if pilot else np.ones(x.shape[1])
        return known[part]

    return remembered


def _ridge(part: Part, x: Floats, interaction_factor: float, weights: Floats | float = 1.0) -> Ridge:
    l2 = np.where(part.is_covariate, 0.0, weights)
    l2[len(l2) - part.interactions :] *= interaction_factor
    return Ridge(x, l2, rescale=False, prior_sd=COVARIATE_PRIOR_SD)  # the columns come scaled, or rotated


def _tuned(problem: Problem, context: Context, design: Callable[[Part], BlockDesign]) -> tuple[Fit, float]:
    """The fit at the best penalty, and its inner loss."""

    def build(fold: modeling.Fold) -> solvers.Fold:
        y, offset = fold.train.y, 0.0
        if problem.kind.has_classes and was_resampled:
            offset = solvers.prevalence_offset(y, real_y)
        return solvers.Fold(design(fold.train), y, fold.validation.read(), fold.validation.y, offset)

    # Every real row is validated once, even one that an under-sampler left out of the fitting.
    real_y = np.concatenate([fold.validation.y for fold in problem.folds])
    was_resampled = len(real_y) != len(problem.train.y) or not problem.train.is_real.all()
    folds = [partial(build, fold) for fold in problem.folds]
    tuning = solvers.cross_validate(
        design(problem.train),
        problem.train.y,
        problem.kind,
        folds,
        threads=context.threads,
        progress=context.progress,
    )
    best, path = tuning.choose(), tuning.path
    if doubt := tuning.doubt():
        context.warn(doubt)
    tried = {"penalty": path.penalties, "terms": np.count_nonzero(path.values, axis=1)}
    fit = Fit(
        state={"intercept": float(path.intercepts[best]), "coefficients": path.coefficients()[best].copy()},
        validation=[predictor[:, best] for predictor in tuning.predictors],
        chosen={"penalty": float(path.penalties[best])},
        tuning=pd.DataFrame({**tried, "loss": tuning.errors, "converged": tuning.usable}),
    )
    return fit, float(tuning.errors[best])
