"""A cross-validated lasso of each gene on the same predictors, whose Gram matrices all genes share."""

import math
from typing import NamedTuple

import numpy as np

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.compiled import kernel
from pathsieve.solvers.gram import ACTIVE, Quadratic, minimize, quadratic

PENALTY_STEP = 0.85
_PENALTIES = 57  # down to 1e-4 of the first
_PATIENCE = 6  # penalties past the best one before the search ends
_TOLERANCE = 1e-3  # relative to the penalty


class Predictors(NamedTuple):
    """Centred predictors with the samples sorted by fold. Each `fit` leaves out a fold, the last none."""

    values: Floats  # predictors x samples
    starts: Ints  # each fold's first sample, then the number of samples twice
    means: Floats  # fits x predictors
    spreads: Floats  # likewise
    grams: Floats  # fits x predictors x predictors

    @classmethod
    def of(cls, values: Floats, fold_sizes: Ints) -> "Predictors":
        starts = np.cumsum([0, *fold_sizes, 0])
        whole = values @ values.T
        means, grams = np.empty((len(starts) - 1, len(values))), np.empty((len(starts) - 1, *whole.shape))
        for fit, gram in enumerate(grams):
            held = values[:, starts[fit] : starts[fit + 1]]
            rows = values.shape[1] - held.shape[1]
            means[fit] = -held.sum(axis=1) / rows
            np.subtract(whole, held @ held.T, out=gram)
            gram /= rows
            gram -= np.outer(means[fit], means[fit])
        spreads = np.sqrt(np.maximum(np.einsum("fjj->fj", grams), 0), order="C")
        return cls(np.ascontiguousarray(values), starts, means, spreads, grams)


def explained_shares(predictors: Predictors, genes: Floats, allowed: Mask) -> Floats:
    """For each standardised row of `genes`, the variance that its tuned lasso explains: held out, and fitted.

    `allowed` (genes x predictors) tells which predictors each gene may use.
    """
    values, starts = predictors.values, predictors.starts
    whole = genes @ values.T
    linear = np.empty((len(predictors.grams), *whole.shape))
    means = np.empty(linear.shape[:2])
    for fit in range(len(linear)):
        held = slice(starts[fit], starts[fit + 1])
        rows = genes.shape[1] - (held.stop - held.start)
        means[fit] = -genes[:, held].sum(axis=1) / rows
        linear[fit] = (whole - genes[:, held] @ values[:, held].T) / rows
        linear[fit] -= np.outer(means[fit], predictors.means[fit])
    return _explained_shares(predictors, np.ascontiguousarray(genes), linear, means, allowed)


@kernel
def _explained_shares(
    predictors: Predictors, genes: Floats, linear: Floats, means: Floats, allowed: Mask
) -> Floats:
    problems = []
    # After inlining a comprehension, numba would delete the stores into `problem` below as dead code.
    for gram in predictors.grams:
        problems.append(quadratic(gram))
    last, size = len(problems) - 1, len(predictors.values)
    spreads = predictors.spreads
    shares = np.zeros((len(genes), 2))
    for gene in range(len(genes)):
        largest = 0.0
        for j in range(size):
            largest = max(largest, abs(linear[last, gene, j]) * allowed[gene, j])
        for fit, problem in enumerate(problems):
            for j in range(size):
                problem.coefficients[j], problem.scores[j] = 0.0, linear[fit, gene, j]
                problem.l1[j] = (
                    largest * spreads[fit, j] if allowed[gene, j] and spreads[fit, j] > 1e-6 else math.inf
                )
            problem.counts[:] = 0

        best, least = 0, math.inf
        for step in range(_PENALTIES if largest > 0.0 else 0):
            error = 0.0
            for fit in range(last):
                if _advance(problems[fit], step, largest):
                    error += _held_out_error(predictors, problems[fit], fit, genes[gene], means[fit, gene])
                else:
                    error = math.inf
            if error < least:
                best, least = step, error
            if error == math.inf or step - best == _PATIENCE:
                break
        shares[gene, 0] = max(1.0 - least / genes.shape[1], 0.0)
        final = problems[last]
        for step in range(best + 1):
            _advance(final, step, largest)
        for j in final.active[: final.counts[ACTIVE]]:
            shares[gene, 1] += final.coefficients[j] * (linear[last, gene, j] + final.scores[j])
    return shares


@kernel
def _advance(problem: Quadratic, step: int, largest: float) -> bool:
    for j in range(len(problem.l1) if step else 0):
        problem.l1[j] *= PENALTY_STEP
    return minimize(problem, len(problem.l1), _TOLERANCE * largest * PENALTY_STEP**step)


@kernel
def _held_out_error(predictors: Predictors, problem: Quadratic, fit: int, gene: Floats, mean: float) -> float:
    first, stop = predictors.starts[fit], predictors.starts[fit + 1]
    residuals = gene[first:stop].copy()
    for j in problem.active[: problem.counts[ACTIVE]]:
        column, centre, weight = (
            predictors.values[j, first:stop],
            predictors.means[fit, j],
            problem.coefficients[j],
        )
        for i in range(len(residuals)):
            residuals[i] -= weight * (column[i] - centre)
    total = 0.0
    for residual in residuals:
        total += (residual - mean) ** 2
    return total
