"""Elastic-net paths on bootstrap samples of rows and random subsets of columns.

The columns are held in single precision, whose error is far below the tolerance of a fit.
"""

import math
from typing import NamedTuple

import numpy as np

from pathsieve.base.arrays import Floats, Ints
from pathsieve.compiled import kernel
from pathsieve.solvers.gram import ACTIVE, FACTORED, Quadratic, minimize, quadratic

# A path ends this many penalties past its best out-of-bag loss, if that has clearly risen: where
# columns share a strong factor, the loss lies flat for a while before it falls again.
_PATIENCE, _CLEAR_RISE = 2, 1.15
_TOLERANCE = 5e-3  # relative to the penalty
_FEWEST_ADDED = 32  # columns that may join the working set at once
_MAX_STEPS = 100
_LONGEST_STEP = 3.0  # in any row's log-odds
_SUREST_LOGIT = 20.0
_STALE_CURVATURE = 0.5  # relative change in the row weights at which the Gram matrix is renewed
# Rows that are fitted surely, with under this share of the mean weight, are left out of the Gram matrix.
# It only steers the steps; optimality is checked on all rows.
_FLAT_CURVATURE = 0.1
_USUAL_STEPS = 5  # later ones get the exact Gram matrix
_GRAM_STRIP = 24
_DAMPING = 1 + 1e-5  # on the Gram matrix's diagonal, so that rounding leaves it positive definite
_WORKING, _IN_GRAM = 0, 1  # places in `_Sample.sizes`


class Regression(NamedTuple):
    """The mean loss, plus `sum(ridge b^2 / 2 + penalty * (l1 |b| + l2 b^2 / 2))`."""

    columns: Floats  # one a row, in single precision; the first is all ones
    y: Floats
    is_binary: bool
    l1: Floats
    l2: Floats
    ridge: Floats


class _Sample(NamedTuple):
    """One bootstrap sample's distinct rows. Its columns are reordered so that the working set leads."""

    x: Floats  # one column a row
    weighted: Floats  # room for the working set times the square root of `gram_curvature`
    places: Ints  # of the columns in the regression
    sizes: Ints  # how many columns are in the working set, and how many of those the Gram matrix has
    y: Floats
    shares: Floats  # each row's share of the sample
    predictor: Floats
    residuals: Floats  # times the shares
    curvature: Floats  # of the loss in each row
    gram_curvature: Floats  # as it was when the Gram matrix was begun


@kernel
def fit_paths(
    regression: Regression, counts: Ints, subsets: Ints, penalties: Floats
) -> tuple[Floats, Ints, Ints]:
    """Fit each row of `subsets` (columns) to that row of `counts` (copies of each sample).

    Return the coefficients (fits x penalties x subset), and for each fit the place of its best out-of-bag
    loss and of its last penalty. A path's last converged fit stands for the smaller penalties too.
    The first penalty must keep every penalised column out.
    """
    fits, width = subsets.shape
    paths = np.zeros((fits, len(penalties), width))
    best, last = np.zeros(fits, np.int64), np.zeros(fits, np.int64)
    problem = quadratic(np.empty((width, width)))
    slots = np.empty(len(regression.columns), np.int64)
    space = np.empty((2, width * counts.shape[1]), np.float32)
    for fit in range(fits):
        sample = _gather(regression, counts[fit], subsets[fit], space)
        out_of_bag = np.flatnonzero(counts[fit] == 0)
        for j in range(width):
            slots[subsets[fit, j]], problem.coefficients[j] = j, 0.0
        problem.counts[:] = 0
        least = math.inf
        for step, penalty in enumerate(penalties):
            if regression.is_binary and step > 2:
                _extrapolate(sample, problem, paths[fit, step - 2], slots)
            if not _solve(regression, sample, problem, penalty, _TOLERANCE * min(penalty, penalties[1])):
                break
            for j in problem.active[: problem.counts[ACTIVE]]:
                paths[fit, step, slots[sample.places[j]]] = problem.coefficients[j]
            last[fit] = step
            loss = _out_of_bag_loss(regression, sample, problem, out_of_bag)
            if loss <= least:
                best[fit], least = step, loss
            if step - max(best[fit], 1) >= _PATIENCE and loss > _CLEAR_RISE * least:
                break
        for step in range(last[fit] + 1, len(penalties)):
            for j in range(width):
                paths[fit, step, j] = paths[fit, last[fit], j]
    return paths, best, last


@kernel
def totals(paths: Floats, best: Ints, subsets: Ints, width: int) -> tuple[Floats, Floats, Floats]:
    """Sum over fits, by the regression's columns: coefficients, their presence, and those at `best`."""
    fits, steps, size = paths.shape
    sums, present, at_best = np.zeros((steps, width)), np.zeros((steps, width)), np.zeros(width)
    for fit in range(fits):
        for j in range(size):
            place = subsets[fit, j]
            at_best[place] += paths[fit, best[fit], j]
            for step in range(steps):
                sums[step, place] += paths[fit, step, j]
                present[step, place] += paths[fit, step, j] != 0.0
    return sums, present, at_best


