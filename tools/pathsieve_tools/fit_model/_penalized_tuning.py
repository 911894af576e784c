"""Tune a penalised linear model on a problem's inner folds. Covariates are never penalised."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from pathsieve import modeling, solvers
from pathsieve.base.arrays import Floats
from pathsieve.declare import Context
from pathsieve.modeling import Fit, Part, Problem
from pathsieve.solvers import COVARIATE_PRIOR_SD, BlockDesign, ElasticNet, Ridge, Tuning

_INTERACTION_FACTORS = (5.0, 25.0, 500.0)
_MOST_DOUBLES = 2**21

# From some training rows and their matrix, a number for each column, such as a first estimate.
Pilot = Callable[[Part, Floats], Floats]
# Tunes a model, given factors on its penalty: one for each assay, then one for the interactions.
Tuner = Callable[[Floats], Tuning]


class _Trial(NamedTuple):
    factors: Floats
    tuning: Tuning

    @property
    def loss(self) -> float:
        return float(self.tuning.errors[self.tuning.choose()])

    @property
    def penalty(self) -> float:
        return float(self.tuning.path.penalties[self.tuning.choose()])


def tuned_ridge(problem: Problem, context: Context, weigh: Pilot | None = None) -> Fit:
    """Ridge, with each column's penalty times the weight that `weigh` gives it in each fold."""
    return _as_fit(_best_ridge(problem, context, weigh), problem, context)


def tuned_lasso(problem: Problem, context: Context, pilot: Pilot | None = None, l1_ratio: float = 1.0) -> Fit:
    """The lasso or elastic net, with each column's L1 weight divided by the size of its `pilot` estimate.

    The pilot runs again in each fold, as weights learned from all rows would fool the tuning.
    """
    estimates, whole = _once_a_part(pilot), cache(partial(_compact, problem.train))
    rows_of = {fold.train: fold.rows[0] for fold in problem.folds if fold.rows}

    def design(part: Part, factors: Floats) -> ElasticNet:
        x = whole() if part is problem.train or part in rows_of else _compact(part)
        own = _by_column(part, factors)
        sizes = np.abs(estimates(part))
        weights = np.divide(own * part.l1_weights, sizes, out=np.full(len(sizes), np.inf), where=sizes > 0)
        shares = l1_ratio * weights, (1 - l1_ratio) * np.nan_to_num(own, posinf=1)
        l1, l2 = (np.where(part.is_covariate, 0.0, share) for share in shares)
        return ElasticNet(x, l1, l2, prior_sd=COVARIATE_PRIOR_SD, rows=rows_of.get(part))

    return _as_fit(_by_assay(problem, partial(_tuning, problem, context, design)), problem, context)


def tuned_adaptive_lasso(problem: Problem, context: Context) -> Fit:
    ridge = _best_ridge(problem, context)
    penalty = ridge.penalty

    def pilot(part: Part, x: Floats) -> Floats:
        path = solvers.fit_path(
            _ridge(x, _l2(part, ridge.factors)), part.y, problem.kind, np.array([penalty])
        )
        return np.linalg.norm(np.atleast_3d(path.coefficients())[0], axis=1)

    fit = tuned_lasso(problem, context, pilot)
    return replace(fit, chosen={**fit.chosen, "ridge penalty": penalty})


def _best_ridge(problem: Problem, context: Context, weigh: Pilot | None = None) -> _Trial:
    """The interactions get a heavier penalty for as long as that lowers the inner loss."""
    train, weights, whole = problem.train, _once_a_part(weigh), cache(problem.train.read)
    rows = [fold.rows for fold in problem.folds if fold.rows]

    def design(part: Part, factors: Floats) -> Ridge:
        return _ridge(part.read(), _l2(part, factors) * weights(part))

    def tune(factors: Floats) -> Tuning:
        if weigh or not rows:
            return _tuning(problem, context, design, factors)
        l2 = _l2(train, factors)
        return solvers.cross_validate_ridge(
            whole(), l2, train.y, problem.kind, rows, COVARIATE_PRIOR_SD, context.threads
        )

    best = _by_assay(problem, tune)
    for factor in _INTERACTION_FACTORS if train.interactions else ():
        factors = np.append(best.factors[:-1], factor)
        other = _Trial(factors, tune(factors))
        if other.loss >= best.loss:
            break
        best = other
    return best


