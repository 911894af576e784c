"""Block coordinate descent on a quadratic model of the loss, with Anderson acceleration.

A block is a run of rows of `bases`, orthonormal and centred, whose coefficients c cost
`l1 * |c| + l2 * |c|^2 / 2`. A column of the elastic net is a block of one row.

With `on_gram`, the same sweeps run on the Hessian in the coefficients, at a cost that does not depend on the
number of samples. The state's residuals are then the scores, and its shift is each coefficient's change
times their number.
"""

import math
from typing import NamedTuple

import numpy as np

from pathsieve.base.arrays import Floats, Ints
from pathsieve.compiled import subroutine
from pathsieve.solvers.losses import Loss, curve

_MEMORY = 5  # sweeps between extrapolations
_FLATTEST = 1e-12


class Model(NamedTuple):
    """The penalised quadratic model. Arrays run over blocks, or over the rows of `bases`."""

    loss: Loss
    bases: Floats
    starts: Ints  # each block's first row, then the number of rows
    l1: Floats
    l2: Floats
    limits: Floats  # the largest violation of optimality that each block may keep
    curvature: Floats  # the loss's, when the Hessian was last renewed
    curved: Floats  # the Hessian times each row of `bases`
    eigenvalues: Floats  # of each block's own Hessian
    eigenvectors: Floats  # likewise, one after another; none for a block that takes gradient steps
    eigenvector_starts: Ints
    gram: Floats  # `bases @ curved.T / n`, once sweeps have cost as much as it does


@subroutine
def prepare_block(model: Model, block: int) -> None:
    """Store the eigen-decomposition of a block's Hessian, which makes its updates exact."""
    first, stop = model.starts[block], model.starts[block + 1]
    size, n = stop - first, model.bases.shape[1]
    if model.eigenvector_starts[block] == model.eigenvector_starts[block + 1]:
        weight = 0.0
        for i in range(n):
            weight += model.curvature[0, i]
        model.eigenvalues[first] = weight / n
        return
    curve(model.loss, model.curvature, model.bases[first:stop], model.curved[first:stop])
    if size == 1:
        model.eigenvalues[first] = max(row_dot(model.bases, first, model.curved[first]) / n, _FLATTEST)
        return
    values, vectors = np.linalg.eigh(np.dot(model.bases[first:stop], model.curved[first:stop].T))
    at = model.eigenvector_starts[block]
    for a in range(size):
        model.eigenvalues[first + a] = max(values[a] / n, _FLATTEST)
        for b in range(size):
            model.eigenvectors[at + a * size + b] = vectors[b, a]


@subroutine
def row_dot(matrix: Floats, row: int, vector: Floats) -> float:
    total = 0.0
    for i in range(len(vector)):
        total += matrix[row, i] * vector[i]
    return total


@subroutine
def _add_row(vector: Floats, weight: float, matrix: Floats, row: int) -> None:
    for i in range(len(vector)):
        vector[i] += weight * matrix[row, i]


@subroutine
def block_norm(values: Floats, first: int, stop: int) -> float:
    total = 0.0
    for j in range(first, stop):
        total += values[j] * values[j]
    return math.sqrt(total)


@subroutine
def violation(scores: Floats, coefficients: Floats, first: int, stop: int, l1: float, l2: float) -> float:
    """How far a block's scores (its negative gradient) are from what optimality demands."""
    norm = block_norm(coefficients, first, stop)
    if norm == 0.0:
        return block_norm(scores, first, stop) - l1
    pull = l2 + l1 / norm
    total = 0.0
    for j in range(first, stop):
        gap = scores[j] - pull * coefficients[j]
        total += gap * gap
    return math.sqrt(total)


@subroutine
def penalty_of(model: Model, active: Ints, coefficients: Floats) -> float:
    total = 0.0
    for block in active:
        norm = block_norm(coefficients, model.starts[block], model.starts[block + 1])
        total += norm * (model.l1[block] + 0.5 * model.l2[block] * norm)
    return total


