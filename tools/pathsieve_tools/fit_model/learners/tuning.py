"""Choose a learner's settings on the inner folds."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import wraps
from itertools import product
from typing import Any, Concatenate, Literal, ParamSpec

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats
from pathsieve.base.parallel import thread_map
from pathsieve.declare import Context
from pathsieve.errors import UserError
from pathsieve.modeling import Fit, Fold, Part, Problem
from pathsieve.outcomes import Outcome
from pathsieve.outcomes.binary import log_odds
from pathsieve.outcomes.multiclass import logits
from pathsieve.stats.calibration import recalibrate, recalibrate_classes
from pathsieve_tools.fit_model.learners.classes import has_many_classes, scores_by_class

P = ParamSpec("P")
Scale = Literal["log-odds", "probability", "margin"]
Setting = dict[str, Any]
# (training rows, their matrix, new rows' matrix) -> settings x new rows, NaN where a fit did not converge.
GridScorer = Callable[[Part, Floats, Floats], Floats]

_MOST_SETTINGS = 10_000
_TIED = 1e-9


@dataclass(frozen=True)
class Tuned:
    best: Setting
    validation: Sequence[Floats]
    scale: Scale
    table: pd.DataFrame

    def fit(self, state: Mapping[str, Any], **fields: Any) -> Fit:
        return Fit(state, self.validation, self.scale, self.best, self.table, **fields)


def grid(**values: Iterable[Any]) -> list[Setting]:
    """Every combination, the last name changing fastest."""
    lists = [list(each) for each in values.values()]
    if np.prod([len(each) for each in lists], dtype=float) > _MOST_SETTINGS:
        raise UserError(f"The lists of settings make over {_MOST_SETTINGS:,} combinations. Shorten them.")
    return [dict(zip(values, combination, strict=True)) for combination in product(*lists)]


def tune(
    problem: Problem,
    context: Context,
    settings: list[Setting],
    scorers: Sequence[GridScorer],
    scale: Scale,
    threads: int,
    *,
    takes_many_classes: bool = False,
) -> Tuned:
    """The setting with the least inner loss; of equals, the first.

    The scorers take equal shares of the settings, in order. Each fold with each scorer is one thread's task.
    Unless a scorer `takes_many_classes`, and adds an axis for them, it is given each against the rest.
    """
    if has_many_classes(problem.kind) and scale == "log-odds" and not takes_many_classes:
        scale = "margin"  # separate models' log odds are no logits

    def score(task: tuple[GridScorer, Fold]) -> Floats:
        scorer, fold = task
        train = fold.train
        if not len(train.names) or _lacks_outcomes(problem, train.y):
            constant = _constant(problem, train.y, scale)
            return np.full((len(settings) // len(scorers), len(fold.validation.y), *constant.shape), constant)
        x, new = train.read(), fold.validation.read()
        if takes_many_classes:
            scores = scorer(train, x, new)
        else:
            scores = scores_by_class(problem.kind, train.y, lambda y: scorer(replace(train, y=y), x, new))
        # Calibration would stretch the rounding error of constant scores into confident probabilities.
        return scores.round(12) if problem.kind.has_classes else scores

    # Later settings take longer, so they start first.
    shares = thread_map(score, list(product(scorers, problem.folds))[::-1], threads)[::-1]
    by_fold = [np.vstack(shares[fold :: len(problem.folds)]) for fold in range(len(problem.folds))]
    y = np.concatenate([fold.validation.y for fold in problem.folds])
    resampled = not problem.train.is_real.all() or len(problem.train.y) != len(y)
    table = losses(settings, np.hstack(by_fold), y, problem.kind, scale, resampled or scale == "margin")
    best = least_loss(table, context)
    return Tuned(settings[best], [scores[best] for scores in by_fold], scale, table)


def losses(
    settings: list[Setting], scores: Floats, y: Floats, kind: Outcome, scale: Scale, calibrated: bool
) -> pd.DataFrame:
    """Each setting's mean squared error, or the deviance of the probabilities that users would get."""

    def loss(row: Floats) -> float:
        if kind.has_free_scale:
            return float(np.mean((row - y) ** 2))
        if has_many_classes(kind):
            row = logits(row, scale)
            shifts, slope = recalibrate_classes(row, y) if calibrated or scale != "log-odds" else (0, 1)
            row = shifts + slope * row
            return float(
                2 * np.mean(np.logaddexp.reduce(row, axis=1) - row[np.arange(len(y)), y.astype(int)])
            )
        row = log_odds(row, scale)
        intercept, slope = recalibrate(row, y) if calibrated else (0, 1)
        return float(2 * np.logaddexp(0, (1 - 2 * y) * (intercept + slope * row)).mean())

    converged = np.isfinite(scores).reshape(len(scores), -1).all(axis=1)
    values = [loss(row) if usable else np.nan for row, usable in zip(scores, converged, strict=True)]
    return pd.DataFrame(settings, index=range(len(settings))).assign(loss=values, converged=converged)


def least_loss(table: pd.DataFrame, context: Context) -> int:
    failed = int((~table["converged"]).sum())
    if failed == len(table):
        raise UserError(
            "The model did not converge in the inner folds at any of its settings. "
            "Try settings that constrain it more, fewer features, or `--model ridge`."
        )
    if failed:
        context.warn(
            f"{failed} of {len(table)} settings did not converge in an inner fold and were passed over."
        )
    return int(np.argmax(table["loss"] <= table["loss"].min() * (1 + _TIED)))


def require_convergence(converged: bool) -> None:
    if not converged:
        raise UserError(
            "The final fit did not converge, though the inner fits did. "
            "Try settings that constrain it more, fewer features, or `--model ridge`."
        )


def constant_if_uninformed(
    fit: Callable[Concatenate[Problem, P], Fit],
) -> Callable[Concatenate[Problem, P], Fit]:
    """With no column, or one value of the outcome, every learner gives the same model: the mean."""

    @wraps(fit)
    def guarded(problem: Problem, /, *arguments: P.args, **options: P.kwargs) -> Fit:
        train = problem.train
        if len(train.names) and np.ptp(train.y) > 0:
            return fit(problem, *arguments, **options)
        mean = _constant(problem, train.y, "log-odds")
        state = {"intercept": mean[()], "coefficients": np.zeros((len(train.names), *mean.shape))}
        scores = [np.full((len(fold.validation.y), *mean.shape), mean) for fold in problem.folds]
        return Fit(state, scores, is_linear=True)

    return guarded


def varying_terms(part: Part, x: Floats) -> float:
    """The number of terms, as their total variance, which rotating the columns does not change."""
    real = x if part.is_real.all() else x[part.is_real]
    mean = real.mean(axis=0)
    return max(float(np.einsum("ij,ij->", real, real) / len(real) - mean @ mean), 1.0)


def _lacks_outcomes(problem: Problem, y: Floats) -> bool:
    return len(np.unique(y)) <= (int(problem.train.y.max()) if has_many_classes(problem.kind) else 1)


def _constant(problem: Problem, y: Floats, scale: Scale) -> Floats:
    """The score of a model that knows only these outcomes."""
    is_many = has_many_classes(problem.kind)
    mean = np.asarray(np.mean(y[:, None] == np.unique(problem.train.y) if is_many else y, axis=0))
    if problem.kind.has_free_scale or scale == "probability":
        return mean
    share = np.clip(mean, 0.5 / len(y), 1 - 0.5 / len(y))
    return np.asarray(np.log(share if is_many else share / (1 - share)) * (scale != "margin"))
