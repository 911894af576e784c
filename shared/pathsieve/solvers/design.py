"""What the solver asks of a design: blocks of standardised columns, each with its penalty."""

from abc import ABC, abstractmethod

import numpy as np

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.compiled import kernel
from pathsieve.stats.gram import principal_axes

# Wide enough to leave any plausible effect alone: an odds ratio of 12 for each SD.
COVARIATE_PRIOR_SD = 2.5
_FEWEST_IN_LEVEL = 5


class BlockDesign(ABC):
    """A training matrix and its penalty. One design serves any number of outcomes and paths.

    Columns are standardised (dividing by n); constant ones get a coefficient of zero. The solver works
    on orthonormal blocks, and asks for the bases of only those that may enter the model.

    `prior_sd` gives the unpenalised columns a normal prior, in log odds or log hazard for each SD. It keeps
    their coefficients finite when they separate the outcome. Continuous outcomes do not use it.
    Given `rows`, the design is those rows of `x`, which folds can then share.
    """

    l1: Floats  # for each block; infinite for one that cannot enter
    l2: Floats
    concave = False
    grid_step = 0.01 ** (1 / 99)  # the ratio between neighbours on the default grid
    grid_length = 100  # before any extension

    def __init__(self, x: Floats, unpenalized: Mask, prior_sd: float, rows: Ints | None = None) -> None:
        self.x: Floats = np.ascontiguousarray(x, dtype=np.float32 if x.dtype == np.float32 else np.float64)
        self.samples = np.arange(len(x)) if rows is None else rows
        self.n, self.prior_sd = len(self.samples), prior_sd
        self.mean, self.inverse_scale = _moments(self.x, self.samples)
        if not np.isfinite(self.mean).all():
            raise ValueError("The matrix holds missing or infinite values.")
        self.varying = self.inverse_scale > 0
        self.free_columns = np.flatnonzero(unpenalized & self.varying)
        # One orthonormal block, so that correlated covariates cannot stall the descent.
        free_rows = BlockDesign.standardized(self, self.free_columns)
        self.free_bases, variances = orthonormal_bases(free_rows)
        self.free_weights = self.free_bases @ free_rows.T / (self.n * variances[:, None])
        if (extra := prior_precisions(free_rows) - 1).any():  # shorter bases have a tighter prior
            stiffness, turn = np.linalg.eigh(self.free_weights * extra @ self.free_weights.T)
            turn = (turn / np.sqrt(1 + stiffness)).T
            self.free_bases, self.free_weights = turn @ self.free_bases, turn @ self.free_weights

    def standardized(self, columns: Ints) -> Floats:
        """The standardised columns, one a row."""
        rows = np.empty((len(columns), self.n))
        standardize(self.x, self.samples, self.mean, self.inverse_scale, columns, rows)
        return rows

    def nbytes(self) -> int:
        """About how much memory the design holds by itself."""
        shared = self.x if hasattr(self, "x") and self.n < len(self.x) else None
        return sum(
            each.nbytes for each in vars(self).values() if isinstance(each, np.ndarray) and each is not shared
        )

    @abstractmethod
    def entry_penalties(self, residuals: Floats, penalties: Floats) -> Floats:
        """For each row of `residuals` and each block, the penalty below which that block leaves zero.

        A value that is sure to lie well below its row's entry in `penalties` may be given as zero.
        """

    def sizes(self, blocks: Ints) -> Ints:
        """The number of orthonormal rows in each block."""
        return np.ones(len(blocks), np.int64)

    @abstractmethod
    def fill_bases(self, blocks: Ints, bases: Floats) -> None:
        """Write the blocks' orthonormal rows, one block after another."""

    @abstractmethod
    def to_columns(self, blocks: Ints, values: Floats) -> tuple[Ints, Floats]:
        """Turn coefficients of the blocks' bases (a fit a row) into those of standardised columns.

        The result is added to the unpenalised block's, so it may name that block's columns too.
        """

    @abstractmethod
    def largest_penalty(self, residuals: Floats) -> float:
        """Where a path starts, given the residuals of the unpenalised fit."""


def prior_precisions(rows: Floats) -> Floats:
    """Factors on the prior's precision for these standardised columns, one a row.

    A rare level's SD is tiny, so the prior is put on the step from the other rows to the level's.
    """
    low, high = rows.min(axis=1), rows.max(axis=1)
    lows, highs = ((rows == end[:, None]).sum(axis=1) for end in (low, high))
    is_rare_level = (lows + highs == rows.shape[1]) & (np.minimum(lows, highs) < _FEWEST_IN_LEVEL)
    return np.where(is_rare_level, (high - low) ** 2, 1.0)


def orthonormal_bases(rows: Floats) -> tuple[Floats, Floats]:
    """Rows of mean square 1 that span `rows`, and the variance along each, least first."""
    squares, axes = principal_axes(rows)
    return axes[::-1] * np.sqrt(rows.shape[1]), squares[::-1] / rows.shape[1]


@kernel
def _moments(x: Floats, samples: Ints) -> tuple[Floats, Floats]:
    """Each column's mean and inverse SD (zero if constant), in one pass about the first row."""
    n, p, first = len(samples), x.shape[1], x[samples[0]]
    mean, inverse_scale = np.zeros(p), np.zeros(p)
    for i in samples:
        line = x[i]
        for j in range(p):
            gap = line[j] - first[j]
            mean[j] += gap
            inverse_scale[j] += gap * gap
    for j in range(p):
        variance = inverse_scale[j] / n - (mean[j] / n) * (mean[j] / n)
        mean[j] = first[j] + mean[j] / n
        # Relative to the column's size, so that units do not matter and rounding is not taken for signal.
        inverse_scale[j] = 1.0 / np.sqrt(variance) if variance > 1e-14 * mean[j] * mean[j] else 0.0
    return mean, inverse_scale


@kernel
def standardize(
    x: Floats, samples: Ints, mean: Floats, inverse_scale: Floats, columns: Ints, rows: Floats
) -> None:
    n = len(samples)
    for tile in range(0, n, 32):  # a tile of rows stays in cache while it is transposed
        for k in range(len(columns)):
            j = columns[k]
            for i in range(tile, min(tile + 32, n)):
                rows[k, i] = (x[np.uint64(samples[i]), j] - mean[j]) * inverse_scale[j]
