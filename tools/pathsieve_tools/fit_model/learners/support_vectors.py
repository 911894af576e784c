"""Support vector machines: libsvm on kernel matrices that a whole grid shares."""

import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from pathsieve.base import memory
from pathsieve.base.arrays import Floats, Ints
from pathsieve.declare import Context
from pathsieve.errors import UserError
from pathsieve.modeling import Fit, Part, Problem
from pathsieve.stats.neighbors import closeness_blocks, squared_distances
from pathsieve_tools.fit_model.learners.classes import fit_by_class, predicts_by_class
from pathsieve_tools.fit_model.learners.stored import checked, damaged
from pathsieve_tools.fit_model.learners.tuning import (
    Setting,
    Tuned,
    constant_if_uninformed,
    grid,
    require_convergence,
    tune,
    varying_terms,
)

_COSTS = (0.1, 1.0, 10.0, 100.0)
_LINEAR_COSTS = (0.01, *_COSTS)
_GAMMAS = (1 / 16, 1 / 4, 1.0, 4.0)
_EPSILONS = (0.5, 0.1)
_ITERATIONS_PER_ROW = 1000
# A fit grows at least with the square of its rows, so settings are compared on no more than these.
_MOST_ROWS_COMPARED = 2000
# Margins this close differ only by where libsvm stopped, which calibration must not take for signal.
_SOLVER_NOISE = 2e-3


@dataclass(frozen=True)
class _Machine:
    weights: Floats  # by training row
    intercept: float
    converged: bool
    is_bounded: bool  # some weight has reached the cost, so a larger cost gives another solution


@constant_if_uninformed
def fit(
    problem: Problem,
    context: Context,
    kernel: str,
    costs: list[float] | None,
    gammas: list[float] | None,
    epsilons: list[float] | None,
) -> Fit:
    from sklearn.exceptions import ConvergenceWarning

    if gammas and kernel == "linear":
        raise UserError("--gamma is for the radial kernel. Leave it out, or drop --kernel linear.")
    if epsilons and problem.kind.has_classes:
        raise UserError("--epsilon is for continuous outcomes, and this one has classes. Leave it out.")
    train = problem.train
    memory.require(
        16 * len(train.y) ** 2 * min(context.threads, len(problem.folds)),
        f"an SVM on {len(train.y):,} rows",
        "Use fewer --threads, or `--model ridge`.",
    )

    def settings_for(part: Part, x: Floats) -> list[Setting]:
        # Default values follow each fold's own number of terms. Costs rise, and change fastest.
        terms = varying_terms(part, x)
        values: dict[str, Any] = {}
        if kernel == "radial":
            values["gamma"] = sorted(gammas or [gamma / terms for gamma in _GAMMAS])
        if problem.kind.has_free_scale:
            values["epsilon"] = epsilons or _EPSILONS
        usual = _COSTS if kernel == "radial" else [cost / terms for cost in _LINEAR_COSTS]
        return grid(**values, cost=sorted(costs or usual))

    def scorer(part: Part, x: Floats, new: Floats, only: int | None = None) -> Floats:
        settings, y = settings_for(part, x), part.y
        if only is not None:
            settings = [settings[only]]
        elif is_sampled:
            rows = _spread_over(y, _MOST_ROWS_COMPARED)
            x, y = x[rows], y[rows]
        machines = _machines(x, y, settings)
        scores = np.array(
            [
                cross @ machine.weights + (machine.intercept if machine.converged else np.nan)
                for machine, cross in zip(machines, _kernels(new, x, settings), strict=True)
            ]
        )
        if problem.kind.has_classes and len(new) > 1:
            flat = np.ptp(scores, axis=1) < _SOLVER_NOISE
            scores[flat] = scores[flat].mean(axis=1, keepdims=True).round(2)
        return scores

    x = train.read()
    settings = settings_for(train, x)
    is_sampled = len(settings) > 1 and max(len(fold.train.y) for fold in problem.folds) > _MOST_ROWS_COMPARED
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        tuned = tune(problem, context, settings, [scorer], "margin", context.threads)
        if is_sampled:  # calibration needs the margins of machines that saw all their rows
            context.say(f"compared the settings on {_MOST_ROWS_COMPARED:,} rows of each inner fold")
            whole = partial(scorer, only=settings.index(tuned.best))
            tuned = replace(
                tune(problem, context, [tuned.best], [whole], "margin", context.threads), table=tuned.table
            )
        return fit_by_class(problem, partial(_final, tuned, x))