@kernel
def _gather(regression: Regression, counts: Ints, subset: Ints, space: Floats) -> _Sample:
    rows = np.flatnonzero(counts).astype(np.uint32)
    n, width = len(rows), len(subset)
    x, weighted = space[0, : width * n].reshape(width, n), space[1]
    for j in range(width):
        column = regression.columns[subset[j]]
        for i in range(n):
            x[j, i] = column[rows[i]]
    y, shares = np.empty(n), np.empty(n)
    for i in range(n):
        y[i], shares[i] = regression.y[rows[i]], counts[rows[i]] / len(counts)
    sizes, residuals = np.zeros(2, np.int64), np.empty(n, np.float32)
    sample = _Sample(
        x, weighted, subset.copy(), sizes, y, shares, np.zeros(n), residuals, shares.copy(), np.zeros(n)
    )
    _evaluate(sample, regression.is_binary)
    return sample


@kernel
def _evaluate(sample: _Sample, is_binary: bool) -> None:
    y, shares, predictor, residuals = sample.y, sample.shares, sample.predictor, sample.residuals
    if not is_binary:
        for i in range(len(y)):
            residuals[i] = shares[i] * (y[i] - predictor[i])
        return
    curvature = sample.curvature
    for i in range(len(y)):
        # exp(-predictor) as a series to the 64th power, which vectorises where math.exp does not.
        z = min(max(-predictor[i], -_SUREST_LOGIT), _SUREST_LOGIT) / 64
        odds = 1 + z * (1 + z * (1 / 2 + z * (1 / 6 + z * (1 / 24 + z * (1 / 120 + z / 720)))))
        for _ in range(6):
            odds *= odds
        expected = 1.0 / (1.0 + odds)
        curvature[i] = shares[i] * expected * (1.0 - expected)
        residuals[i] = shares[i] * (y[i] - expected)


@kernel
def _extrapolate(sample: _Sample, problem: Quadratic, earlier: Floats, slots: Ints) -> None:
    """Repeat the path's last step, which spares the logistic loss a Newton step."""
    before = problem.coefficients[: sample.sizes[_WORKING]].copy()
    for j, last in enumerate(before):
        guess = 2.0 * last - earlier[slots[sample.places[j]]]
        if guess * last > 0.0:
            problem.coefficients[j] = guess
    _move(sample, problem, before, True)


@kernel
def _solve(
    regression: Regression, sample: _Sample, problem: Quadratic, penalty: float, tolerance: float
) -> bool:
    """Proximal Newton steps on a working set, which grows until no other column would enter."""
    l1, l2, coefficients, scores = problem.l1, problem.l2, problem.coefficients, problem.scores
    for j, place in enumerate(sample.places):
        l1[j] = penalty * regression.l1[place]
        bend = regression.ridge[place] + penalty * regression.l2[place]
        if bend != l2[j]:
            l2[j], problem.counts[FACTORED] = bend, 0
    for step in range(_MAX_STEPS):
        size, worst = sample.sizes[_WORKING], 0.0
        _score(sample, scores, 0, size)
        for j in range(size):
            pull = l2[j] * coefficients[j] + math.copysign(l1[j], coefficients[j])
            worst = max(worst, abs(scores[j] - pull) if coefficients[j] != 0.0 else abs(scores[j]) - l1[j])
        if step == 0 or worst <= tolerance:
            _score(sample, scores, size, len(scores))
            _widen(sample, problem, tolerance)
            if worst <= tolerance and sample.sizes[_WORKING] == size:
                return True
        if _drift(sample) > (_STALE_CURVATURE if step < _USUAL_STEPS else 0.0):
            _restart(sample, problem, _FLAT_CURVATURE if step < _USUAL_STEPS else 0.0)
        _extend_gram(sample, problem.gram)
        before = coefficients[: sample.sizes[_WORKING]].copy()
        if not minimize(problem, len(before), tolerance / 2):
            return False
        _move(sample, problem, before, regression.is_binary)
    return False


@kernel
def _score(sample: _Sample, scores: Floats, first: int, stop: int) -> None:
    if first < stop:
        for j, score in enumerate(np.dot(sample.x[first:stop], sample.residuals)):
            scores[first + j] = score


@kernel
def _widen(sample: _Sample, problem: Quadratic, tolerance: float) -> None:
    """Move the columns that violate optimality most to the end of the working set."""
    scores, l1, size = problem.scores, problem.l1, sample.sizes[_WORKING]
    cut, worst = tolerance, 0.0
    while True:
        violators = 0
        for j in range(size, len(scores)):
            violators += abs(scores[j]) - l1[j] > cut
            worst = max(worst, abs(scores[j]) - l1[j])
        if violators <= max(_FEWEST_ADDED, size) or cut > 0.9 * worst:
            break
        cut += (worst - cut) / 5
    for j in range(size, len(scores)):
        if abs(scores[j]) - l1[j] > cut:
            _swap(sample, problem, j, size)
            size += 1
    sample.sizes[_WORKING] = size


