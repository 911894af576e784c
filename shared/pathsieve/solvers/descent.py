"""Block coordinate descent on a quadratic model of the loss, with Anderson acceleration.

A block is a run of coefficients c that cost `l1 * |c| + l2 * |c|^2 / 2`, on rows of `bases` that are
orthonormal and centred. A column of the elastic net is a block of one. With many classes, a coefficient
moves one class's logits, and the classes share the rows of `bases`.

With `on_gram`, the same sweeps run on the Hessian in the coefficients, at a cost that does not depend on the
number of samples. The state's residuals are then the scores, and its shift is each coefficient's change
times the number of samples.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from pathsieve.base.arrays import Floats, Ints
from pathsieve.compiled import subroutine
from pathsieve.solvers.losses import MULTICLASS, Loss, curve

_MEMORY = 5  # sweeps between extrapolations
_FLATTEST = 1e-12
_TALL = 8  # samples for each coefficient
_STRIP = 48
_START: Any = np.uint64(0)  # offsets are unsigned, or checks for negative indices would keep loops scalar


class Model(NamedTuple):
    """The penalised quadratic model. Arrays run over blocks, or over coefficients."""

    loss: Loss
    bases: Floats
    sources: Ints  # each coefficient's row of `bases`; unsigned, as is the next
    offsets: Ints  # where its class begins in the predictor
    starts: Ints  # each block's first coefficient, then the number of them
    l1: Floats
    l2: Floats
    limits: Floats  # the largest violation of optimality that each block may keep
    curvature: Floats  # the loss's, when the Hessian was last renewed
    curved: Floats  # the Hessian times each row of `bases`; none with many classes
    eigenvalues: Floats  # of each block's own Hessian
    eigenvectors: Floats  # likewise, one after another; none for a block that takes gradient steps
    eigenvector_starts: Ints
    gram: Floats  # the Hessian in the coefficients, once sweeps have cost as much as it does


@subroutine
def is_tall(model: Model) -> bool:
    return model.loss.code != MULTICLASS and model.bases.shape[1] > _TALL * len(model.sources)


@subroutine
def _fill_hessian(model: Model, first: int, stop: int, hessian: Floats) -> None:
    """The Hessian of the mean loss in a run of coefficients."""
    bases, size, n = model.bases, stop - first, model.bases.shape[1]
    if model.loss.code != MULTICLASS:
        curve(model.loss, model.curvature, bases[first:stop], model.curved[first:stop])
        np.dot(bases[first:stop], model.curved[first:stop].T, hessian)
        for a in range(size):
            for b in range(size):
                hessian[a, b] /= n
        return
    sources, offsets, weighted = model.sources[first:stop], model.offsets[first:stop], np.empty((size, n))
    for a in range(size):
        for i in range(np.uint64(n)):
            weighted[a, i] = bases[sources[a], i] * model.curvature[1, offsets[a] + i]
    np.dot(weighted, weighted.T, hessian)
    for a in range(size):
        own = weighted[a]
        for b in range(a + 1):
            within = row_dot(bases, sources[b], own, _START) if offsets[a] == offsets[b] else 0.0
            hessian[a, b] = hessian[b, a] = (within - hessian[a, b]) / n


@subroutine
def prepare_block(model: Model, block: int) -> None:
    """Store the eigen-decomposition of a block's Hessian, which makes its updates exact."""
    first, stop = model.starts[block], model.starts[block + 1]
    size, n, at = stop - first, model.bases.shape[1], model.eigenvector_starts[block]
    source, offset, weight = model.sources[first], model.offsets[first], 0.0
    if at == model.eigenvector_starts[block + 1]:
        for i in range(np.uint64(n)):
            weight += model.curvature[0, offset + i]
    elif size == 1 and model.loss.code == MULTICLASS:
        for i in range(np.uint64(n)):
            weight += model.curvature[0, offset + i] * model.bases[source, i] ** 2
    elif size == 1:
        curve(model.loss, model.curvature, model.bases[first:stop], model.curved[first:stop])
        weight = row_dot(model.bases, source, model.curved[first], offset)
    else:
        hessian = np.empty((size, size))
        _fill_hessian(model, first, stop, hessian)
        values, vectors = np.linalg.eigh(hessian)
        for a in range(size):
            model.eigenvalues[first + a] = max(values[a], _FLATTEST)
            for b in range(size):
                model.eigenvectors[at + a * size + b] = vectors[b, a]
        return
    model.eigenvalues[first] = max(weight / n, _FLATTEST)


@subroutine
def row_dot(matrix: Floats, row: int, vector: Floats, offset: int) -> float:
    total = 0.0
    for i in range(np.uint64(matrix.shape[1])):
        total += matrix[row, i] * vector[offset + i]
    return total


