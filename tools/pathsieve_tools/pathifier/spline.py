"""A cubic smoothing spline with five degrees of freedom, fitted to many columns at once.

So stiff a spline has no use for a knot at every point. Evenly spaced knots give the same curve, keep
the penalty constant, and stay well conditioned however the points are tied.
"""

import math

import numpy as np

from pathsieve.base.arrays import Floats
from pathsieve.compiled import kernel

DEGREES_OF_FREEDOM = 5.0
_BANDS = 4

# The integral of f''(t)^2 over one interval, as a quadratic form in its four coefficients.
_CURVATURE_AT_ENDS = np.array([[1.0, -2.0, 1.0, 0.0], [0.0, 1.0, -2.0, 1.0]])
_ROUGHNESS = _CURVATURE_AT_ENDS.T @ (np.array([[2.0, 1.0], [1.0, 2.0]]) / 6) @ _CURVATURE_AT_ENDS


@kernel
def roughness_penalty(intervals: int) -> Floats:
    """The integral of f''(t)^2 over [0, 1] as a banded matrix, whose `[i, d]` is entry (i, i + d)."""
    bands = np.zeros((intervals + 3, _BANDS))
    for first in range(intervals):
        for i in range(_BANDS):
            for j in range(i, _BANDS):
                bands[first + i, j - i] += _ROUGHNESS[i, j] * intervals**3
    return bands


@kernel
def _basis(place: float, intervals: int) -> tuple[int, tuple[float, float, float, float]]:
    """The first of the four B-splines that cover a place in [0, 1], and their values there."""
    first = min(int(place * intervals), intervals - 1)
    t = place * intervals - first
    s = 1.0 - t
    return first, (s * s * s / 6, 2 / 3 - t * t * (1 - t / 2), 2 / 3 - s * s * (1 - s / 2), t * t * t / 6)


@kernel
def _factorise(gram: Floats, roughness: Floats, penalty: float, factor: Floats) -> None:
    """Write L D L' of the penalised Gram matrix: 1 / D in band 0, then the columns of L."""
    for i in range(len(gram)):
        for band in range(_BANDS):
            factor[i, band] = gram[i, band] + penalty * roughness[i, band]
    for i in range(len(gram)):
        inverse = 1.0 / factor[i, 0]
        a, b, c = factor[i, 1], factor[i, 2], factor[i, 3]
        factor[i, 0], factor[i, 1], factor[i, 2], factor[i, 3] = (
            inverse,
            a * inverse,
            b * inverse,
            c * inverse,
        )
        factor[i + 1, 0] -= a * a * inverse
        factor[i + 1, 1] -= a * b * inverse
        factor[i + 1, 2] -= a * c * inverse
        factor[i + 2, 0] -= b * b * inverse
        factor[i + 2, 1] -= b * c * inverse
        factor[i + 3, 0] -= c * c * inverse


@kernel
def _trace(gram: Floats, factor: Floats) -> float:
    """The smoother's trace. It needs only the bands of the inverse, which Takahashi's recursion gives."""
    s11 = s12 = s13 = s22 = s23 = s33 = trace = 0.0
    for i in range(len(gram) - 1, -1, -1):
        a, b, c = factor[i, 1], factor[i, 2], factor[i, 3]
        s01 = -(a * s11 + b * s12 + c * s13)
        s02 = -(a * s12 + b * s22 + c * s23)
        s03 = -(a * s13 + b * s23 + c * s33)
        s00 = factor[i, 0] - (a * s01 + b * s02 + c * s03)
        trace += gram[i, 0] * s00 + 2 * (gram[i, 1] * s01 + gram[i, 2] * s02 + gram[i, 3] * s03)
        s11, s12, s13, s22, s23, s33 = s00, s01, s02, s11, s12, s22
    return trace


@kernel
def _factor_at_target(gram: Floats, roughness: Floats, rows: int) -> Floats:
    """Find the penalty that gives the degrees of freedom, by secant steps on its logarithm."""
    factor = np.zeros((len(gram) + _BANDS - 1, _BANDS))
    # Fewer than five distinct places can never reach the target, so the penalty has a floor.
    log_penalty, lowest = math.log(rows * 3e-5), math.log(rows * 1e-11)
    slope, step, previous = -0.25, 0.0, 0.0
    for _ in range(30):
        _factorise(gram, roughness, math.exp(log_penalty), factor)
        excess = math.log(max(_trace(gram, factor) - 1, 1e-3) / (DEGREES_OF_FREEDOM - 1))
        if step != 0:
            slope = min((excess - previous) / step, -0.02)
        step, previous = max(-excess / slope, lowest - log_penalty), excess
        if abs(step) < 1e-5:
            break
        log_penalty += step
    return factor


@kernel
def fit_spline(places: Floats, values: Floats, roughness: Floats) -> Floats:
    """Smooth each column of `values` against `places`, which span [0, 1]; return the coefficients."""
    rows, columns = values.shape
    gram = np.zeros_like(roughness)
    solution = np.zeros((len(gram) + _BANDS - 1, columns))
    for row in range(rows):
        first, (w0, w1, w2, w3) = _basis(places[row], len(gram) - 3)
        weights = (w0, w1, w2, w3)
        for i in range(_BANDS):
            for j in range(i, _BANDS):
                gram[first + i, j - i] += weights[i] * weights[j]
        for column in range(columns):
            value = values[row, column]
            solution[first, column] += w0 * value
            solution[first + 1, column] += w1 * value
            solution[first + 2, column] += w2 * value
            solution[first + 3, column] += w3 * value

    factor = _factor_at_target(gram, roughness, rows)
    for i in range(len(gram)):
        for band in range(1, _BANDS):
            for column in range(columns):
                solution[i + band, column] -= factor[i, band] * solution[i, column]
    for i in range(len(gram) - 1, -1, -1):
        inverse, a, b, c = factor[i]
        for column in range(columns):
            later = a * solution[i + 1, column] + b * solution[i + 2, column] + c * solution[i + 3, column]
            solution[i, column] = inverse * solution[i, column] - later
    return solution[: len(gram)]


@kernel
def evaluate_spline(coefficients: Floats, places: Floats) -> Floats:
    """The spline's point at each of `places`."""
    points = np.empty((len(places), coefficients.shape[1]))
    for row in range(len(places)):
        first, (w0, w1, w2, w3) = _basis(places[row], len(coefficients) - 3)
        c0, c1, c2, c3 = (
            coefficients[first],
            coefficients[first + 1],
            coefficients[first + 2],
            coefficients[first + 3],
        )
        for column in range(points.shape[1]):
            points[row, column] = w0 * c0[column] + w1 * c1[column] + w2 * c2[column] + w3 * c3[column]
    return points