@kernel
def _swap(sample: _Sample, problem: Quadratic, j: int, k: int) -> None:
    one, other = sample.x[j], sample.x[k]
    for i in range(len(one) if j != k else 0):
        one[i], other[i] = other[i], one[i]
    sample.places[j], sample.places[k] = sample.places[k], sample.places[j]
    for values in (problem.scores, problem.coefficients, problem.l1, problem.l2):
        values[j], values[k] = values[k], values[j]


@kernel
def _drift(sample: _Sample) -> float:
    drift, total = 0.0, 0.0
    for i in range(len(sample.y)):
        drift += abs(sample.curvature[i] - sample.gram_curvature[i])
        total += sample.curvature[i]
    return drift / total


@kernel
def _restart(sample: _Sample, problem: Quadratic, flat: float) -> None:
    """Discard the Gram matrix, and the working columns that are neither in the model nor about to be."""
    size = 0
    for j in range(sample.sizes[_WORKING]):
        if problem.coefficients[j] != 0.0 or abs(problem.scores[j]) > 0.8 * problem.l1[j]:
            _swap(sample, problem, j, size)
            size += 1
    sample.sizes[_WORKING], sample.sizes[_IN_GRAM] = size, 0
    least = flat * sample.curvature.mean()
    for i in range(len(sample.y)):
        sample.gram_curvature[i] = sample.curvature[i] if sample.curvature[i] > least else 0.0
    _list_active(problem)


@kernel
def _list_active(problem: Quadratic) -> None:
    problem.counts[:] = 0
    for j, coefficient in enumerate(problem.coefficients):
        if coefficient != 0.0:
            problem.active[problem.counts[ACTIVE]] = j
            problem.counts[ACTIVE] += 1


@kernel
def _extend_gram(sample: _Sample, gram: Floats) -> None:
    size, known = sample.sizes[_WORKING], sample.sizes[_IN_GRAM]
    if known == size:
        return
    rows = np.flatnonzero(sample.gram_curvature).astype(np.uint32)
    roots = np.sqrt(sample.gram_curvature[rows]).astype(np.float32)
    weighted = sample.weighted[: size * len(rows)].reshape(size, len(rows))
    for j in range(known, size):
        column, scaled = sample.x[j], weighted[j]
        if len(rows) == len(column):
            for i in range(len(rows)):
                scaled[i] = roots[i] * column[i]
        else:
            for i in range(len(rows)):
                scaled[i] = roots[i] * column[rows[i]]
    for first in range(known, size, _GRAM_STRIP):  # in strips, which spare most of the upper triangle
        stop = min(first + _GRAM_STRIP, size)
        products = np.dot(weighted[first:stop], weighted[:stop].T)
        for j in range(stop - first):
            row = np.uint64(first + j)
            for k in range(row + np.uint64(1)):
                gram[row, k] = gram[k, row] = products[j, k]
            gram[row, row] *= _DAMPING
    sample.sizes[_IN_GRAM] = size


@kernel
def _move(sample: _Sample, problem: Quadratic, before: Floats, is_binary: bool) -> None:
    """Bring the predictor to the new coefficients, or part of the way if the quadratic model cannot hold."""
    coefficients, changes = problem.coefficients, np.empty(len(before), np.float32)
    for j in range(len(before)):
        changes[j] = coefficients[j] - before[j]
    shift, longest = np.dot(changes, sample.x[: len(before)]), 0.0
    for i in range(len(shift) if is_binary else 0):
        # Only a move against a row's own class can raise the loss, and only once the row is in doubt.
        sign = 2.0 * sample.y[i] - 1.0
        longest = max(longest, -sign * shift[i] - max(sign * sample.predictor[i] - _LONGEST_STEP, 0.0))
    length = _LONGEST_STEP / max(longest, _LONGEST_STEP)
    if length < 1.0:
        for j in range(len(before)):
            coefficients[j] = before[j] + length * changes[j]
        _list_active(problem)
    for i in range(len(shift)):
        sample.predictor[i] += length * shift[i]
    _evaluate(sample, is_binary)


@kernel
def _out_of_bag_loss(regression: Regression, sample: _Sample, problem: Quadratic, rows: Ints) -> float:
    columns, predictor = regression.columns, np.zeros(len(regression.y), np.float32)
    for j in problem.active[: problem.counts[ACTIVE]]:
        coefficient, place = np.float32(problem.coefficients[j]), np.uint64(sample.places[j])
        for i in range(len(predictor)):
            predictor[i] += coefficient * columns[place, i]
    total = 0.0
    for i in rows:
        y, fitted = regression.y[i], predictor[i]
        total += (
            math.log(1.0 + math.exp((1.0 - 2.0 * y) * fitted)) if regression.is_binary else (y - fitted) ** 2
        )
    return total
