"""Many classes from a learner that knows two: each class against the rest, at the same settings."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import wraps
from typing import Any

import numpy as np

from pathsieve.base.arrays import Floats
from pathsieve.modeling import Fit, Problem
from pathsieve.outcomes import Outcome
from pathsieve_tools.fit_model.learners.stored import damaged

Predict = Callable[[Floats, Mapping[str, Any]], Floats]


def has_many_classes(kind: Outcome) -> bool:
    return kind.has_classes and not kind.has_positive_class


def scores_by_class(kind: Outcome, y: Floats, score: Callable[[Floats], Floats]) -> Floats:
    """`score(y)`, or with many classes each one's scores along a new last axis."""
    return np.stack([score(own) for own in _indicators(y)], axis=-1) if has_many_classes(kind) else score(y)


def fit_by_class(problem: Problem, fit: Callable[[Floats], Fit]) -> Fit:
    """The fit to the training outcomes, or with many classes each one's fit, joined."""
    if not has_many_classes(problem.kind):
        return fit(problem.train.y)
    fits = [fit(own) for own in _indicators(problem.train.y)]
    first = fits[0]
    state: dict[str, Any] = {"classes": {str(code): each.state for code, each in enumerate(fits)}}
    if first.is_linear:
        state = {name: np.stack([each.state[name] for each in fits], axis=-1) for name in first.state}
    by_term = {name: np.mean([each.by_term[name] for each in fits], axis=0) for name in first.by_term}
    return replace(first, state=state, by_term=by_term)


def predicts_by_class(predict: Predict) -> Predict:
    """Let a function that applies one model's state apply a joined one too."""

    @wraps(predict)
    def joined(x: Floats, state: Mapping[str, Any]) -> Floats:
        if "classes" not in state:
            return predict(x, state)
        try:
            states = [dict(state["classes"][str(code)]) for code in range(max(len(state["classes"]), 3))]
        except (KeyError, TypeError, ValueError, IndexError):
            raise damaged() from None
        return np.column_stack([predict(x, own) for own in states])

    return joined


def _indicators(y: Floats) -> list[Floats]:
    return [1.0 * (y == code) for code in np.unique(y)]
