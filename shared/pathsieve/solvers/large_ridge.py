"""Ridge on a matrix too large both ways for principal axes, by preconditioned conjugate gradients.

All folds, at several penalties, step together, so that each pass over the matrix serves them all.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pathsieve.base.arrays import Floats, Ints
from pathsieve.solvers.elastic import ElasticNet
from pathsieve.solvers.losses import CONTINUOUS, Loss, loss_of
from pathsieve.solvers.path import Path
from pathsieve.solvers.tuning import Tuning, held_out_errors, pooled
from pathsieve.stats.gram import SINGLE_NOISE, principal_axes

_GRID_STEP, _MOST_PENALTIES, _BATCH = 0.5, 60, 3
_LEADING_AXES = 128
_SETTLED = 0.01  # what another step would gain in log likelihood
_MOST_STEPS, _MOST_HALVINGS = 1000, 30
_ROWS_AT_ONCE = 256


class _Columns(NamedTuple):
    """Ones, the covariates' bases, then the penalised columns, centred and scaled to one common penalty."""

    values: Floats  # in single precision
    fixed: int  # how many are not penalised
    axes: Floats  # the leading principal axes of the rest, in rows
    variances: Floats  # along those axes
    other_variance: float  # the mean along all others

    @classmethod
    def of(cls, values: Floats, fixed: int) -> "_Columns":
        rest, n = values[:, fixed:], len(values)
        sketch = np.random.default_rng(0).standard_normal((_LEADING_AXES, n), np.float32)
        span = np.linalg.qr(rest @ np.linalg.qr((sketch @ rest).T)[0])[0]
        squares, axes = principal_axes((span.T @ rest).astype(float), SINGLE_NOISE**2)
        others = max(np.einsum("ij,ij->i", rest, rest).sum(dtype=float) - squares.sum(), 0.0)
        return cls(values, fixed, axes, squares / n, others / n / max(min(rest.shape) - len(axes), 1))

    def uncurved(self, slope: Floats, weights: Floats, ridge: Floats) -> Floats:
        """`slope` divided by a guess at the Hessian, for rows that all have their class's mean weight."""
        result = slope / (weights * self.other_variance + ridge)
        result[: self.fixed] = slope[: self.fixed] / (weights + ridge[: self.fixed])
        leading, others = (
            1 / (weights * each + ridge[-1]) for each in (self.variances[:, None], self.other_variance)
        )
        result[self.fixed :] += self.axes.T @ ((leading - others) * (self.axes @ slope[self.fixed :]))
        return result


class _Descent:
    """One fold's fit at one penalty. Arrays have a column for each class, or just one."""

    def __init__(
        self, loss: Loss, rows: Ints, ridge: Floats, coefficients: Floats, predictor: Floats
    ) -> None:
        self.loss, self.rows, self.ridge = loss, rows, ridge
        self.coefficients, self.predictor = coefficients, predictor  # the second for held-out rows too
        self.tangent, self.converged = loss.at(predictor[rows]), False
        self.direction = self._slope = np.zeros_like(coefficients)
        self._gain = np.inf

    def pull(self) -> Floats:
        residuals = np.zeros_like(self.predictor)
        residuals[self.rows] = self.tangent.residuals / len(self.rows)
        return residuals

    def aim(self, scores: Floats, columns: _Columns) -> None:
        """Choose the next direction by Polak and Ribière's rule, given the columns' products with `pull`."""
        squares = np.mean(self.tangent.residuals**2, axis=0) + 1e-12
        weights, dispersion = (np.ones(1), squares[0]) if self.loss.code == CONTINUOUS else (squares, 1.0)
        slope = scores - self.ridge * self.coefficients
        step = columns.uncurved(slope, weights, self.ridge)
        gain = float(np.vdot(slope, step))
        self.direction = step + max(np.vdot(slope - self._slope, step) / self._gain, 0) * self.direction
        self._slope, self._gain = slope, gain
        self.converged = gain * len(self.rows) / 2 <= _SETTLED * dispersion

    def move(self, image: Floats) -> None:
        """Take a Newton step along the direction, whose product with the columns is `image`."""
        own, before = image[self.rows], self._objective()
        bend = np.vdot(own, self.tangent.curve(own)) / len(own) + np.sum(self.ridge * self.direction**2)
        length = np.vdot(self._slope, self.direction) / bend
        coefficients, predictor = self.coefficients, self.predictor
        for fraction in length * 0.5 ** np.arange(_MOST_HALVINGS):
            self.coefficients, self.predictor = (
                coefficients + fraction * self.direction,
                predictor + fraction * image,
            )
            self.tangent = self.loss.at(self.predictor[self.rows])
            if self._objective() <= before:
                break

    def _objective(self) -> float:
        return self.tangent.value + float(np.sum(self.ridge * self.coefficients**2)) / 2


def _descend(descents: list[_Descent], columns: _Columns) -> None:
    def products(matrix: Floats, parts: list[Floats]) -> list[Floats]:
        stacked = np.vstack([part.T for part in parts], dtype=np.float32)
        return [product.T for product in np.split((stacked @ matrix).astype(float), len(parts))]

    for _ in range(_MOST_STEPS):
        for each, scores in zip(
            descents, products(columns.values, [each.pull() for each in descents]), strict=True
        ):
            each.aim(scores, columns)
        if not (descents := [each for each in descents if not each.converged]):
            return
        for each, image in zip(
            descents, products(columns.values.T, [each.direction for each in descents]), strict=True
        ):
            each.move(image)


