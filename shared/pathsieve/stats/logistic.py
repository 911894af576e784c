"""Logistic regression without a penalty: by maximum likelihood, or by Firth's (1993) if there is none."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import cho_solve, solve_triangular

from pathsieve.base.arrays import Floats
from pathsieve.stats.calibration import expit, matching_intercept
from pathsieve.stats.gram import principal_axes

# Newton's method finds a finite maximum well within these steps. Without one, its steps never shrink.
_LIKELIHOOD_STEPS, _FIRTH_STEPS = 25, 1000
_REMEMBERED_STEPS = 8
_SETTLED = 1e-6  # the largest change in any row's log odds


class Logistic(NamedTuple):
    intercept: float
    coefficients: Floats  # the shortest, if columns are dependent
    rank: int
    is_firth: bool
    converged: bool


def fit_logistic(x: Floats, y: Floats, *, firth: bool = False) -> Logistic:
    """Firth's estimate is used if asked for, or if the columns separate the classes, wholly or in part.

    It draws probabilities towards one half, so its intercept is fitted again (Puhr and others 2017).
    """
    means = x.mean(axis=0)
    squares, axes = principal_axes(x - means)
    axes /= np.sqrt(squares / len(x))[:, None]
    design = np.column_stack([np.ones(len(x)), (x - means) @ axes.T])
    along, converged = _maximize(design, y, firth)
    if not converged and not firth:
        firth, (along, converged) = True, _maximize(design, y, firth=True)
    coefficients = along[1:] @ axes
    intercept = matching_intercept(x @ coefficients, float(y.mean()))
    return Logistic(intercept, coefficients, len(axes), firth, converged)


def _maximize(design: Floats, y: Floats, firth: bool) -> tuple[Floats, bool]:
    def factor(weights: Floats) -> Floats:
        rooted = design * np.sqrt(weights)[:, None]
        return np.linalg.cholesky(rooted.T @ rooted + 1e-12 * np.eye(design.shape[1]))

    def at(along: Floats) -> tuple[float, Floats, Floats]:
        """The objective, each row's chance of the other class, and the information's Cholesky factor."""
        margins = signs * (design @ along)
        doubts = expit(-margins)
        root = factor(doubts * expit(margins))
        return firth * np.log(root.diagonal()).sum() - np.logaddexp(0, -margins).sum(), doubts, root

    signs, along = 2 * y - 1, np.zeros(design.shape[1])
    objective, doubts, root = at(along)
    recent: deque[tuple[Floats, Floats]] = deque(maxlen=_REMEMBERED_STEPS)
    for _ in range(_FIRTH_STEPS if firth else _LIKELIHOOD_STEPS):
        residuals = signs * doubts
        if firth:  # each row gains half its leverage as a case, and half as a control
            weights = doubts * (1 - doubts)
            leverages = weights * np.square(solve_triangular(root, design.T, lower=True)).sum(axis=0)
            residuals = residuals + leverages * signs * (doubts - 0.5)
            root = factor(weights * (1 + leverages))
        elif doubts.max() < 0.5:
            break
        step = cho_solve((root, True), design.T @ residuals)
        if np.abs(design @ step).max() < _SETTLED:
            return along + step, True
        recent.append((along + step, step))
        leap = _extrapolated(recent) - along if firth and len(recent) > 1 else step
        while (moved := at(along + leap))[0] < objective - 1e-9:
            leap, step = step, step / 2
        along, (objective, doubts, root) = along + leap, moved
    return along, False


def _extrapolated(recent: Sequence[tuple[Floats, Floats]]) -> Floats:
    """Where the steps are heading (Anderson 1965), from where each led. Firth's shrink only slowly."""
    ends, steps = (np.array(each) for each in zip(*recent, strict=True))
    shares = np.linalg.lstsq(np.diff(steps, axis=0).T, steps[-1], rcond=1e-8)[0]
    return ends[-1] - shares @ np.diff(ends, axis=0)
