"""Generalized ridge regression (Yang and Emura 2017), tuned by generalized cross-validation (GCV).

    beta = (X'X + penalty W)^-1 X'y,    W_jj = 1/2 if |b_j| / SD(b) > threshold, else 1,

where b holds the slopes of y on each column alone. Each threshold costs one reduction of the smaller
Gram matrix to tridiagonal form, after which GCV at any penalty is a recurrence of linear cost.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack, solve

from pathsieve.base.arrays import Floats

THRESHOLDS = np.arange(101) * 0.03
_STRONG_WEIGHT = 0.5
_PENALTY_RANGE = (1e-7, 1e4)  # relative to the mean eigenvalue of the Gram matrix
_GRID_POINTS, _ZOOM_POINTS, _ZOOMS = 45, 9, 9
_FINE_GRID_LIMIT = 1000  # a larger Gram matrix gets every tenth threshold


@dataclass(frozen=True)
class GeneralizedRidge:
    coefficients: Floats
    weights: Floats
    penalty: float
    threshold: float
    gcv: float


def fit_generalized_ridge(
    x: Floats,
    y: Floats,
    *,
    removed: int,
    thresholds: Floats = THRESHOLDS,
    penalty_range: tuple[float, float] | None = None,
) -> GeneralizedRidge:
    """Fit at the threshold and penalty of least GCV.

    `removed` counts the terms already regressed out of `x` and `y`, the intercept among them. Left
    uncounted, they let GCV fall to zero on wide data as the fit interpolates.
    """
    rows, columns = x.shape
    if not (x.T @ y).any():
        return GeneralizedRidge(np.zeros(columns), np.ones(columns), np.inf, 0.0, float(np.mean(y**2)))
    if min(rows, columns) > _FINE_GRID_LIMIT:
        thresholds = thresholds[::10]
    strength = _marginal_strength(x, y)
    # Thresholds that pass the same columns give the same fit; the first stands for them all.
    _, first = np.unique([-np.sum(strength > threshold) for threshold in thresholds], return_index=True)
    thresholds = thresholds[first]

    wide = columns >= rows
    systems = (_wide_systems if wide else _tall_systems)(x, y, strength, thresholds)
    diagonals, couplings = np.stack([_tridiagonal(*system) for system in systems], axis=-1)
    curve = _GcvCurve(diagonals, couplings, rows, removed, None if wide else float(y @ y))
    scale = np.einsum("ij,ij->", x, x) / min(rows, columns)
    penalties, scores = curve.minimise(*(penalty_range or np.multiply(_PENALTY_RANGE, scale)))

    best = int(np.argmin(scores))
    weights = np.where(strength > thresholds[best], _STRONG_WEIGHT, 1.0)
    coefficients = _solve(x, y, weights, penalties[best])
    return GeneralizedRidge(
        coefficients, weights, float(penalties[best]), float(thresholds[best]), float(scores[best])
    )


def _marginal_strength(x: Floats, y: Floats) -> Floats:
    squares = np.einsum("ij,ij->j", x, x)
    slopes = np.divide(x.T @ y, squares, out=np.zeros(len(squares)), where=squares > 0)
    spread = slopes.std(ddof=1) if len(slopes) > 1 else 0.0
    return np.abs(slopes) / spread if spread > 0 else np.zeros(len(slopes))


def _wide_systems(
    x: Floats, y: Floats, strength: Floats, thresholds: Floats
) -> Iterator[tuple[Floats, Floats]]:
    """X W^-1 X' and y for rising thresholds, each matrix from the last by the columns that drop out."""
    gram = x @ x.T / _STRONG_WEIGHT
    for previous, threshold in zip([-np.inf, *thresholds], thresholds, strict=False):
        dropped = x[:, (strength > previous) & (strength <= threshold)]
        gram -= dropped @ dropped.T * (1 / _STRONG_WEIGHT - 1)
        yield gram, y


def _tall_systems(
    x: Floats, y: Floats, strength: Floats, thresholds: Floats
) -> Iterator[tuple[Floats, Floats]]:
    """Z'Z and Z'y for each threshold, with Z = X W^-1/2."""
    gram, moments = x.T @ x, x.T @ y
    for threshold in thresholds:
        scale = np.where(strength > threshold, _STRONG_WEIGHT**-0.5, 1.0)
        yield gram * np.outer(scale, scale), moments * scale


def _tridiagonal(gram: Floats, vector: Floats) -> Floats:
    """Rotate `gram` to tridiagonal form and `vector` onto the first axis, by bordering one with the other.

    Returns the diagonal, and the squares of the vector's length and of the off-diagonal.
    """
    size = len(vector) + 1
    bordered = np.zeros((size, size), order="F")
    bordered[1:, 1:], bordered[1:, 0] = gram.T, vector
    _, diagonal, off_diagonal, _, _ = lapack.dsytrd(bordered, lower=1, lwork=32 * size, overwrite_a=1)
    return np.stack([diagonal[1:], off_diagonal**2])


@dataclass(frozen=True)
class _GcvCurve:
    """GCV against the penalty, with one column of `diagonals` and `couplings` for each threshold."""

    diagonals: Floats
    couplings: Floats
    rows: int
    removed: int
    total_squares: float | None  # y'y, which only the tall form needs

    def at(self, penalties: Floats) -> Floats:
        """Eliminate T + penalty I from the bottom up; the pivots' slopes give tr and v' (.)^-2 v."""
        pivot, slope = self.diagonals[-1] + penalties, np.ones_like(penalties)
        trace = 1 / pivot
        for diagonal, coupling in zip(self.diagonals[-2::-1], self.couplings[:0:-1], strict=True):
            ratio = coupling / pivot
            pivot, slope = diagonal + penalties - ratio, 1 + ratio * slope / pivot
            trace += slope / pivot
        first, second = self.couplings[0] / pivot, self.couplings[0] * slope / pivot**2
        if self.total_squares is None:
            residual_squares = penalties**2 * second
        else:
            residual_squares = np.maximum(self.total_squares - first - penalties * second, 0)
        freedom = self.rows - self.removed - len(self.diagonals) + penalties * trace
        return self.rows * residual_squares / freedom**2

    def minimise(self, low: float, high: float) -> tuple[Floats, Floats]:
        """The best penalty and its GCV for each threshold: a whole log grid, then ever finer ones."""
        each = np.arange(self.diagonals.shape[1])
        grid = np.geomspace(np.full(len(each), low), high, _GRID_POINTS)
        for _ in range(_ZOOMS):
            best = self.at(grid).argmin(axis=0)
            below, above = np.maximum(best - 1, 0), np.minimum(best + 1, len(grid) - 1)
            grid = np.geomspace(grid[below, each], grid[above, each], _ZOOM_POINTS)
        penalties = grid[_ZOOM_POINTS // 2]
        return penalties, self.at(penalties)


def _solve(x: Floats, y: Floats, weights: Floats, penalty: float) -> Floats:
    rows, columns = x.shape
    if columns < rows:
        return solve(x.T @ x + np.diag(penalty * weights), x.T @ y, assume_a="pos")
    spread = x / weights
    return spread.T @ solve(spread @ x.T + penalty * np.eye(rows), y, assume_a="pos")
