"""Proximal Newton steps down a run of penalties, on the blocks of a working set."""

import math
from typing import NamedTuple

import numpy as np

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.compiled import kernel, subroutine
from pathsieve.solvers.descent import (
    Model,
    add_row,
    block_norm,
    fill_gram,
    is_tall,
    minimize_model,
    minimize_on_gram,
    penalty_of,
    prepare_block,
    row_dot,
    violation,
)
from pathsieve.solvers.losses import CONTINUOUS, Loss, evaluate

_STALE_CURVATURE = 0.15  # relative change in the row weights at which the Hessian is renewed
_MAX_HALVINGS = 50
_SWEEPS_A_STEP = 300
_USUAL_STEPS = 3
_GRAM_ENTRIES_AN_UPDATE = 20  # this many cost as much as updating one coefficient over the samples
_LARGEST_EXACT = 16  # larger penalised blocks take gradient steps, which need no eigenvectors


class Run(NamedTuple):
    """Solutions, one a row. The first two rows are known, and give the rest their start."""

    penalties: Floats
    coefficients: Floats
    intercepts: Floats
    losses: Floats
    residuals: Floats


class Layout(NamedTuple):
    """A working set's coefficients, led by a block of unpenalised columns and one of classes' intercepts."""

    sizes: Ints  # by block
    sources: Ints  # by coefficient: its row of the bases
    classes: Ints  # and the class whose logits it moves


class Settings(NamedTuple):
    concavity: float  # 1 / gamma of MCP; 0 for convex penalties
    free_l2: float  # on the first block, the unpenalised one, at every penalty
    tolerance: float
    max_sweeps: int
    saturated_loss: float
    residual_floor: float  # keeps the limits above zero when a fit is perfect


class Workspace(NamedTuple):
    predictor: Floats
    curvature: Floats
    prepared: Mask  # the blocks whose part of the model's Hessian has been computed
    active: Ints
    state: Floats
    updates: Ints  # one number: updates since the Hessian was renewed, or -1 once it has a Gram matrix


@subroutine
def _set_penalty(
    model: Model, l1: Floats, l2: Floats, penalty: float, settings: Settings, coefficients: Floats
) -> float:
    """Give the model the penalty's tangent at `coefficients`; return the penalty's value there."""
    total, concavity = 0.0, settings.concavity
    for block in range(len(l1)):
        norm = block_norm(coefficients, model.starts[block], model.starts[block + 1])
        slope = penalty * l1[block]
        model.l1[block] = max(slope - concavity * norm, 0.0)
        model.l2[block] = penalty * l2[block] if block else settings.free_l2
        rising = norm if model.l1[block] > 0.0 or concavity == 0.0 else slope / concavity
        total += 0.5 * (rising * (slope + model.l1[block]) + model.l2[block] * norm * norm)
    return total


@subroutine
def _start(model: Model, run: Run, row: int, reach: float, work: Workspace) -> None:
    """Start from the last solution, moved on by `reach` times the step that led to it."""
    last, before, guess = run.coefficients[row - 1], run.coefficients[row - 2], run.coefficients[row]
    predictor = work.predictor
    run.intercepts[row] = (1.0 + reach) * run.intercepts[row - 1] - reach * run.intercepts[row - 2]
    for i in range(len(predictor)):
        predictor[i] = run.intercepts[row]
    for block in range(len(model.l1)):
        agreement = 0.0
        for j in range(model.starts[block], model.starts[block + 1]):
            guess[j] = last[j] + reach * (last[j] - before[j])
            agreement += guess[j] * last[j]
        for j in range(model.starts[block], model.starts[block + 1]):
            if agreement <= 0.0:
                guess[j] = 0.0
            else:
                add_row(predictor, model.offsets[j], guess[j], model.bases, model.sources[j])
    run.losses[row] = evaluate(model.loss, predictor, run.residuals[row], work.curvature)


