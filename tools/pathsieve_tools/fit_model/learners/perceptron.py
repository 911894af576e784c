"""A network with one hidden layer of tanh units, fitted by scikit-learn's L-BFGS."""

import warnings
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from pathsieve.base.arrays import Floats
from pathsieve.declare import Context
from pathsieve.modeling import Fit, Part, Problem
from pathsieve_tools.fit_model.learners.stored import checked
from pathsieve_tools.fit_model.learners.tuning import (
    Setting,
    constant_if_uninformed,
    grid,
    require_convergence,
    tune,
)

_HIDDEN_UNITS = (16,)
_WEIGHT_DECAYS = (64.0, 16.0, 4.0, 1.0)
_ITERATIONS = 3000


@constant_if_uninformed
def fit(
    problem: Problem, context: Context, hidden_units: list[int] | None, weight_decays: list[float] | None
) -> Fit:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier, MLPRegressor

    settings = grid(hidden_units=hidden_units or _HIDDEN_UNITS, weight_decay=weight_decays or _WEIGHT_DECAYS)
    has_classes, seed = problem.kind.has_classes, int(context.rng.integers(2**31))

    def train(x: Floats, y: Floats, setting: Setting) -> tuple[dict[str, Any], bool]:
        center, spread = (0, 1) if has_classes else (y.mean(), y.std())
        network = (MLPClassifier if has_classes else MLPRegressor)(
            hidden_layer_sizes=(setting["hidden_units"],),
            activation="tanh",
            solver="lbfgs",
            alpha=setting["weight_decay"],
            max_iter=_ITERATIONS,
            max_fun=100 * _ITERATIONS,  # never the first limit to be met
            random_state=seed,
        ).fit(x, (y - center) / spread)
        (inputs, outputs), (biases, intercept) = network.coefs_, network.intercepts_
        if len(intercept) == 1:
            outputs, intercept = outputs[:, 0], intercept[0]
        state = {"inputs": inputs, "biases": biases, "outputs": spread * outputs}
        return {**state, "intercept": center + spread * intercept}, network.n_iter_ < _ITERATIONS

    def scorer(setting: Setting, part: Part, x: Floats, new: Floats) -> Floats:
        state, converged = train(x, part.y, setting)
        return predict(new, state)[None] + (0 if converged else np.nan)

    scorers = [partial(scorer, setting) for setting in settings]
    # The loss has many minima, and BLAS rounding differently on more threads could lead to another.
    threads = min(context.threads, len(problem.folds) * len(scorers))
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        tuned = tune(problem, context, settings, scorers, "log-odds", threads, takes_many_classes=True)
        state, converged = train(problem.train.read(), problem.train.y, tuned.best)
    require_convergence(converged)
    return tuned.fit(state)


def predict(x: Floats, state: Mapping[str, Any]) -> Floats:
    by_class = "c" * (np.ndim(state.get("outputs", 0)) == 2)
    inputs, biases, outputs, intercept = checked(
        state, x, inputs="ph", biases="h", outputs="h" + by_class, intercept=by_class
    )
    return intercept + np.tanh(x @ inputs + biases) @ outputs
