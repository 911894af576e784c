"""Tune the random lasso on a problem's inner folds, in each of which both stages are run again."""

import math
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from pathsieve import solvers
from pathsieve.base import memory
from pathsieve.base.arrays import Floats
from pathsieve.base.parallel import thread_stream
from pathsieve.declare import Context
from pathsieve.modeling import Fit, Fold, Part, Problem
from pathsieve_tools.fit_model._random_ensemble import Ensemble

_SHARES = (1, 0.5, 0.25)  # of the most terms that a fit gets by default
_MOST_TERMS, _MOST_TERMS_PER_ROW = 1000, 4
_FEWEST_INNER_BOOTSTRAPS = 50
_FEWEST_DRAWS = 5


class _Setting(NamedTuple):
    l1_ratio: float
    sizes: tuple[int, int]


def tuned_ensemble(
    problem: Problem,
    context: Context,
    l1_ratios: tuple[float, ...],
    bootstraps: int,
    sizes: tuple[int | None, int | None],
    cutoff: float | None,
) -> Fit:
    train, is_binary = problem.train, problem.kind.has_classes
    centre, unit = (0.0, 1.0) if is_binary else (train.y.mean(), train.y.std() or 1.0)
    settings = [_Setting(*pair) for pair in product(l1_ratios, _sizes_to_try(train, sizes, context.threads))]
    inner_bootstraps = min(max(bootstraps // len(problem.folds), _FEWEST_INNER_BOOTSTRAPS), bootstraps)

    def ensemble(part: Part, l1_ratio: float) -> Ensemble:
        y = (part.y - centre) / unit
        return Ensemble.of(part.read(), y, is_binary, part.is_covariate, part.l1_weights, l1_ratio)

    def in_own_units(averages: Floats) -> Floats:
        return averages * unit + np.eye(1, averages.shape[1]) * centre

    grids = {ratio: ensemble(train, ratio).penalties() for ratio in l1_ratios}
    trials = list(product(settings, problem.folds))

    def fit_trial(task: tuple[tuple[_Setting, Fold], np.random.Generator]) -> Floats:
        ((ratio, drawn), fold), rng = task
        _, averages = ensemble(fold.train, ratio).fit(
            drawn, (inner_bootstraps, inner_bootstraps), grids[ratio], rng
        )
        return in_own_units(averages.coefficients)

    tasks = zip(trials, context.rng.spawn(len(trials)), strict=True)
    fits = list(context.progress(thread_stream(fit_trial, tasks, context.threads), len(trials), "trial"))
    if cutoff is None:
        # The published 1/n assumes noise of SD 1. The outcome's own SD would cut real effects.
        noise = 1.0 if is_binary else math.sqrt(_validate(problem, fits, 0.0)[1].min())
        cutoff = noise / train.is_real.sum()
    scores, losses = _validate(problem, fits, cutoff)
    best, step = map(int, np.unravel_index(losses.argmin(), losses.shape))

    ratio, drawn = settings[best]
    # However many the terms, the first stage must give each a fair number of chances.
    first = max(bootstraps, math.ceil(_FEWEST_DRAWS * (~train.is_covariate).sum() / max(drawn[0], 1)))
    _, averages = ensemble(train, ratio).fit(
        drawn, (first, bootstraps), grids[ratio], context.rng, context.threads, second_stage_end=step
    )
    intercept, *coefficients = _cut(in_own_units(averages.coefficients), train, cutoff)[step]
    tried = [
        {
            "l1_ratio": setting.l1_ratio,
            "q1": setting.sizes[0],
            "q2": setting.sizes[1],
            "penalty": penalty * unit,
        }
        for setting in settings
        for penalty in grids[setting.l1_ratio].tolist()
    ]
    return Fit(
        state={"intercept": float(intercept), "coefficients": np.array(coefficients)},
        validation=[by_penalty[step] for by_penalty in scores[best]],
        chosen=tried[best * losses.shape[1] + step],
        tuning=pd.DataFrame(tried).assign(loss=losses.ravel()),
        by_term={"selection_frequency": averages.frequencies[step, 1:]},
    )


def _sizes_to_try(train: Part, given: tuple[int | None, int | None], threads: int) -> list[tuple[int, int]]:
    terms, rows = int((~train.is_covariate).sum()), len(train.y)
    most = min(terms, _MOST_TERMS, _MOST_TERMS_PER_ROW * rows)
    tried = (math.ceil(share * most) for share in _SHARES)
    sizes = list(
        dict.fromkeys((min(given[0] or size, terms), min(given[1] or size, terms)) for size in tried)
    )
    widest = max(sizes[0])
    memory.require(
        threads * (12 * rows * terms + 8 * widest * (rows + 2 * widest)),
        f"bootstrap fits of {widest:,} out of {terms:,} terms",
        "Lower --q1, --q2 or --threads, or keep fewer features with `prefilter --top`.",
    )
    return sizes


def _cut(coefficients: Floats, part: Part, cutoff: float) -> Floats:
    """Drop the terms that only a few bootstrap samples let in."""
    return np.where(
        (np.abs(coefficients) <= cutoff) & np.append(False, ~part.is_covariate), 0.0, coefficients
    )


def _validate(problem: Problem, fits: list[Floats], cutoff: float) -> tuple[list[list[Floats]], Floats]:
    """From each setting's fit in each fold: scores by setting and fold, and losses by setting and penalty."""
    count = len(problem.folds)
    scores: list[list[Floats]] = [[] for _ in fits[::count]]
    for place, fold in enumerate(problem.folds):
        x = fold.validation.read()
        for by_fold, fit in zip(scores, fits[place::count], strict=True):
            coefficients = _cut(fit, fold.train, cutoff)
            by_fold.append(coefficients[:, :1] + coefficients[:, 1:] @ x.T)
    return scores, np.array([_losses(problem, by_fold) for by_fold in scores])


def _losses(problem: Problem, scores: list[Floats]) -> Floats:
    """The mean validation deviance at each penalty, at the real rows' class balance."""
    y = np.concatenate([fold.validation.y for fold in problem.folds])
    offsets = [
        solvers.prevalence_offset(fold.train.y, y) if problem.kind.has_classes else 0
        for fold in problem.folds
    ]
    pooled = np.hstack([by_penalty + offset for by_penalty, offset in zip(scores, offsets, strict=True)])
    loss = solvers.loss_of(y, problem.kind)
    return np.array([loss.deviance(predictor) for predictor in pooled]) / len(y)
