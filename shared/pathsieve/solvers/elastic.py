"""Designs that penalise single columns: the elastic net and ridge."""

import numpy as np

from pathsieve.base.arrays import Floats, Ints
from pathsieve.solvers.design import BlockDesign, orthonormal_bases, standardize


class ElasticNet(BlockDesign):
    """The penalty `sum(l1 * |b| + l2 * b^2 / 2)` on standardised coefficients; by default the lasso.

    Each weight is a number, or one for each column. A column with both at zero is unpenalised, and one
    with an infinite `l1` is left out. For a continuous outcome, `l2` is divided by the outcome's SD.
    """

    def __init__(
        self,
        x: Floats,
        l1: Floats | float = 1.0,
        l2: Floats | float = 0.0,
        *,
        prior_sd: float = np.inf,
        rows: Ints | None = None,
    ) -> None:
        l1, self.l2 = (np.full(x.shape[1], weight, dtype=np.float64) for weight in (l1, l2))
        unpenalized = (l1 == 0) & (self.l2 == 0)
        super().__init__(x, unpenalized, prior_sd, rows)
        self.l1 = np.where(unpenalized | ~self.varying, np.inf, l1)
        self._per_score = self.inverse_scale / self.n / np.where(self.l1 > 0, self.l1, 1.0)
        self._always_in = np.flatnonzero(self.l1 == 0)

    def entry_penalties(self, residuals: Floats, penalties: Floats) -> Floats:
        # Centring the residuals stands in for centring the matrix, which is never copied.
        centred = np.zeros((len(residuals), len(self.x)), self.x.dtype)
        centred[:, self.samples] = residuals - residuals.mean(axis=1, keepdims=True)
        entries = centred @ self.x
        np.abs(entries, out=entries)
        entries *= self._per_score
        entries[:, self._always_in] = np.inf
        return entries

    def fill_bases(self, blocks: Ints, bases: Floats) -> None:
        standardize(self.x, self.samples, self.mean, self.inverse_scale, blocks, bases)

    def to_columns(self, blocks: Ints, values: Floats) -> tuple[Ints, Floats]:
        return blocks, values

    def largest_penalty(self, residuals: Floats) -> float:
        entries = self.entry_penalties(residuals[None], np.ones(1))[0]
        return float(entries[np.isfinite(entries)].max(initial=0.0))


class Ridge(BlockDesign):
    """The penalty `sum(l2 * b^2 / 2)`, with `l2` as for `ElasticNet`; without `rescale`, on raw coefficients.

    A column with an infinite `l2` is left out. The rest are solved on their principal axes.
    """

    grid_step = 0.65  # its error curve is smooth
    grid_length = 32

    def __init__(
        self, x: Floats, l2: Floats | float = 1.0, *, rescale: bool = True, prior_sd: float = np.inf
    ) -> None:
        l2 = np.full(x.shape[1], l2, dtype=np.float64)
        super().__init__(x, l2 == 0, prior_sd)
        self._columns = np.flatnonzero((l2 > 0) & np.isfinite(l2) & self.varying)
        self._column_l2 = l2[self._columns] * (1 if rescale else self.inverse_scale[self._columns] ** 2)
        rows = self.standardized(self._columns)
        # With the unpenalised columns projected out, all blocks are orthogonal to one another.
        self._overlap = rows @ self.free_bases.T / np.square(self.free_bases).sum(axis=1)
        if len(self.free_bases):
            rows -= self._overlap @ self.free_bases
        rows /= np.sqrt(self._column_l2)[:, None]
        self._bases, variances = orthonormal_bases(rows)
        self.l1, self.l2 = np.zeros(len(variances)), 1 / variances

    def entry_penalties(self, residuals: Floats, penalties: Floats) -> Floats:
        return np.full((len(residuals), len(self.l2)), np.inf)

    def fill_bases(self, blocks: Ints, bases: Floats) -> None:
        bases[:] = self._bases[blocks]

    def to_columns(self, blocks: Ints, values: Floats) -> tuple[Ints, Floats]:
        dual = (values * self.l2[blocks] / len(self.x)) @ self._bases[blocks]
        dual -= dual.mean(axis=1, keepdims=True)
        penalized = (dual @ self.x)[:, self._columns] * (self.inverse_scale[self._columns] / self._column_l2)
        given_back = -penalized @ self._overlap @ self.free_weights
        return np.concatenate([self._columns, self.free_columns]), np.hstack([penalized, given_back])

    def largest_penalty(self, residuals: Floats) -> float:
        """A penalty that shrinks even the first axis about a hundredfold."""
        return float(100 * residuals.std() / self.l2.min(initial=np.inf))
