"""k nearest neighbours, for every k from one sorted list."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from pathsieve.base.arrays import Floats
from pathsieve.declare import Context
from pathsieve.modeling import Fit, Part, Problem
from pathsieve.stats.neighbors import closeness_blocks, closest
from pathsieve_tools.fit_model.learners.classes import scores_by_class
from pathsieve_tools.fit_model.learners.stored import checked, damaged
from pathsieve_tools.fit_model.learners.tuning import constant_if_uninformed, grid, tune

_NEIGHBORS = range(1, 51)
_TIED = 5e-11  # for each term: far above the rounding error of half a squared distance


@constant_if_uninformed
def fit(problem: Problem, context: Context, neighbors: list[int] | None) -> Fit:
    train = problem.train
    # With nearly all rows as neighbours, an inner fold says nothing about the final model.
    most = max(min(len(fold.train.y) for fold in problem.folds) // 2, 1)
    if neighbors and max(neighbors) > most:
        context.warn(f"At most {most:,} neighbours were tried: half the training rows of an inner fold.")
    # Of equally good numbers, the largest gives the smoothest model.
    counts = sorted({min(k, most, len(train.y)) for k in neighbors or _NEIGHBORS}, reverse=True)

    def scorer(part: Part, x: Floats, new: Floats) -> Floats:
        return neighbor_means(x, part.y, new, counts[0])[np.array(counts) - 1]

    tuned = tune(problem, context, grid(neighbors=counts), [scorer], "probability", context.threads)
    outcomes = scores_by_class(problem.kind, train.y, lambda y: y)
    return tuned.fit({"rows": train.read(), "outcomes": outcomes, **tuned.best}, keeps_rows=True)


def predict(x: Floats, state: Mapping[str, Any]) -> Floats:
    by_class = "c" * (np.ndim(state.get("outcomes", 0)) == 2)
    rows, outcomes, k = checked(state, x, rows="np", outcomes="n" + by_class, neighbors="")
    if not 1 <= k <= len(rows):
        raise damaged()
    rows = rows.astype(float, copy=False)
    return np.apply_along_axis(lambda y: neighbor_means(rows, y, x, int(k))[-1], 0, outcomes)


def neighbor_means(rows: Floats, y: Floats, new: Floats, most: int) -> Floats:
    """Row `k - 1` holds each new row's mean outcome over its `k` nearest.

    Equally distant rows share their places, so the order of the training rows never matters.
    """
    tolerance = _TIED * rows.shape[1]
    places = [_outcomes_by_place(block, y, most, tolerance) for _, block in closeness_blocks(new, rows)]
    return (np.vstack(places).cumsum(axis=1) / np.arange(1, most + 1)).T


def _outcomes_by_place(closeness: Floats, y: Floats, most: int, tolerance: float) -> Floats:
    nearest = closest(closeness, most)
    ordered = np.take_along_axis(closeness, nearest, 1)
    ties = (np.diff(ordered, axis=1, prepend=np.inf) < -tolerance).cumsum().reshape(ordered.shape) - 1
    means = np.bincount(ties.ravel(), y[nearest].ravel()) / np.bincount(ties.ravel())
    # The last tie may go on beyond the list.
    last = (closeness >= ordered[:, -1:] - tolerance) & (closeness <= ordered[:, -1:] + tolerance)
    query, row = np.nonzero(last)
    means[ties[:, -1]] = np.bincount(query, y[row]) / np.bincount(query)
    return means[ties]