@subroutine
def _solve_block(model: Model, block: int, coefficients: Floats, scores: Floats, rotated: Floats) -> None:
    """Replace a block's `scores` by the coefficients that minimise the model over that block."""
    first, stop = model.starts[block], model.starts[block + 1]
    size, at = stop - first, model.eigenvector_starts[block]
    l1, l2 = model.l1[block], model.l2[block]
    for a in range(size):
        total = 0.0
        for b in range(size):
            target = scores[first + b] + model.eigenvalues[first + a] * coefficients[first + b]
            total += model.eigenvectors[at + a * size + b] * target
        rotated[first + a] = total
    for j in range(first, stop):
        scores[j] = 0.0
    if block_norm(rotated, first, stop) <= l1:
        return
    # Newton's method for the solution's norm, on a concave equation: it rises to the root.
    norm = 0.0 if l1 > 0.0 else 1.0
    for _ in range(50 if l1 > 0.0 else 0):
        squares, slope = 0.0, 0.0
        for j in range(first, stop):
            bend = model.eigenvalues[j] + l2
            inverse = 1.0 / (bend * norm + l1)
            square = rotated[j] * inverse * rotated[j] * inverse
            squares += square
            slope += square * bend * inverse
        rise = squares * (math.sqrt(squares) - 1.0) / slope
        norm += rise
        if rise <= 1e-7 * norm:
            break
    for a in range(size):
        along = rotated[first + a] * norm / ((model.eigenvalues[first + a] + l2) * norm + l1)
        for b in range(size):
            scores[first + b] += along * model.eigenvectors[at + a * size + b]


@subroutine
def _gradient_step(
    model: Model, block: int, state: Floats, scores: Floats, updated: Floats, move: Floats, on_gram: bool
) -> None:
    """Update a large block with one number for its Hessian: the curvature met on its last step."""
    rows, n = len(scores), move.shape[1]
    first, stop = model.starts[block], model.starts[block + 1]
    while True:
        assumed = model.eigenvalues[first]
        for j in range(first, stop):
            updated[j] = scores[j] + assumed * state[j]
        norm = block_norm(updated, first, stop)
        shrinkage = (
            (1.0 - model.l1[block] / norm) / (assumed + model.l2[block]) if norm > model.l1[block] else 0.0
        )
        for i in range(n):
            move[0, i] = move[1, i] = 0.0
        length = 0.0
        for j in range(first, stop):
            updated[j] *= shrinkage
            change = updated[j] - state[j]
            length += change * change
            if on_gram:
                move[0, j] = n * change
                _add_row(move[1], change, model.gram, j)
            else:
                _add_row(move[0], change, model.bases, j)
        if length == 0.0:
            return
        if not on_gram:
            curve(model.loss, model.curvature, move[:1], move[1:])
        met = np.dot(move[0], move[1]) / (n * length)
        if not met > 1.5 * assumed:  # below twice the assumed curvature, the step is a descent
            break
        model.eigenvalues[first] = met
    model.eigenvalues[first] = max(met, 0.8 * assumed, _FLATTEST)
    for j in range(first, stop):
        state[j] = updated[j]
    shift, residuals = state[rows : rows + n], state[rows + n :]
    for i in range(n):
        shift[i] += move[0, i]
        residuals[i] -= move[1, i]


@subroutine
def _sweep(
    model: Model, active: Ints, state: Floats, scores: Floats, rotated: Floats, move: Floats, on_gram: bool
) -> float:
    """Update each active block once; return the worst violation met, in units of its limit."""
    bases, curved = model.bases, model.curved
    rows, n = len(scores), move.shape[1]
    shift, residuals = state[rows : rows + n], state[rows + n :]
    worst = 0.0
    for block in active:
        first, stop = model.starts[block], model.starts[block + 1]
        l1, l2 = model.l1[block], model.l2[block]
        for j in range(first, stop):
            scores[j] = residuals[j] if on_gram else row_dot(bases, j, residuals) / n
        excess = violation(scores, state, first, stop, l1, l2)
        if excess <= 0.0:
            continue
        worst = max(worst, excess / model.limits[block])
        if model.eigenvector_starts[block] == model.eigenvector_starts[block + 1]:
            _gradient_step(model, block, state, scores, rotated, move, on_gram)
            continue
        if stop - first == 1:
            target = scores[first] + model.eigenvalues[first] * state[first]
            shrunk = math.copysign(max(abs(target) - l1, 0.0), target)
            scores[first] = shrunk / (model.eigenvalues[first] + l2)
        else:
            _solve_block(model, block, state, scores, rotated)
        for j in range(first, stop):
            change = scores[j] - state[j]
            state[j] = scores[j]
            if on_gram:
                shift[j] += n * change
                _add_row(residuals, -change, model.gram, j)
                continue
            for i in range(n):
                shift[i] += change * bases[j, i]
                residuals[i] -= change * curved[j, i]
    return worst