def cross_validate_large(
    x: Floats, l2: Floats, y: Floats, kind: str, folds: Sequence[tuple[Ints, Ints]], prior_sd: float
) -> Tuning:
    """See `cross_validate_ridge`."""
    free, penalized = np.flatnonzero(l2 == 0), np.flatnonzero((l2 > 0) & np.isfinite(l2))
    covariates, means, scales = ElasticNet(x[:, free], 0.0), x.mean(axis=0), l2[penalized] ** -0.5
    bases = np.vstack([np.ones(len(x)), covariates.free_bases])
    # With these projected out, as in `Ridge`, the penalised columns are centred too.
    overlap = (bases @ x)[:, penalized] / np.square(bases).sum(axis=1, keepdims=True)
    values = np.empty((len(x), len(bases) + len(penalized)), np.float32)
    values[:, : len(bases)] = bases.T
    for start in range(0, len(x), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        values[rows, len(bases) :] = (x[rows].take(penalized, axis=1) - bases.T[rows] @ overlap) * scales
    columns = _Columns.of(values, len(bases))

    penalties, fits, errors = _trace(columns, y, kind, folds, prior_sd)
    found = np.array([each.coefficients for each in fits[-1]])
    found -= found.mean(axis=2, keepdims=True) * (found.shape[2] > 1)  # only classes' differences count
    coefficients = np.zeros((len(penalties), x.shape[1], found.shape[2]))
    coefficients[:, penalized] = found[:, len(bases) :] * scales[:, None]
    on_bases = found[:, : len(bases)] - overlap @ coefficients[:, penalized]
    varying = covariates.free_columns
    coefficients[:, free[varying]] = (
        covariates.free_weights * covariates.inverse_scale[varying]
    ).T @ on_bases[:, 1:]
    intercepts = on_bases[:, 0] - means[free] @ coefficients[:, free]

    converged = np.array([[each.converged for each in own] for own in fits])
    nothing, shown = np.empty(0, np.int64), 0 if found.shape[2] == 1 else slice(None)
    path = Path(
        penalties,
        intercepts[..., shown],
        np.arange(x.shape[1]),
        coefficients[..., shown],
        nothing,
        np.empty((len(penalties), 0)),
        converged[-1],
        np.zeros(len(penalties), bool),
        x.shape[1],
    )
    predictors = [_predictors(own)[held_out] for own, (_, held_out) in zip(fits, folds, strict=False)]
    return Tuning(path, *pooled(errors, [len(held_out) for _, held_out in folds]), converged[:-1], predictors)


def _predictors(fits: list[_Descent]) -> Floats:
    stacked = np.stack([each.predictor for each in fits], axis=1)
    return stacked[..., 0] if stacked.shape[2] == 1 else stacked


def _trace(
    columns: _Columns, y: Floats, kind: str, folds: Sequence[tuple[Ints, Ints]], prior_sd: float
) -> tuple[Floats, list[list[_Descent]], Floats]:
    """Go down the grid until the error rises: penalties, each fold's fits then all rows', and errors."""
    whole, (n, width) = loss_of(y, kind), columns.values.shape
    is_continuous, spread = whole.code == CONTINUOUS, float(whole.response.std()) or 1.0
    largest = 10 * spread * columns.variances.max(initial=1e-6)
    grid = largest * _GRID_STEP ** np.arange(_MOST_PENALTIES)
    fits: list[list[_Descent]] = [[] for _ in range(len(folds) + 1)]
    trainings = [*(rows for rows, _ in folds), np.arange(n)]
    losses, errors = [loss_of(y[rows], kind) for rows in trainings], np.empty((len(folds), 0))
    for penalties in np.split(grid, len(grid) // _BATCH):
        for own, rows, loss in zip(fits, trainings, losses, strict=True):
            start = (
                (own[-1].coefficients, own[-1].predictor)
                if own
                else (np.zeros((width, whole.outputs)), np.zeros((n, whole.outputs)))
            )
            for penalty in penalties:
                ridge = np.full((width, 1), penalty / (spread if is_continuous else 1))
                ridge[0], ridge[1 : columns.fixed] = 0, (not is_continuous) / (len(rows) * prior_sd**2)
                own.append(_Descent(loss, rows, ridge, *start))
        _descend([each for own in fits for each in own[-_BATCH:]], columns)
        added = []
        for own, (rows, held_out) in zip(fits, folds, strict=False):
            predictors = _predictors(own[-_BATCH:])
            added.append(
                held_out_errors(y[rows], predictors[rows].copy, y[held_out], predictors[held_out], kind)
            )
        errors = np.hstack([errors, added])
        means = errors.mean(axis=0)
        has_levelled = means[-1] < means[0] / 2 and means[-1] > 0.999 * means[-_BATCH]
        if has_levelled or means[-1] > 1.002 * means.min() or not all(own[-1].converged for own in fits):
            break
    return grid[: errors.shape[1]], fits, errors
