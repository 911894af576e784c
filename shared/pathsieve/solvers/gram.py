"""The elastic net on a Gram matrix, by an active-set method, for use inside other kernels.

It suits thousands of small fits to strongly correlated columns, where coordinate descent crawls and
`fit_path` would spend its time in Python. A Cholesky factor of the active columns is kept between calls.
"""

import math
from typing import NamedTuple

import numpy as np

from pathsieve.base.arrays import Floats, Ints
from pathsieve.compiled import kernel

ACTIVE, FACTORED = 0, 1  # places in `Quadratic.counts`
_SMALLEST_PIVOT = 1e-10  # of a column's own square; a dependent column then pushes another out
_MAX_ROUNDS = 1000
# Unsigned indices spare numba its test for negative ones, which keeps loops from vectorising.
_index = np.uint64


class Quadratic(NamedTuple):
    """The problem `b' gram b / 2 - c' b + sum(l1 |b| + l2 b^2 / 2)`, and how far it is solved.

    After changing `gram` or `l2`, set `counts[FACTORED]` to zero.
    """

    gram: Floats
    l1: Floats
    l2: Floats
    coefficients: Floats
    scores: Floats  # c - gram b
    active: Ints  # the columns with a coefficient, in the factor's order
    counts: Ints  # how many are active, and how many of those the factor covers
    factor: Floats  # upper triangular, with its diagonal inverted
    scratch: Floats  # 3 x columns
    entering: Ints


@kernel
def quadratic(gram: Floats) -> Quadratic:
    """An empty problem on `gram`, which is not copied."""
    size = len(gram)
    l1, l2, coefficients, scores = np.zeros(size), np.zeros(size), np.zeros(size), np.zeros(size)
    active, entering, counts = np.empty(size, np.int64), np.empty(size, np.int64), np.zeros(2, np.int64)
    factor, scratch = np.empty((size, size)), np.zeros((3, size))
    return Quadratic(gram, l1, l2, coefficients, scores, active, counts, factor, scratch, entering)


@kernel
def minimize(problem: Quadratic, size: int, tolerance: float) -> bool:
    """Solve over the first `size` columns, until no score is further than `tolerance` from optimal."""
    for _ in range(_MAX_ROUNDS):
        moved = _solve_active(problem, size, tolerance)
        if not _admit(problem, size, tolerance) and not moved:
            return True
    return False


@kernel
def _admit(problem: Quadratic, size: int, tolerance: float) -> bool:
    """Let in the columns that violate optimality, worst first, each with a coordinate step."""
    gram, l1, scores, entering = problem.gram, problem.l1, problem.scores, problem.entering
    coefficients, counts = problem.coefficients, problem.counts
    waiting, before = 0, counts[ACTIVE]
    for j in range(size):
        if abs(scores[j]) > l1[j] + tolerance and coefficients[j] == 0.0:
            entering[waiting] = j
            waiting += 1
    while waiting:
        best, worst = -1, tolerance
        for k in range(waiting):
            excess = abs(scores[_index(entering[k])]) - l1[_index(entering[k])]
            if excess > worst:
                best, worst = k, excess
        if best < 0:
            break
        j, waiting = entering[best], waiting - 1
        entering[best] = entering[waiting]
        step = math.copysign(worst, scores[j]) / (gram[j, j] + problem.l2[j])
        coefficients[j] = step
        for i in range(size):
            scores[i] -= step * gram[j, i]
        problem.active[counts[ACTIVE]] = j
        counts[ACTIVE] += 1
    return counts[ACTIVE] > before


