"""The posterior mode of a linear predictor with a normal prior, for any loss."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from pathsieve.base.arrays import Floats

_TOLERANCE = 5e-5  # for each sample
_MOST_NEWTON_STEPS = 30
_MOST_INNER_STEPS = 100
_MOST_HALVINGS = 20

Product = Callable[[Floats], Floats]
# At a predictor: half the deviance, the residuals, and multiplication by the Hessian.
Likelihood = Callable[[Floats], tuple[float, Floats, Product]]


def mode(likelihood: Likelihood, covariance: Product, duals: Floats) -> Floats:
    """The `duals` for which the predictor `covariance(duals)` is likeliest, starting from those given.

    Newton's method by conjugate gradients needs only products with the covariance, which may be singular.
    It stops when a step gains less log density than sampling noise would hide.
    """
    predictor, tolerance = covariance(duals), _TOLERANCE * len(duals)
    value, residuals, curve = likelihood(predictor)
    for _ in range(_MOST_NEWTON_STEPS):
        before = value + np.vdot(duals, predictor) / 2
        step, move = _newton_step(residuals - duals, covariance, curve, tolerance)
        for _ in range(_MOST_HALVINGS):
            value, residuals, curve = likelihood(predictor + move)
            gain = before - value - np.vdot(duals + step, predictor + move) / 2
            if gain >= 0:
                break
            step, move = step / 2, move / 2
        else:
            break
        duals, predictor = duals + step, predictor + move
        if gain < tolerance:
            break
    return duals


def _newton_step(
    slope: Floats, covariance: Product, curve: Product, tolerance: float
) -> tuple[Floats, Floats]:
    """Solve (I + H K) step = slope, in the inner product of K. Returns the step and K times it."""
    step, move = np.zeros((2, *slope.shape))
    direction, image = slope, covariance(slope)
    size = np.vdot(slope, image)
    enough = max(min(1e-2 * size, 100 * tolerance), tolerance / 10)
    for _ in range(_MOST_INNER_STEPS):
        if size <= enough:
            break
        curved = direction + curve(image)
        length = size / np.vdot(image, curved)
        step += length * direction
        move += length * image
        slope = slope - length * curved
        pulled = covariance(slope)
        size, previous = np.vdot(slope, pulled), size
        direction, image = slope + size / previous * direction, pulled + size / previous * image
    return step, move
