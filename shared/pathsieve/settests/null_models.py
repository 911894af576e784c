"""Null models for score tests: covariates alone, or with the genes' main effects as one random effect."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from pathsieve.base.arrays import Floats
from pathsieve.settests.lanczos import sketch_spectrum
from pathsieve.settests.likelihoods import LIKELIHOODS, Likelihood, Linearized
from pathsieve.stats.gram import DOUBLE_NOISE, gram_factor, gram_of

_MAX_ITERATIONS = 100
_MAX_HALVINGS = 20
_FIRST_REACH = 5.0  # of a step, in log odds or log hazard
# A wider random effect is decomposed only once, at weights that were found from sketches of it.
_WIDEST_DECOMPOSED = 2000


@dataclass(frozen=True)
class NullModel:
    """A fitted null, as a map to coordinates in which the residuals are uncorrelated with variance 1.

    Columns Z have the scores `whiten(Z).T @ residuals`, with covariance `whiten(Z).T @ whiten(Z)`.
    """

    root: Callable[[Floats], Floats]
    directions: Floats
    shrinkage: Floats
    residuals: Floats
    dispersion: float
    predictor: Floats
    unexplained: float  # the deviance, as a share of that with an intercept alone
    converged: bool

    def whiten(self, columns: Floats) -> Floats:
        """Weight the rows, remove the covariates, and shrink what the random effect could explain."""
        rooted = self.root(columns)
        return rooted - self.directions @ (self.shrinkage[:, None] * (self.directions.T @ rooted))


def main_effect_factor(blocks: Iterable[Floats]) -> Floats:
    """F with F F' = G G' / p and at most min(n, p) columns, from column blocks of the centred genes G."""
    held: list[Floats] = []
    gram: Floats | None = None
    count = 0
    for block in blocks:
        held.append(np.asarray(block, dtype=np.float64))
        count += block.shape[1]
        if count > len(block):
            gram, held = gram_of(held, len(block), np.float64) + (0 if gram is None else gram), []
    if gram is None:
        return np.hstack(held) / np.sqrt(max(count, 1))
    return gram_factor(gram / count, DOUBLE_NOISE)


def fit_null(y: Floats, outcome: str, covariates: Floats, factor: Floats | None = None) -> NullModel:
    """As `fit_likelihood`, for the `outcome` that is a key of `LIKELIHOODS`."""
    return fit_likelihood(LIKELIHOODS[outcome], y, covariates, factor)


def fit_likelihood(likelihood: Likelihood, y: Floats, covariates: Floats, factor: Floats | None) -> NullModel:
    """Fit y on an intercept, `covariates`, and a random effect with covariance tau `factor` `factor`'.

    tau is found by REML, inside penalised quasi-likelihood (Breslow and Clayton 1993) unless the
    outcome is continuous.
    """
    free_scale = likelihood.has_free_scale
    fixed = orthonormal(covariates - covariates.mean(axis=0), 1e-9)
    if likelihood.has_intercept:
        fixed = np.column_stack([np.full(len(y), len(y) ** -0.5), fixed])
    if factor is None:
        factor = np.empty((len(y), 0))
    predictor, effects = likelihood.start(y), np.zeros(factor.shape[1])
    # Tight enough to carry a separated sample past log odds of 20, but not to 38, where rounding rules.
    tolerance = 1e-4 if factor.size else 1e-11

    state = likelihood.at(y, predictor)
    total = len(y) * float(y.var()) if free_scale else state.deviance
    largest_tau = np.inf if free_scale else 3.0
    sketched = not free_scale and factor.shape[1] > _WIDEST_DECOMPOSED
    for _ in range(_MAX_ITERATIONS):
        step = _MixedFit(state, predictor, fixed, factor, free_scale, largest_tau, sketched)
        # One surprising outcome can give the linearised model a false peak at a huge tau, so grow slowly.
        largest_tau = max(3 * step.tau, 1.0)
        move, effects_move = step.predictor - predictor, step.effects - effects
        converged = free_scale or np.sum(state.root(move[:, None]) ** 2) < tolerance
        if converged:
            break
        # Newton's step overshoots when a class is rare, so halve it until the penalised deviance falls.
        before = state.deviance + step.penalty(effects)
        # Far out the deviance is flat, and a leap that lowers it could never find its way back.
        longest = min(max(_FIRST_REACH, np.ptp(predictor)) / np.abs(move).max(), 1.0)
        for fraction in longest * 0.5 ** np.arange(_MAX_HALVINGS):
            state = likelihood.at(y, predictor + fraction * move)
            if state.deviance + step.penalty(effects + fraction * effects_move) <= before + 1e-9:
                break
        predictor, effects = predictor + fraction * move, effects + fraction * effects_move
    if sketched:
        step = _MixedFit(state, predictor, fixed, factor, free_scale, largest_tau, sketched=False)
    null = step.null_model(float(likelihood.at(y, step.predictor).deviance / total), bool(converged))
    return _rescaled(null) if likelihood.needs_rescaling and factor.size else null


def _rescaled(null: NullModel) -> NullModel:
    """Make a logistic mixed model's residuals as large as it expects, which they fall short of.

    Quasi-likelihood overstates their variance when genes predict well, and the test would lose power.
    """
    deviations = null.root(np.ones((len(null.residuals), 1)))[:, 0]
    shrunk = null.residuals - null.directions @ (null.shrinkage * (null.directions.T @ null.residuals))
    lengths = np.square(null.directions).sum(axis=0)
    kept = 1 - np.square(null.directions) @ (null.shrinkage * (2 - null.shrinkage * lengths))
    dispersion = float(np.square(deviations * shrunk).sum() / (deviations**2 @ kept))
    return replace(null, residuals=null.residuals / np.sqrt(dispersion), dispersion=dispersion)


class _MixedFit:
    """The REML fit of one linear mixed model: the likelihood linearised at `predictor`."""

    def __init__(
        self,
        state: Linearized,
        predictor: Floats,
        fixed: Floats,
        factor: Floats,
        free_scale: bool,
        largest_tau: float,
        sketched: bool,
    ) -> None:
        self.root, self.free_scale = state.root, free_scale
        working = state.root(predictor[:, None])[:, 0] + state.residuals
        design, rooted = state.root(fixed), state.root(factor)
        self.basis = orthonormal(design, 1e-12)
        self.response = working - self.basis @ (self.basis.T @ working)
        self.random = rooted - self.basis @ (self.basis.T @ rooted)
        self.freedom = len(working) - self.basis.shape[1]
        scores = self.random.T @ self.response
        if sketched:
            spectrum, self.rotation, self.counts = sketch_spectrum(self.random, scores)
        else:
            spectrum, self.rotation = np.linalg.eigh(self.random.T @ self.random)
            self.counts = np.ones(len(spectrum))
        self.spectrum = np.maximum(spectrum, 0.0)
        self.scores = self.rotation.T @ scores
        self.tau = self._best_tau(largest_tau) if self.spectrum.any() else 0.0
        self.effects = self.rotation @ (self.tau * self.scores / (1 + self.tau * self.spectrum))
        slopes = np.linalg.lstsq(design, working - rooted @ self.effects, rcond=1e-12)[0]
        self.predictor = fixed @ slopes + factor @ self.effects

    def penalty(self, effects: Floats) -> float:
        return float(effects @ effects / self.tau) if self.tau else 0.0

    def _best_tau(self, largest: float) -> float:
        """Search a log grid, then finer ones: the restricted likelihood can have several peaks."""
        even = self.freedom / (
            self.counts @ self.spectrum
        )  # the random effect and the noise have equal variance
        top = min(1e4 * even, largest)
        grid = np.geomspace(1e-4 * min(even, top), top, 33)
        for _ in range(5):
            inflation = 1 + grid[:, None] * self.spectrum
            squares = self.response @ self.response - grid * (self.scores**2 / inflation).sum(axis=1)
            misfit = self.freedom * np.log(np.maximum(squares, 1e-300)) if self.free_scale else squares
            best = int(np.argmin(misfit + np.log(inflation) @ self.counts))
            tau = float(grid[best])
            grid = np.geomspace(grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)], 21)
        return tau

    def null_model(self, unexplained: float, converged: bool) -> NullModel:
        spread = np.sqrt(1 + self.tau * self.spectrum)
        shrinkage = self.tau / (spread * (1 + spread))  # (1 - 1/spread) / spectrum, also at 0
        directions = self.random @ self.rotation
        residuals = self.response - directions @ (shrinkage * self.scores)
        dispersion = float(residuals @ residuals) / max(self.freedom, 1) if self.free_scale else 1.0
        return NullModel(
            root=self.root,
            directions=np.hstack([self.basis, directions]),
            shrinkage=np.concatenate([np.ones(self.basis.shape[1]), shrinkage]),
            residuals=residuals / np.sqrt(dispersion or 1.0),
            dispersion=dispersion,
            predictor=self.predictor,
            unexplained=unexplained,
            converged=converged,
        )


def orthonormal(columns: Floats, tolerance: float) -> Floats:
    """A basis of the columns' span, whatever their units."""
    lengths = np.linalg.norm(columns, axis=0)
    vectors, values, _ = np.linalg.svd(columns[:, lengths > 0] / lengths[lengths > 0], full_matrices=False)
    return vectors[:, values > tolerance]