@subroutine
def add_row(vector: Floats, offset: int, weight: float, matrix: Floats, row: int) -> None:
    for i in range(np.uint64(matrix.shape[1])):
        vector[offset + i] += weight * matrix[row, i]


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
    rows, cells, n = len(scores), move.shape[1], model.bases.shape[1]
    first, stop = model.starts[block], model.starts[block + 1]
    while True:
        assumed = model.eigenvalues[first]
        for j in range(first, stop):
            updated[j] = scores[j] + assumed * state[j]
        norm = block_norm(updated, first, stop)
        shrinkage = (
            (1.0 - model.l1[block] / norm) / (assumed + model.l2[block]) if norm > model.l1[block] else 0.0
        )
        for i in range(cells):
            move[0, i] = move[1, i] = 0.0
        length = 0.0
        for j in range(first, stop):
            updated[j] *= shrinkage
            change = updated[j] - state[j]
            length += change * change
            if on_gram:
                move[0, j] = n * change
                add_row(move[1], _START, change, model.gram, j)
            else:
                add_row(move[0], model.offsets[j], change, model.bases, model.sources[j])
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
    shift, residuals = state[rows : rows + cells], state[rows + cells :]
    for i in range(cells):
        shift[i] += move[0, i]
        residuals[i] -= move[1, i]


@subroutine
def _sweep(
    model: Model, active: Ints, state: Floats, scores: Floats, rotated: Floats, move: Floats, on_gram: bool
) -> float:
    """Update each active block once; return the worst violation met, in units of its limit."""
    bases, sources, offsets, curved = model.bases, model.sources, model.offsets, model.curved
    rows, cells, n = len(scores), move.shape[1], bases.shape[1]
    shift, residuals = state[rows : rows + cells], state[rows + cells :]
    shares, spilled = model.curvature[1], move[0]
    worst = 0.0
    for block in active:
        first, stop = model.starts[block], model.starts[block + 1]
        l1, l2 = model.l1[block], model.l2[block]
        for j in range(first, stop):
            scores[j] = residuals[j] if on_gram else row_dot(bases, sources[j], residuals, offsets[j]) / n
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
                add_row(residuals, _START, -change, model.gram, j)
            elif cells == n:
                for i in range(n):
                    shift[i] += change * bases[j, i]
                    residuals[i] -= change * curved[j, i]
            else:  # what one class gains, all lose in proportion to their shares
                source, offset = sources[j], offsets[j]
                for i in range(np.uint64(n)):
                    shift[offset + i] += change * bases[source, i]
                for i in range(np.uint64(n)):
                    spilled[i] = change * bases[source, i] * shares[offset + i]
                    residuals[offset + i] -= spilled[i]
                for other in range(0, cells, n):
                    for i in range(np.uint64(n)):
                        residuals[np.uint64(other) + i] += spilled[i] * shares[np.uint64(other) + i]
    return worst


@subroutine
def _model_value(model: Model, active: Ints, state: Floats, start_residuals: Floats) -> float:
    rows, cells = len(model.sources), len(start_residuals)
    gain = 0.0
    for i in range(cells):
        gain += state[rows + i] * (start_residuals[i] + state[rows + cells + i])
    return penalty_of(model, active, state) - 0.5 * gain / model.bases.shape[1]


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
    rows = len(model.sources)
    cells = (len(state) - rows) // 2
    scores, rotated, guess = np.empty(rows), np.empty(rows), np.empty(len(state))
    move = np.empty((2, cells))
    start_residuals = state[rows + cells :].copy()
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
    """On tall data, single precision steers the steps as well, and strips spare the upper triangle."""
    rows, n = model.bases.shape
    if not is_tall(model):
        _fill_hessian(model, 0, len(model.sources), model.gram)
        return
    bases, curved, line = np.empty((rows, n), np.float32), np.empty((_STRIP, n), np.float32), np.empty((1, n))
    for first in range(0, rows, _STRIP):
        stop = min(first + _STRIP, rows)
        for a in range(first, stop):
            curve(model.loss, model.curvature, model.bases[a : a + 1], line)
            for i in range(n):
                bases[a, i], curved[a - first, i] = model.bases[a, i], line[0, i]
        products = np.dot(curved[: stop - first], bases[:stop].T)
        for a in range(first, stop):
            for b in range(a + 1):
                model.gram[a, b] = model.gram[b, a] = products[a - first, b] / n
            model.gram[a, a] *= 1 + 1e-6  # rounding must leave it positive definite


@subroutine
def minimize_on_gram(model: Model, active: Ints, state: Floats, goal: float, max_sweeps: int) -> int:
    """As `minimize_model`, but for leaving the state's residuals as they were."""
    bases, sources, offsets = model.bases, model.sources, model.offsets
    rows, cells = len(sources), model.curvature.shape[1]
    small, shift, residuals = np.zeros(3 * rows), state[rows : rows + cells], state[rows + cells :]
    for j in range(rows):
        small[j] = state[j]
    for block in active:
        for j in range(model.starts[block], model.starts[block + 1]):
            small[2 * rows + j] = row_dot(bases, sources[j], residuals, offsets[j]) / bases.shape[1]
    sweeps = minimize_model(model, active, small, goal, max_sweeps, True)
    for j in range(rows):
        if small[j] != state[j]:
            add_row(shift, offsets[j], small[j] - state[j], bases, sources[j])
            state[j] = small[j]
    return sweeps