def _once_a_part(pilot: Pilot | None) -> Callable[[Part], Floats]:
    """Remember a pilot's results, as a fold may be built more than once. With no pilot, they are ones."""
    return cache(lambda part: pilot(part, part.read()) if pilot else np.ones(len(part.names)))


def _compact(part: Part) -> Floats:
    """A large matrix in single precision, whose error is far below a fit's tolerance, to halve each pass."""
    x = part.read()
    return x.astype(np.float32) if x.size > _MOST_DOUBLES else x


def _by_column(part: Part, factors: Floats) -> Floats:
    is_interaction = np.arange(len(part.names))[::-1] < part.interactions
    return factors[np.where(is_interaction, -1, 0) if part.assays is None else part.assays]


def _l2(part: Part, factors: Floats) -> Floats:
    return np.where(part.is_covariate, 0.0, _by_column(part, factors))


def _ridge(x: Floats, l2: Floats) -> Ridge:
    return Ridge(x, l2, rescale=False, prior_sd=COVARIATE_PRIOR_SD)  # the columns come scaled, or rotated


def _by_assay(problem: Problem, tune: Tuner) -> _Trial:
    """Tune each assay alone, then the useful ones together, with their penalties in the same proportions.

    Under one shared penalty, a large noisy assay would drown a small good one.
    """
    assays, places = problem.train.assays, np.arange(max(len(problem.train.assay_names), 1) + 1)
    present = [] if assays is None else np.unique(assays[assays >= 0]).tolist()
    factors = np.ones(len(places))
    if len(present) > 1:
        alone = {each: _Trial(own := np.where(places == each, 1, np.inf), tune(own)) for each in present}
        best, factors[:-1] = min(alone.values(), key=lambda trial: trial.loss), np.inf
        for each, trial in alone.items():
            if trial is best or trial.tuning.choose("1se") > 0:  # it beats the covariates by a standard error
                factors[each] = trial.penalty / best.penalty
    return _Trial(factors, tune(factors))


def _tuning(
    problem: Problem, context: Context, design: Callable[[Part, Floats], BlockDesign], factors: Floats
) -> Tuning:
    def build(fold: modeling.Fold) -> solvers.Fold:
        y = fold.train.y
        offset = solvers.prevalence_offset(y, real_y) if problem.kind.has_classes and was_resampled else 0.0
        return solvers.Fold(design(fold.train, factors), y, fold.validation.read(), fold.validation.y, offset)

    # Every real row is validated once, even one that an under-sampler left out of the fitting.
    train, real_y = problem.train, np.concatenate([fold.validation.y for fold in problem.folds])
    was_resampled = len(real_y) != len(train.y) or not train.is_real.all()
    folds = [partial(build, fold) for fold in problem.folds]
    return solvers.cross_validate(
        design(train, factors),
        train.y,
        problem.kind,
        folds,
        threads=context.threads,
        progress=context.progress,
    )


def _as_fit(trial: _Trial, problem: Problem, context: Context) -> Fit:
    tuning = trial.tuning
    best, path = tuning.choose(), tuning.path
    if doubt := tuning.doubt():
        context.warn(doubt)
    chosen: dict[str, float | str] = {"penalty": trial.penalty}
    for name, factor in zip(
        [*(problem.train.assay_names or [""]), "interaction"], trial.factors.tolist(), strict=True
    ):
        if factor != 1:
            chosen |= {f"{name} factor": factor} if np.isfinite(factor) else {name: "left out"}
    tried = {"penalty": path.penalties, "terms": np.atleast_3d(path.values).any(axis=2).sum(axis=1)}
    return Fit(
        state={"intercept": path.intercepts[best].copy(), "coefficients": path.coefficients()[best].copy()},
        validation=[predictor[:, best] for predictor in tuning.predictors],
        chosen=chosen,
        tuning=pd.DataFrame({**tried, "loss": tuning.errors, "converged": tuning.usable}),
    )