@kernel
def _solve_active(problem: Quadratic, size: int, tolerance: float) -> bool:
    """Take Newton steps with the signs held, dropping each column that reaches zero on the way."""
    gram, l1, l2, factor = problem.gram, problem.l1, problem.l2, problem.factor
    coefficients, scores, active = problem.coefficients, problem.scores, problem.active
    gaps, direction, changes = problem.scratch[0], problem.scratch[1], problem.scratch[2]
    count, unsolved = problem.counts[ACTIVE], False
    for k in range(count):
        j = _index(active[k])
        gaps[k] = scores[j] - l2[j] * coefficients[j] - math.copysign(l1[j], coefficients[j])
        unsolved |= abs(gaps[k]) > tolerance
    if not unsolved:
        return False
    _extend_factor(gram, l2, active, factor, problem.counts[FACTORED], count)
    _solve_lower(factor, gaps, count)
    length = 0.0
    while length < 1.0:
        _solve_upper(factor, gaps, direction, count)
        length, blocking = 1.0, -1
        for k in range(count):
            j = _index(active[k])
            if l1[j] > 0.0 and coefficients[j] * (coefficients[j] + length * direction[k]) < 0.0:
                length, blocking = -coefficients[j] / direction[k], k
        for k in range(count - 1, -1, -1):
            j = _index(active[k])
            step = -coefficients[j] if k == blocking else length * direction[k]
            coefficients[j] += step
            changes[j] += step
            gaps[k] *= 1.0 - length
            if coefficients[j] == 0.0:
                _drop(factor, active, gaps, k, count)
                count -= 1
    problem.counts[:] = count
    for column in range(size):
        step, changes[column] = changes[column], 0.0
        if step != 0.0:
            for i in range(size):
                scores[i] -= step * gram[column, i]
    return True


@kernel
def _extend_factor(gram: Floats, l2: Floats, active: Ints, factor: Floats, first: int, stop: int) -> None:
    """Add the active columns from `first` on, one row of the factor after another."""
    for i in range(stop if first < stop else 0):
        j, start = _index(active[i]), _index(max(i, first))
        for k in range(start, _index(stop)):
            factor[i, k] = gram[j, _index(active[k])]
        for m in range(0, i - 3, 4):
            a, b, c, d = factor[m, i], factor[m + 1, i], factor[m + 2, i], factor[m + 3, i]
            for k in range(start, _index(stop)):
                factor[i, k] -= (
                    a * factor[m, k] + b * factor[m + 1, k] + c * factor[m + 2, k] + d * factor[m + 3, k]
                )
        for m in range(i - i % 4, i):
            a = factor[m, i]
            for k in range(start, _index(stop)):
                factor[i, k] -= a * factor[m, k]
        if i >= first:
            factor[i, i] = 1.0 / math.sqrt(max(factor[i, i] + l2[j], _SMALLEST_PIVOT * gram[j, j]))
        inverse = factor[i, i]
        for k in range(_index(max(i + 1, first)), _index(stop)):
            factor[i, k] *= inverse


@kernel
def _solve_lower(factor: Floats, vector: Floats, count: int) -> None:
    for i in range(count):
        value = vector[i] = vector[i] * factor[i, i]
        for k in range(_index(i + 1), _index(count)):
            vector[k] -= value * factor[i, k]


@kernel
def _solve_upper(factor: Floats, vector: Floats, solution: Floats, count: int) -> None:
    for i in range(count - 1, -1, -1):
        total = vector[i]
        for k in range(_index(i + 1), _index(count)):
            total -= factor[i, k] * solution[k]
        solution[i] = total * factor[i, i]


@kernel
def _drop(factor: Floats, active: Ints, half_solved: Floats, place: int, count: int) -> None:
    """Remove a column, and restore the triangle by Givens rotations, which `half_solved` follows."""
    for i in range(place + 1):
        for k in range(_index(place), _index(count - 1)):
            factor[i, k] = factor[i, k + _index(1)]
    for i in range(place, count - 1):
        active[i] = active[i + 1]
        top, below = factor[i, i], 1.0 / factor[i + 1, i + 1]
        inverse = factor[i, i] = 1.0 / math.sqrt(top * top + below * below)
        cosine, sine = top * inverse, below * inverse
        for k in range(_index(i + 1), _index(count - 1)):
            top, below = factor[i, k], factor[i + 1, k + _index(1)]
            factor[i, k], factor[i + 1, k] = cosine * top + sine * below, cosine * below - sine * top
        top, below = half_solved[i], half_solved[i + 1]
        half_solved[i], half_solved[i + 1] = cosine * top + sine * below, cosine * below - sine * top