def _final(tuned: Tuned, x: Floats, y: Floats) -> Fit:
    [machine] = _machines(x, y, [tuned.best])
    require_convergence(machine.converged)
    if "gamma" not in tuned.best:
        return tuned.fit(
            {"intercept": machine.intercept, "coefficients": machine.weights @ x}, is_linear=True
        )
    support = machine.weights != 0
    state = {"rows": x[support], "weights": machine.weights[support], "intercept": machine.intercept}
    return tuned.fit({**state, "gamma": tuned.best["gamma"]}, keeps_rows=True)


@predicts_by_class
def predict(x: Floats, state: Mapping[str, Any]) -> Floats:
    rows, weights, intercept, gamma = checked(state, x, rows="np", weights="n", intercept="", gamma="")
    if gamma < 0:
        raise damaged()
    norms, blocks = np.einsum("ij,ij->i", x, x)[:, None], closeness_blocks(x, rows)
    scores = [np.exp(gamma * np.minimum(2 * near - norms[block], 0)) @ weights for block, near in blocks]
    return intercept + np.concatenate(scores)


def _spread_over(y: Floats, most: int) -> Ints:
    """Up to `most` rows, evenly spaced in the order of the outcome, so that each class keeps its share."""
    return np.argsort(y, kind="stable")[np.linspace(0, len(y) - 1, min(most, len(y))).round().astype(int)]


def _kernels(new: Floats, rows: Floats, settings: list[Setting]) -> Iterator[Floats]:
    """Each setting's kernel, in one array that is rewritten only when gamma changes."""
    if "gamma" not in settings[0]:
        yield from [new @ rows.T] * len(settings)
        return
    distances = squared_distances(new, rows)
    kernel, gamma = np.empty_like(distances), None
    for setting in settings:
        if setting["gamma"] != gamma:
            gamma = setting["gamma"]
            np.exp(np.multiply(distances, -gamma, out=kernel), out=kernel)
        yield kernel


def _machines(x: Floats, y: Floats, settings: list[Setting]) -> list[_Machine]:
    machines: list[_Machine] = []
    for i, (setting, kernel) in enumerate(zip(settings, _kernels(x, x, settings), strict=True)):
        only_cost_rose = i > 0 and {**settings[i - 1], "cost": setting["cost"]} == setting
        settled = (
            only_cost_rose and setting["cost"] >= settings[i - 1]["cost"] and not machines[-1].is_bounded
        )
        machines.append(
            machines[-1] if settled else _solve(kernel, y, setting["cost"], setting.get("epsilon"))
        )
    return machines


def _solve(kernel: Floats, y: Floats, cost: float, epsilon: float | None) -> _Machine:
    from sklearn import config_context
    from sklearn.svm import SVC, SVR

    shared = {"kernel": "precomputed", "C": cost, "max_iter": _ITERATIONS_PER_ROW * len(y)}
    solver = SVC(**shared) if epsilon is None else SVR(epsilon=epsilon, **shared)
    center, spread = (0, 1) if epsilon is None else (y.mean(), y.std())
    with config_context(assume_finite=True):
        solver.fit(kernel, (y - center) / spread)
    weights = np.zeros(len(y))
    weights[solver.support_] = solver.dual_coef_[0]
    is_bounded = bool(np.abs(weights).max() >= cost)
    return _Machine(
        spread * weights, center + spread * solver.intercept_[0], not solver.fit_status_, is_bounded
    )
