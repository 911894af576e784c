"""What single effects must stand out from: covariates, a faint effect of every gene, factors and noise."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from pathsieve.base.arrays import Floats
from pathsieve.sieve.kernels import KernelSum
from pathsieve.stats.gram import eigenpairs

_MOST_AXES = 128
_FACTORS = 10
_POWER_STEPS = 2
_VARIANCE_STEPS = 40
_LEAST_NOISE = 1e-3
# The most variance that one gene has in the background. Among few genes, it would else hide any effect.
_FAINT = 0.005


@dataclass(frozen=True, eq=False)
class Axes:
    """Orthonormal directions among the samples: the covariates' span, then the genes' leading components.

    All other directions are taken as alike, which spares a decomposition that grows with the samples cubed.
    """

    vectors: Floats  # a column for each
    fixed: int  # how many span the intercept and the covariates
    spectrum: Floats  # the genes' variance along each component, and last its mean along the other directions
    most_diffuse: float  # the largest multiple of `spectrum` that a background may have

    @classmethod
    def of(
        cls, kernel: KernelSum, covariates: Floats, rng: np.random.Generator, genes: float = np.inf
    ) -> Axes:
        """Subspace iteration finds the components of the genes' kernel."""
        samples, times = len(covariates), kernel.times
        fixed = linalg.orth(np.column_stack([np.ones(samples), covariates]), 1e-6)
        free = samples - fixed.shape[1]

        def adjusted(vectors: Floats) -> Floats:
            return vectors - fixed @ (fixed.T @ vectors)

        basis = adjusted(rng.standard_normal((samples, min(_MOST_AXES, free // 2))))
        for _ in range(_POWER_STEPS):
            image = adjusted(times(basis))
            squares, rotation = eigenpairs(image.T @ image)
            basis = image @ (rotation / np.sqrt(squares))
        values, rotation = eigenpairs(basis.T @ times(basis))
        rest = (kernel.trace - np.sum(fixed * times(fixed)) - values.sum()) / max(free - len(values), 1)
        vectors = np.hstack([fixed, basis @ rotation], dtype=np.float32)
        return cls(vectors, fixed.shape[1], np.maximum(np.append(values, rest), 0), _FAINT * genes)

    @property
    def counts(self) -> Floats:
        """How many directions each entry of `spectrum` stands for."""
        samples, axes = self.vectors.shape
        return np.append(np.ones(axes - self.fixed), samples - axes)

    @property
    def freedom(self) -> int:
        """The directions that the covariates leave, and one if they leave none."""
        return max(len(self.vectors) - self.fixed, 1)

    def adjusted(self, vectors: Floats) -> Floats:
        """What the covariates leave of some columns."""
        fixed = self.vectors[:, : self.fixed]
        return vectors - fixed @ (fixed.T @ vectors)

    def standardized(self, outcome: Floats) -> Floats:
        """What the covariates leave of an outcome, with unit variance; zeros if they leave nothing."""
        residual = self.adjusted(outcome)
        spread = np.sqrt(residual @ residual / self.freedom)
        return residual / spread if spread > 1e-5 * np.abs(outcome).max() else np.zeros(len(outcome))

    def squares(self, rows: Floats) -> Floats:
        """Each row's sum of squares, divided as `spectrum` is."""
        along = np.square(rows @ self.vectors)
        rest = np.maximum(np.einsum("ij,ij->i", rows, rows) - along.sum(axis=1), 0)
        return np.column_stack([along[:, self.fixed :], rest])


@dataclass(frozen=True, eq=False)
class Background:
    """A covariance that is diagonal on `axes`, and infinite along the covariates."""

    axes: Axes
    precisions: Floats  # as `axes.spectrum`
    diffuse: float  # the variance that all genes together explain, factors included

    @classmethod
    def fitted(cls, axes: Axes, squares: Floats) -> Background:
        """The likeliest variances for residuals with these expected `Axes.squares`.

        The first components get a variance of their own. Batches, purity and cell mixtures lie there,
        and without it an outcome that follows them is credited to whichever pathway follows them best.
        """
        counts, spectrum = axes.counts, axes.spectrum
        is_factor = np.arange(len(spectrum)) < min(_FACTORS, len(spectrum) - 1)
        shapes = np.array([np.ones(len(spectrum)), spectrum, is_factor * spectrum])
        totals = shapes @ counts
        sizes = np.array([0.6, 0.3, 0.1]) * max(float(squares.sum()) / axes.freedom, _LEAST_NOISE)
        for _ in range(_VARIANCE_STEPS):
            precisions = 1 / (sizes @ shapes)
            sizes *= shapes @ (squares * precisions**2) / np.maximum(shapes @ (counts * precisions), 1e-12)
            sizes[0], sizes[1:] = max(sizes[0], _LEAST_NOISE), np.minimum(sizes[1:], axes.most_diffuse)
        diffuse = float(sizes[1:] @ totals[1:] / axes.freedom)
        return cls(axes, (1 / (sizes @ shapes)).astype(np.float32), diffuse)

    @classmethod
    def alone(cls, axes: Axes, outcome: Floats) -> Background:
        """Fitted to a standardised outcome, with no single effects."""
        return cls.fitted(axes, axes.squares(outcome[None])[0])

    def resembles(self, other: Background) -> bool:
        return bool(np.abs(np.log(self.precisions / other.precisions)).max() < 0.05)

    def has_shape_of(self, other: Background) -> bool:
        return bool(np.ptp(np.log(self.precisions / other.precisions)) < 0.5)

    def evidence(self, outcome: Floats) -> float:
        """The log likelihood of a standardised outcome, less that under noise alone."""
        squares = self.axes.squares(outcome[None])[0]
        return float(self.axes.counts @ np.log(self.precisions) - squares @ (self.precisions - 1)) / 2

    def uncorrelated(self, rows: Floats) -> Floats:
        """A rotation of some rows, after which `weighted` leaves them orthogonal."""
        rotation = linalg.eigh(self.weighted(rows) @ rows.T, driver="evd", check_finite=False)[1]
        return rotation[:, -rows.shape[1] :].T @ rows

    def weighted(self, rows: Floats) -> Floats:
        """Rows times the inverse of the covariance."""
        vectors, rest = self.axes.vectors, self.precisions[-1]
        lost = rest - np.append(np.zeros(self.axes.fixed, np.float32), self.precisions[:-1])
        return rest * rows - (rows @ vectors * lost) @ vectors.T
