"""Follow a path of penalties: solve a batch on a small working set, then check it against every block."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.solvers.design import BlockDesign
from pathsieve.solvers.losses import BINARY, CONTINUOUS, SURVIVAL, loss_of
from pathsieve.solvers.newton import Run, Settings, solve_run

_BATCH = 16  # penalties checked by one matrix product
_COSTLY_BATCH, _COSTLY_CELLS = 4, 1_500_000  # once the model's bases are this large, look ahead less far
_SPARE_BLOCKS, _SPARE_ROWS = (
    20,
    200,
)  # the least room in the working set for blocks that are not yet in the model
_WIDEST_STEP = 0.75  # wider gaps between penalties are bridged
_MCP_GAMMA = 3.0
_SATURATION = {CONTINUOUS: 1e-5, BINARY: 0.01, SURVIVAL: 0.01}  # share of the null deviance left


@dataclass(frozen=True)
class Accuracy:
    """When a fit is done, and when the solver gives up."""

    tolerance: float = 1e-3  # the violation of optimality that a block may keep, relative to its penalty
    max_sweeps: int = 20_000  # for each penalty
    stop_when_saturated: bool = True


DEFAULT_ACCURACY = Accuracy()


@dataclass(frozen=True)
class Path:
    """Fits, one for each penalty, in the data's own units.

    A path stops at a saturated or failed fit. That fit then stands for the smaller penalties too,
    with the same flags.
    """

    penalties: Floats
    intercepts: Floats  # for survival, what centres the training rows' predictor
    columns: Ints  # those that are ever in the model
    values: Floats  # (penalties x columns)
    blocks: Ints  # the groups that are ever in the model
    block_norms: Floats  # (penalties x blocks): the SD of each group's contribution
    converged: Mask
    saturated: Mask
    width: int

    def coefficients(self) -> Floats:
        """(penalties x all columns)."""
        dense = np.zeros((len(self.penalties), self.width))
        dense[:, self.columns] = self.values
        return dense

    def predict(self, x: Floats) -> Floats:
        """The linear predictor, (rows x penalties)."""
        return x[:, self.columns] @ self.values.T + self.intercepts


class _Fit(NamedTuple):
    penalty: float
    intercept: float
    loss: float
    rows: Ints  # keys of the basis rows with a coefficient: block * stride + place; the free block is -1
    values: Floats


class Tracer:
    """A path under way. It holds no matrix, so it can wait while its design is out of memory."""

    def __init__(
        self, design: BlockDesign, y: Floats, kind: str, accuracy: Accuracy = DEFAULT_ACCURACY
    ) -> None:
        self.loss = loss = loss_of(y, kind)
        n, mean = len(y), float(loss.response.mean())
        spread = float(loss.response.std()) or 1.0
        self._stride = n
        self._l2_scale = 1 / spread if loss.code == CONTINUOUS else 1.0
        intercept = mean if loss.code == CONTINUOUS else 0.0
        if loss.code == BINARY and 0 < mean < 1:
            intercept = np.log(mean / (1 - mean))
        null_loss = loss.deviance(np.full(n, intercept)) / (2 * n)
        self._saturated_loss = loss.floor() + _SATURATION[loss.code] * null_loss
        # Dividing gamma by the loss's greatest curvature gives it one meaning for every loss.
        concavity = (0.25 if loss.code == BINARY else 1.0) / _MCP_GAMMA if design.concave else 0.0
        residual_floor = 1e-3 * spread
        stop_at = self._saturated_loss if accuracy.stop_when_saturated else -np.inf
        free_l2 = 0.0 if loss.code == CONTINUOUS else 1 / (n * design.prior_sd**2)
        self._settings = Settings(
            concavity, free_l2, accuracy.tolerance, accuracy.max_sweeps, stop_at, residual_floor
        )

        nothing = np.empty(0, np.int64)
        self._recent = [_Fit(0.0, intercept, loss.floor() + null_loss, nothing, np.empty(0))] * 2
        fits, residuals, self._converged = self._solve(design, nothing, np.ones(1), accuracy.tolerance / 100)
        self.largest_penalty = design.largest_penalty(residuals[0]) * (1 + 1e-9) or 1.0
        self._recent = [fits[0]._replace(penalty=self.largest_penalty)] * 2
        self._entries = design.entry_penalties(residuals, np.full(1, 0.8 * self.largest_penalty))[0]
        self._wanted: Ints = nothing

    @property
    def stopped(self) -> bool:
        return not self._converged or self._recent[1].loss < self._settings.saturated_loss

    @property
    def is_costly(self) -> bool:
        return len(self._recent[1].rows) * self._stride > _COSTLY_CELLS

    @property
    def batch(self) -> int:
        return _COSTLY_BATCH if self.is_costly else _BATCH

    def advance(self, design: BlockDesign, penalties: Floats) -> Path:
        """Fit decreasing penalties, none above those already fitted."""
        widest = design.grid_step if design.concave else min(design.grid_step, _WIDEST_STEP)
        steps, places = _bridge(self._recent[1].penalty, penalties, widest)
        fits: list[_Fit] = []
        while len(fits) < len(steps) and not self.stopped:
            fits += self._advance_batch(design, steps[len(fits) : len(fits) + self.batch])
        converged = self._converged | (places < len(fits) - 1)
        fits += [self._recent[1]] * (len(steps) - len(fits))
        return self._assemble(design, penalties, [fits[place] for place in places], converged)

    def _advance_batch(self, design: BlockDesign, penalties: Floats) -> list[_Fit]:
        """Return the leading fits of a batch that no block outside the working set would change."""
        working = self._working_set(design, penalties[-1])
        fits, residuals, converged = self._solve(design, working, penalties, self._settings.tolerance)
        penalties = penalties[: len(fits)]
        entries = design.entry_penalties(residuals, penalties)
        outside = entries > (penalties * (1 + self._settings.tolerance))[:, None]
        outside[:, working] = False
        missed = outside.any(axis=1)
        good = int(missed.argmax()) if missed.any() else len(fits)
        self._converged = converged or good < len(fits)
        self._recent = (self._recent + fits[:good])[-2:]
        self._entries = np.max(entries[max(good - 1, 0) :] / penalties[max(good - 1, 0) :, None], axis=0)
        self._entries *= penalties[max(good - 1, 0)]
        # Without progress the working set must only grow, or two sets could take turns for ever.
        self._wanted = working if good == 0 else self._blocks_of(fits[good:])
        return fits[:good]

    def _blocks_of(self, fits: list[_Fit]) -> Ints:
        rows = np.concatenate([self._recent[0].rows, self._recent[1].rows, *(fit.rows for fit in fits)])
        return np.unique(rows[rows >= 0] // self._stride)

    def _working_set(self, design: BlockDesign, last_penalty: float) -> Ints:
        """The blocks in the model, and those nearest to entering it."""
        kept = np.union1d(self._blocks_of([]), self._wanted)
        entries = self._entries.copy()
        entries[kept] = 0.0
        near = np.flatnonzero(entries > (0.95 if self.is_costly else 0.8) * last_penalty)
        # Room for as many blocks again as the model has, and for many more if they are small.
        count = max(_SPARE_BLOCKS, len(kept), np.isinf(entries).sum())
        near = near[np.argsort(-entries[near], kind="stable")[: max(count, _SPARE_ROWS)]]
        return np.union1d(
            kept, near[(np.arange(len(near)) < count) | (np.cumsum(design.sizes(near)) < _SPARE_ROWS)]
        )

    def _solve(
        self, design: BlockDesign, blocks: Ints, penalties: Floats, tolerance: float
    ) -> tuple[list[_Fit], Floats, bool]:
        free = len(design.free_bases)
        sizes = np.append(free, design.sizes(blocks))
        bases = np.empty((sizes.sum(), self._stride))
        bases[:free] = design.free_bases
        design.fill_bases(blocks, bases[free:])
        keys = np.arange(len(bases)) + np.repeat(
            np.append(-1, blocks) * self._stride - (np.cumsum(sizes) - sizes), sizes
        )
        count = len(penalties) + 2
        run = Run(
            penalties=np.concatenate([[fit.penalty for fit in self._recent], penalties]),
            coefficients=np.zeros((count, len(bases))),
            intercepts=np.zeros(count),
            losses=np.zeros(count),
            residuals=np.empty((count, self._stride)),
        )
        for row, fit in enumerate(self._recent):
            run.coefficients[row, np.searchsorted(keys, fit.rows)] = fit.values
            run.intercepts[row], run.losses[row] = fit.intercept, fit.loss
        l1, l2 = np.append(0.0, design.l1[blocks]), np.append(0.0, design.l2[blocks] * self._l2_scale)
        settings = self._settings._replace(tolerance=tolerance)
        stop, converged = solve_run(self.loss, bases, sizes, l1, l2, run, settings)
        fits = []
        for row in range(2, stop):
            used = run.coefficients[row].nonzero()[0]
            values = run.coefficients[row, used]
            fits.append(_Fit(run.penalties[row], run.intercepts[row], run.losses[row], keys[used], values))
        return fits, run.residuals[2:stop], converged

    def _assemble(self, design: BlockDesign, penalties: Floats, fits: list[_Fit], converged: Mask) -> Path:
        owners, places = np.divmod(np.concatenate([fit.rows for fit in fits]), self._stride)
        blocks = np.unique(owners[owners >= 0])
        free, sizes = len(design.free_bases), design.sizes(blocks)
        starts = np.cumsum(np.append([0, free], sizes))
        in_bases = np.zeros((len(fits), starts[-1]))
        in_bases[
            np.repeat(np.arange(len(fits)), [len(fit.rows) for fit in fits]),
            starts[np.searchsorted(blocks, owners, side="right")] + places,
        ] = np.concatenate([fit.values for fit in fits])

        penalized, penalized_values = design.to_columns(blocks, in_bases[:, free:])
        columns = np.union1d(design.free_columns, penalized)
        values = np.zeros((len(fits), len(columns)))
        values[:, np.searchsorted(columns, penalized)] = penalized_values
        values[:, np.searchsorted(columns, design.free_columns)] += in_bases[:, :free] @ design.free_weights
        values *= design.inverse_scale[columns]
        centres = np.array([0.0 if self.loss.code == SURVIVAL else fit.intercept for fit in fits])
        return Path(
            penalties=penalties,
            intercepts=centres - values @ design.mean[columns],
            columns=columns,
            values=values,
            blocks=blocks,
            block_norms=np.sqrt(np.add.reduceat(in_bases**2, starts[1:-1], axis=1)),
            converged=converged,
            saturated=np.array([fit.loss < self._saturated_loss for fit in fits]),
            width=len(design.mean),
        )


def _bridge(start: float, penalties: Floats, widest: float) -> tuple[Floats, Ints]:
    """Put steps between penalties that lie far apart. Return all steps, and where the penalties are."""
    steps: list[float] = []
    places = []
    for penalty in penalties.tolist():
        while start * widest > penalty * (1 + 1e-6):
            start *= widest
            steps.append(start)
        start = min(start, penalty)
        places.append(len(steps))
        steps.append(penalty)
    return np.array(steps), np.array(places)


def fit_path(
    design: BlockDesign,
    y: Floats,
    kind: str,
    penalties: Floats | None = None,
    accuracy: Accuracy = DEFAULT_ACCURACY,
) -> Path:
    """Minimise `mean loss + penalty * the design's penalty` at each of the positive, decreasing `penalties`.

    By default they are the design's grid, from the penalty that empties the model. Check `converged`.
    """
    tracer = Tracer(design, y, kind, accuracy)
    if penalties is None:
        penalties = tracer.largest_penalty * design.grid_step ** np.arange(design.grid_length)
    penalties = np.asarray(penalties, dtype=np.float64)
    if not (penalties > 0).all() or (np.diff(penalties) > 0).any():
        raise ValueError("Penalties must be positive and decreasing.")
    return tracer.advance(design, penalties)