@subroutine
def _check(
    model: Model, l1: Floats, run: Run, row: int, settings: Settings, work: Workspace
) -> tuple[float, int]:
    """Return the worst violation in units of its limit, and the number of blocks listed as active."""
    rows, n = len(model.sources), model.bases.shape[1]
    coefficients, residuals, scores = run.coefficients[row], run.residuals[row], work.state
    total, squares = 0.0, 0.0
    for i in range(len(residuals)):
        total += residuals[i]
        squares += residuals[i] * residuals[i]
    spread = math.sqrt(squares / len(residuals)) + settings.residual_floor
    tightest = 0.01 * settings.tolerance * spread
    worst = abs(total) / n / tightest
    count = 0
    for block in range(len(l1)):
        first, stop = model.starts[block], model.starts[block + 1]
        for j in range(first, stop):
            scores[j] = row_dot(model.bases, model.sources[j], residuals, model.offsets[j]) / n
        scale = run.penalties[row] * l1[block] + spread * math.sqrt(model.l2[block] / rows)
        model.limits[block] = max(settings.tolerance * scale, tightest)
        excess = violation(scores, coefficients, first, stop, model.l1[block], model.l2[block])
        worst = max(worst, excess / model.limits[block])
        if excess > 0.0 or block_norm(coefficients, first, stop) > 0.0:
            work.active[count] = block
            count += 1
    return worst, count


@subroutine
def _prepare(model: Model, active: Ints, work: Workspace, allowed_drift: float) -> None:
    """Compute the active blocks' curvature, keeping the old Hessian while it is near enough."""
    n = len(work.predictor)
    drift, weight = 0.0, 0.0
    for i in range(n):
        drift += abs(work.curvature[0, i] - model.curvature[0, i])
        weight += work.curvature[0, i]
    if drift > allowed_drift * weight:
        for i in range(n):
            model.curvature[0, i] = work.curvature[0, i]
            model.curvature[1, i] = work.curvature[1, i]
        for block in range(len(work.prepared)):
            work.prepared[block] = False
        work.updates[0] = 0
    for block in active:
        if not work.prepared[block]:
            prepare_block(model, block)
            work.prepared[block] = True


