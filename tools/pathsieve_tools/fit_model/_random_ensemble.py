"""The two bootstrap stages of the random lasso, on arrays."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import linalg

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.base.parallel import thread_map
from pathsieve.solvers.bootstrap import Regression, fit_paths, totals
from pathsieve.solvers.design import COVARIATE_PRIOR_SD, prior_precisions

_PENALTY_STEP = 0.6
_PENALTIES = 16  # down to 5e-4 of the first
_FITS_PER_TASK = 25  # fixed, so that the draws and the sums do not depend on the threads


class Averages(NamedTuple):
    """Over one stage's fits. Columns are the intercept, then the terms."""

    coefficients: Floats  # penalties x columns
    frequencies: Floats  # likewise: the share of fits with a coefficient
    at_own_best: Floats  # by column, with each fit at its best out-of-bag penalty


@dataclass(frozen=True, eq=False)
class Ensemble:
    regression: Regression

    @classmethod
    def of(
        cls, x: Floats, y: Floats, is_binary: bool, is_covariate: Mask, l1_weights: Floats, l1_ratio: float
    ) -> "Ensemble":
        """`x` is standardised. The L2 term is scaled by a continuous outcome's SD, as in glmnet."""
        columns = np.empty((x.shape[1] + 1, len(x)), np.float32)
        columns[0], columns[1:] = 1, x.T
        penalized = np.append(False, ~is_covariate)
        l1 = penalized * l1_ratio * np.append(0, l1_weights)
        l2 = penalized * (1 - l1_ratio) / (1.0 if is_binary else y.std() or 1.0)
        # A bootstrap sample is easily separated by a rare level of a covariate.
        ridge = np.zeros(len(columns))
        ridge[1:][is_covariate] = (
            is_binary * prior_precisions(x.T[is_covariate]) / (len(x) * COVARIATE_PRIOR_SD**2)
        )
        return cls(Regression(columns, np.ascontiguousarray(y, dtype=float), is_binary, l1, l2, ridge))

    @property
    def is_penalized(self) -> Mask:
        return self.regression.l1 > 0

    def penalties(self) -> Floats:
        """A grid from about where the first term enters, led by a penalty that keeps all terms out."""
        columns, y, penalized = self.regression.columns, self.regression.y, self.is_penalized
        free = columns[~penalized].T.astype(float)
        residuals = y - free @ linalg.lstsq(free, y)[0]
        entries = (
            np.abs(columns @ residuals.astype(np.float32))[penalized] / len(y) / self.regression.l1[penalized]
        )
        largest = max(entries.max(initial=0), 1e-6 * y.std()) or 1.0
        return np.append(1e6 * largest, largest * _PENALTY_STEP ** np.arange(_PENALTIES))

    def fit(
        self,
        sizes: tuple[int, int],
        bootstraps: tuple[int, int],
        penalties: Floats,
        rng: np.random.Generator,
        threads: int = 1,
        second_stage_end: int = _PENALTIES,
    ) -> tuple[Floats, Averages]:
        """Each column's importance from the first stage, and the averages of the second."""
        even = self.regression.columns.any(axis=1).astype(float)
        importance = np.abs(self._stage(even, sizes[0], bootstraps[0], penalties, rng, threads).at_own_best)
        wanted = penalties[: max(second_stage_end, 1) + 1]
        return importance, self._stage(importance, sizes[1], bootstraps[1], wanted, rng, threads)

    def draw(self, chances: Floats, size: int, fits: int, rng: np.random.Generator) -> tuple[Ints, Ints]:
        """Each fit's copies of each row, drawn within classes, and its columns, the unpenalised first."""
        y = self.regression.y
        classes = (
            [np.flatnonzero(y == label) for label in (0, 1)]
            if self.regression.is_binary
            else [np.arange(len(y))]
        )
        rows = np.hstack(
            [members[rng.integers(len(members), size=(fits, len(members)))] for members in classes]
        )
        rows += len(y) * np.arange(fits)[:, None]
        counts = np.bincount(rows.ravel(), minlength=rows.size).reshape(rows.shape)

        free, pool = np.flatnonzero(~self.is_penalized), np.flatnonzero(self.is_penalized & (chances > 0))
        subsets = np.empty((fits, len(free) + min(size, len(pool))), np.int64)
        subsets[:, : len(free)] = free
        if size < len(pool):
            # The first to ring of exponential clocks are a weighted draw without replacement.
            clocks = rng.standard_exponential((fits, len(chances)))[:, pool] / chances[pool]
            pool = pool[np.argpartition(clocks, size)[:, :size]]
        subsets[:, len(free) :] = pool
        return counts, subsets

    def _stage(
        self,
        chances: Floats,
        size: int,
        bootstraps: int,
        penalties: Floats,
        rng: np.random.Generator,
        threads: int,
    ) -> Averages:
        width = len(chances)

        def run(task: tuple[int, np.random.Generator]) -> tuple[Floats, Floats, Floats]:
            counts, subsets = self.draw(chances, size, *task)
            return totals(*fit_paths(self.regression, counts, subsets, penalties)[:2], subsets, width)

        shares = [min(_FITS_PER_TASK, bootstraps - done) for done in range(0, bootstraps, _FITS_PER_TASK)]
        parts = thread_map(run, zip(shares, rng.spawn(len(shares)), strict=True), threads)
        return Averages(*(np.sum(sums, axis=0) / bootstraps for sums in zip(*parts, strict=True)))
