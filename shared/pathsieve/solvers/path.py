"""Follow a path of penalties: solve a batch on a small working set, then check it against every block."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.solvers.design import BlockDesign
from pathsieve.solvers.losses import BINARY, CONTINUOUS, MULTICLASS, SURVIVAL, loss_of
from pathsieve.solvers.newton import Layout, Run, Settings, solve_run

_BATCH = 16  # penalties checked by one matrix product
_COSTLY_BATCH, _COSTLY_CELLS = 4, 1_500_000  # once the model's bases are this large, look ahead less far
_SPARE_BLOCKS, _SPARE_ROWS = 20, 200  # the least room in the working set for blocks not yet in the model
_WIDEST_STEP = 0.75  # wider gaps between penalties are bridged
_MCP_GAMMA = 3.0
_SATURATION, _CONTINUOUS_SATURATION = 0.01, 1e-5  # share of the null deviance left
_FREE, _INTERCEPTS = -2, -1  # the numbers of the blocks that lead every working set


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
    with the same flags. With many classes, intercepts, values and predictors have a last axis for the class,
    and each class has blocks of its own, numbered after those of the class before.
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
        dense = np.zeros((len(self.penalties), self.width, *self.values.shape[2:]))
        dense[:, self.columns] = self.values
        return dense

    def predict(self, x: Floats) -> Floats:
        """The linear predictor, (rows x penalties)."""
        return np.tensordot(x[:, self.columns], self.values, (1, 1)) + self.intercepts


class _Fit(NamedTuple):
    penalty: float
    intercept: float
    loss: float
    rows: Ints  # keys of the coefficients that are not zero: block * stride + place
    values: Floats


class Tracer:
    """A path under way. It holds no matrix, so it can wait while its design is out of memory."""

    def __init__(
        self,
        design: BlockDesign,
        y: Floats,
        kind: str,
        accuracy: Accuracy = DEFAULT_ACCURACY,
        outputs: int | None = None,
        is_hurried: bool = False,
    ) -> None:
        """`outputs` counts the classes of a many-class outcome, for rows that may lack the last.

        A path that `is_hurried` takes long steps, and so looks less far ahead.
        """
        self.is_hurried = is_hurried
        self.loss = loss = loss_of(y, kind)
        self.outputs = outputs or loss.outputs
        n, mean = len(y), float(loss.response.mean())
        spread = 1.0 if loss.code == MULTICLASS else float(loss.response.std()) or 1.0
        self._stride = n * self.outputs
        self._l2_scale = 1 / spread if loss.code == CONTINUOUS else 1.0
        intercept = mean if loss.code == CONTINUOUS else 0.0
        if loss.code == BINARY and 0 < mean < 1:
            intercept = np.log(mean / (1 - mean))
        start = np.full((n, self.outputs), intercept)
        if loss.code == MULTICLASS:
            start += np.log(np.bincount(y.astype(int), minlength=self.outputs) + 1e-6)
        null_loss = loss.deviance(start) / (2 * n)
        saturation = _CONTINUOUS_SATURATION if loss.code == CONTINUOUS else _SATURATION
        self._saturated_loss = loss.floor() + saturation * null_loss
        # Dividing gamma by the loss's greatest curvature gives it one meaning for every loss.
        concavity = (0.25 if loss.code in (BINARY, MULTICLASS) else 1.0) / _MCP_GAMMA * design.concave
        residual_floor = 1e-3 * spread
        stop_at = self._saturated_loss if accuracy.stop_when_saturated else -np.inf
        free_l2 = 0.0 if loss.code == CONTINUOUS else 1 / (n * design.prior_sd**2)
        self._settings = Settings(
            concavity, free_l2, accuracy.tolerance, accuracy.max_sweeps, stop_at, residual_floor
        )

        nothing = np.empty(0, np.int64)
        keys = _INTERCEPTS * self._stride + np.arange(self.outputs - 1)
        self._recent = [_Fit(0.0, intercept, loss.floor() + null_loss, keys, start[0, 1:] - start[0, 0])] * 2
        fits, residuals, self._converged = self._solve(design, nothing, np.ones(1), accuracy.tolerance / 100)
        self.largest_penalty = max(map(design.largest_penalty, residuals.reshape(-1, n))) * (1 + 1e-9) or 1.0
        self._recent = [fits[0]._replace(penalty=self.largest_penalty)] * 2
        self._entries = self._entry_penalties(design, residuals, np.full(1, 0.8 * self.largest_penalty))[0]
        self._wanted: Ints = nothing

    @property
    def stopped(self) -> bool:
        return not self._converged or self._recent[1].loss < self._settings.saturated_loss

    @property
    def is_costly(self) -> bool:
        return len(self._recent[1].rows) * self._stride > _COSTLY_CELLS

    @property
    def batch(self) -> int:
        if self.is_hurried:
            return _COSTLY_BATCH // (1 + self.is_costly)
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
        entries = self._entry_penalties(design, residuals, penalties)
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

    def _entry_penalties(self, design: BlockDesign, residuals: Floats, penalties: Floats) -> Floats:
        entries = design.entry_penalties(residuals.reshape(-1, design.n), penalties.repeat(self.outputs))
        return entries.reshape(len(penalties), -1)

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
        rows = np.cumsum(design.sizes(near % len(design.l1)))
        return np.union1d(kept, near[(np.arange(len(near)) < count) | (rows < _SPARE_ROWS)])

    def _lay_out(self, design: BlockDesign, blocks: Ints) -> tuple[Layout, Ints, Ints]:
        """The coefficients of a working set, their keys, and the design's blocks that they stand on.

        The bases are a row of ones if there are many classes, the unpenalised rows, then those blocks' rows.
        The first class has no intercept, as only differences between classes count.
        """
        outputs, free = self.outputs, len(design.free_bases)
        ones, (classes, own) = int(outputs > 1), np.divmod(blocks, len(design.l1))
        distinct, which = np.unique(own, return_inverse=True)
        ranks = design.sizes(distinct)
        sizes = np.append([outputs * free, outputs - 1], ranks[which])
        places = np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        keys = np.repeat(np.append([_FREE, _INTERCEPTS], blocks), sizes) * self._stride + places

        free_classes, free_rows = np.divmod(np.arange(outputs * free), free)
        firsts = (ones + free + np.cumsum(ranks) - ranks)[which]
        rows = np.repeat(firsts, sizes[2:]) + places[sizes[:2].sum() :]
        layout = Layout(
            sizes,
            np.concatenate([ones + free_rows, np.zeros(outputs - 1, int), rows]),
            np.concatenate([free_classes, np.arange(1, outputs), np.repeat(classes, sizes[2:])]),
        )
        return layout, keys, distinct

    def _solve(
        self, design: BlockDesign, blocks: Ints, penalties: Floats, tolerance: float
    ) -> tuple[list[_Fit], Floats, bool]:
        layout, keys, distinct = self._lay_out(design, blocks)
        leading = np.vstack([np.ones((int(self.outputs > 1), design.n)), design.free_bases])
        bases = np.empty((len(leading) + design.sizes(distinct).sum(), design.n))
        bases[: len(leading)] = leading
        design.fill_bases(distinct, bases[len(leading) :])
        count = len(penalties) + 2
        run = Run(
            penalties=np.concatenate([[fit.penalty for fit in self._recent], penalties]),
            coefficients=np.zeros((count, len(keys))),
            intercepts=np.zeros(count),
            losses=np.zeros(count),
            residuals=np.empty((count, self._stride)),
        )
        for row, fit in enumerate(self._recent):
            run.coefficients[row, np.searchsorted(keys, fit.rows)] = fit.values
            run.intercepts[row], run.losses[row] = fit.intercept, fit.loss
        l1, l2 = (np.append([0.0, 0.0], each[blocks % len(each)]) for each in (design.l1, design.l2))
        settings = self._settings._replace(tolerance=tolerance)
        stop, converged = solve_run(self.loss, bases, layout, l1, l2 * self._l2_scale, run, settings)
        fits = []
        for row in range(2, stop):
            used = run.coefficients[row].nonzero()[0]
            values = run.coefficients[row, used]
            fits.append(_Fit(run.penalties[row], run.intercepts[row], run.losses[row], keys[used], values))
        return fits, run.residuals[2:stop], converged

    def _assemble(self, design: BlockDesign, penalties: Floats, fits: list[_Fit], converged: Mask) -> Path:
        used = np.concatenate([fit.rows for fit in fits])
        blocks = np.unique(used[used >= 0] // self._stride)
        layout, keys, distinct = self._lay_out(design, blocks)
        coefficients = np.zeros((len(fits), len(keys)))
        for row, fit in zip(coefficients, fits, strict=True):
            row[np.searchsorted(keys, fit.rows)] = fit.values

        ones, free = int(self.outputs > 1), len(design.free_bases)
        in_bases = np.zeros((len(fits), self.outputs, ones + free + design.sizes(distinct).sum()))
        in_bases[:, layout.classes, layout.sources] = coefficients
        if (
            ones
        ):  # moving all classes alike changes nothing, and unless the penalty is L1, zero sums cost least
            is_smooth = np.repeat(design.l1[distinct] == 0, design.sizes(distinct))
            in_bases -= in_bases.mean(axis=1, keepdims=True) * np.append(np.ones(1 + free), is_smooth)
        in_bases = in_bases.reshape(len(fits) * self.outputs, -1)
        columns, values = _in_own_units(design, distinct, in_bases[:, ones:])
        centres = np.array([0.0 if self.loss.code == SURVIVAL else fit.intercept for fit in fits])
        intercepts = (in_bases[:, 0] if ones else centres) - values @ design.mean[columns]
        if ones:
            intercepts = intercepts.reshape(len(fits), self.outputs)
            values = values.reshape(*intercepts.shape, len(columns)).swapaxes(1, 2)
        return Path(
            penalties=penalties,
            intercepts=intercepts,
            columns=columns,
            values=values,
            blocks=blocks,
            block_norms=np.sqrt(np.add.reduceat(coefficients**2, np.cumsum(layout.sizes)[1:-1], axis=1)),
            converged=converged,
            saturated=np.array([fit.loss < self._saturated_loss for fit in fits]),
            width=len(design.mean),
        )


def _in_own_units(design: BlockDesign, blocks: Ints, in_bases: Floats) -> tuple[Ints, Floats]:
    """Columns and their coefficients, from those of the unpenalised rows and then these blocks' rows."""
    free = len(design.free_bases)
    penalized, penalized_values = design.to_columns(blocks, in_bases[:, free:])
    columns = np.union1d(design.free_columns, penalized)
    values = np.zeros((len(in_bases), len(columns)))
    values[:, np.searchsorted(columns, penalized)] = penalized_values
    values[:, np.searchsorted(columns, design.free_columns)] += in_bases[:, :free] @ design.free_weights
    values *= design.inverse_scale[columns]
    return columns, values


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