@subroutine
def _minimize(model: Model, active: Ints, work: Workspace, goal: float, max_sweeps: int) -> int:
    """Sweep over the samples until that has cost as much as the Gram matrix would, and then over that."""
    sweeps = 0
    if work.updates[0] >= 0:
        width, allowed = 1, max_sweeps
        for block in active:
            width += model.starts[block + 1] - model.starts[block]
        width *= (len(work.predictor) // model.bases.shape[1] + 2) // 3  # an update touches every class
        width *= 4 if is_tall(model) else 1  # its Gram matrix is that much cheaper
        if len(model.gram):
            allowed = min(
                max(model.gram.size // _GRAM_ENTRIES_AN_UPDATE - work.updates[0], 0) // width, max_sweeps
            )
        sweeps = minimize_model(model, active, work.state, goal, allowed, False)
        work.updates[0] += sweeps * width
        if sweeps < allowed or sweeps == max_sweeps:
            return sweeps
        fill_gram(model)
        work.updates[0] = -1
    return sweeps + minimize_on_gram(model, active, work.state, goal, max_sweeps - sweeps)


@subroutine
def _step(
    model: Model, active: Ints, run: Run, row: int, work: Workspace, goal: float, max_sweeps: int
) -> int:
    """Minimise the quadratic model, and move toward that point as far as lowers the objective."""
    rows, n = len(model.sources), len(work.predictor)
    coefficients, residuals = run.coefficients[row], run.residuals[row]
    state, weights = work.state, model.curvature[0]
    total, weight = 0.0, 0.0
    for i in range(n):
        total += residuals[i]
        weight += weights[i]
    for j in range(rows):
        state[j] = coefficients[j]
    for i in range(n):
        state[rows + i] = 0.0
        state[rows + n + i] = residuals[i] - weights[i] * total / weight
    sweeps = _minimize(model, active, work, goal, max_sweeps)

    for i in range(n):
        total -= weights[i] * state[rows + i]
    intercept_change = total / weight
    objective = run.losses[row] + penalty_of(model, active, coefficients)
    start, start_predictor = coefficients.copy(), work.predictor.copy()
    length = 2.0
    for _ in range(_MAX_HALVINGS):
        length /= 2
        for j in range(rows):
            coefficients[j] = state[j] if length == 1.0 else start[j] + length * (state[j] - start[j])
        for i in range(n):
            work.predictor[i] = start_predictor[i] + length * (state[rows + i] + intercept_change)
        run.losses[row] = evaluate(model.loss, work.predictor, residuals, work.curvature)
        if run.losses[row] + penalty_of(model, active, coefficients) <= objective * (1.0 + 1e-13):
            break
    run.intercepts[row] += length * intercept_change
    return sweeps


@kernel
def _solve_run(
    model: Model, l1: Floats, l2: Floats, run: Run, settings: Settings, work: Workspace
) -> tuple[int, bool]:
    for row in range(2, len(run.penalties)):
        before, last, penalty = run.penalties[row - 2], run.penalties[row - 1], run.penalties[row]
        coefficients = run.coefficients[row]
        reach = 0.0
        if before > last and model.loss.code == CONTINUOUS:  # this path is piecewise linear in the penalty
            reach = (penalty - last) / (last - before)
        elif before > last:
            reach = math.log(penalty / last) / math.log(last / before)
        unmoved = run.losses[row - 1] + _set_penalty(
            model, l1, l2, penalty, settings, run.coefficients[row - 1]
        )
        for attempt in (min(reach, 2.0), 0.0):
            _start(model, run, row, attempt, work)
            if run.losses[row] + _set_penalty(model, l1, l2, penalty, settings, coefficients) <= unmoved:
                break

        sweeps, steps = 0, 0
        while True:
            worst, count = _check(model, l1, run, row, settings, work)
            if worst <= 1.0 and math.isfinite(run.losses[row]):
                break
            if settings.concavity > 0.0 and run.losses[row] < settings.saturated_loss:
                break  # MCP does not hold back groups that separate the outcome, so there is no minimum
            if sweeps >= settings.max_sweeps or not math.isfinite(run.losses[row]):
                return row + 1, False
            steps += 1
            active = work.active[:count]
            _prepare(model, active, work, _STALE_CURVATURE if steps % 4 else 0.0)
            # Among strongly correlated blocks, a sweep can meet no violation and still leave some behind.
            # Steps of one sweep each would then crawl, so ask more of later steps, and of cheap ones.
            goal = max(0.03 * worst, 1.0 if steps <= _USUAL_STEPS and work.updates[0] >= 0 else 0.05)
            sweeps += _step(
                model, active, run, row, work, goal, min(settings.max_sweeps - sweeps, _SWEEPS_A_STEP)
            )
            _set_penalty(model, l1, l2, penalty, settings, coefficients)
        if run.losses[row] < settings.saturated_loss:
            return row + 1, True
    return len(run.penalties), True


def solve_run(
    loss: Loss, bases: Floats, layout: Layout, l1: Floats, l2: Floats, run: Run, settings: Settings
) -> tuple[int, bool]:
    """Fill `run` from its third row, stopping after a saturated or failed fit.

    Return the number of rows that now hold a fit, and whether the last of them converged.
    """
    sizes, n, cells = layout.sizes, bases.shape[1], run.residuals.shape[1]
    rows, blocks = len(layout.sources), len(sizes)
    starts, squares = np.zeros((2, blocks + 1), np.int64)
    np.cumsum(sizes, out=starts[1:])
    exact = sizes <= _LARGEST_EXACT
    exact[:2] = True
    np.cumsum(sizes * sizes * exact, out=squares[1:])
    slopes, bends, limits = np.empty((3, blocks))
    curved = np.empty((rows if cells == n else 0, n))
    eigenvalues, eigenvectors = np.empty(rows), np.empty(squares[-1])
    model = Model(
        loss,
        bases,
        layout.sources.astype(np.uint64),
        layout.classes.astype(np.uint64) * np.uint64(n),
        starts,
        slopes,
        bends,
        limits,
        np.zeros((2, cells)),
        curved,
        eigenvalues,
        eigenvectors,
        squares,
        np.empty((rows, rows) if rows <= max(2 * n, cells // 2) else (0, 0)),
    )
    work = Workspace(
        predictor=np.empty(cells),
        curvature=np.zeros((2, cells)),
        prepared=np.zeros(blocks, np.bool_),
        active=np.empty(blocks, np.int64),
        state=np.empty(rows + 2 * cells),
        updates=np.zeros(1, np.int64),
    )
    return _solve_run(model, l1, l2, run, settings, work)