@subroutine
def _model_value(model: Model, active: Ints, state: Floats, start_residuals: Floats) -> float:
    rows, n = len(model.bases), len(start_residuals)
    gain = 0.0
    for i in range(n):
        gain += state[rows + i] * (start_residuals[i] + state[rows + n + i])
    return penalty_of(model, active, state) - 0.5 * gain / n


@subroutine
def _extrapolate(history: Floats, rows: int, guess: Floats) -> None:
    """Anderson's guess at the limit of the last sweeps: the mix of them whose steps cancel best."""
    steps = np.empty((_MEMORY, rows))
    for a in range(_MEMORY):
        for j in range(rows):
            steps[a, j] = history[a + 1, j] - history[a, j]
    values, vectors = np.linalg.eigh(np.dot(steps, steps.T))
    mix = np.zeros(_MEMORY)
    total = 0.0
    for a in range(_MEMORY):
        along = 0.0
        for b in range(_MEMORY):
            along += vectors[b, a]
        for b in range(_MEMORY):
            part = vectors[b, a] * along / (abs(values[a]) / values[_MEMORY - 1] + 1e-10)
            mix[b] += part
            total += part
    for j in range(len(guess)):
        guess[j] = history[_MEMORY, j]
    for a in range(_MEMORY - 1):
        for j in range(len(guess)):
            guess[j] += mix[a] / total * (history[a + 1, j] - history[_MEMORY, j])


@subroutine
def minimize_model(
    model: Model, active: Ints, state: Floats, goal: float, max_sweeps: int, on_gram: bool
) -> int:
    """Sweep until no violation exceeds `goal` times its limit; return the number of sweeps.

    `state` holds the coefficients, the change in the linear predictor, and the model's residuals.
    All three are linear in the first, so they are extrapolated together.
    """
    rows = len(model.bases)
    n = (len(state) - rows) // 2
    scores, rotated, guess = np.empty(rows), np.empty(rows), np.empty(len(state))
    move = np.empty((2, n))
    start_residuals = state[rows + n :].copy()
    history = np.empty((_MEMORY + 1, len(state)))
    stored = 0
    for sweep in range(max_sweeps):
        if _sweep(model, active, state, scores, rotated, move, on_gram) <= goal:
            return sweep + 1
        for j in range(len(state)):
            history[stored, j] = state[j]
        stored += 1
        if stored > _MEMORY:
            stored = 0
            _extrapolate(history, rows, guess)
            current = _model_value(model, active, state, start_residuals)
            if _model_value(model, active, guess, start_residuals) < current:
                for j in range(len(state)):
                    state[j] = guess[j]
    return max_sweeps


@subroutine
def fill_gram(model: Model) -> None:
    curve(model.loss, model.curvature, model.bases, model.curved)
    np.dot(model.bases, model.curved.T, model.gram)
    rows, n = model.bases.shape
    for a in range(rows):
        for b in range(rows):
            model.gram[a, b] /= n


@subroutine
def minimize_on_gram(model: Model, active: Ints, state: Floats, goal: float, max_sweeps: int) -> int:
    """As `minimize_model`, but for leaving the state's residuals as they were."""
    rows, n = model.bases.shape
    small = np.zeros(3 * rows)
    for j in range(rows):
        small[j], small[2 * rows + j] = state[j], row_dot(model.bases, j, state[rows + n :]) / n
    sweeps = minimize_model(model, active, small, goal, max_sweeps, True)
    for j in range(rows):
        if small[j] != state[j]:
            _add_row(state[rows : rows + n], small[j] - state[j], model.bases, j)
            state[j] = small[j]
    return sweeps
