"""Choose a penalty by cross-validation, on folds that each bring their own training matrix."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from pathsieve.base import memory
from pathsieve.base.arrays import Floats, Mask
from pathsieve.base.parallel import thread_map
from pathsieve.errors import UserError
from pathsieve.solvers.design import BlockDesign
from pathsieve.solvers.losses import BINARY, CONTINUOUS, MULTICLASS, loss_of
from pathsieve.solvers.path import DEFAULT_ACCURACY, Accuracy, Path, Tracer

_MEMORY_SHARE = 0.25  # of what is free; folds that need more are dropped between rounds and built again
_PATIENCE, _COSTLY_PATIENCE = 10, 3  # penalties past the best one before the search may end
# With this many rows the error curve is smooth, and every third penalty of a fine grid is enough.
_TALL, _TALL_STRIDE = 4000, 3
_EXTENSIONS = 3  # the default grid may grow to this many times its length
_SUREST = 1e-5  # held-out probabilities are kept this far from 0 and 1


@dataclass(frozen=True)
class Fold:
    """One fold's training design and its validation rows, which have the design's columns."""

    design: BlockDesign
    y: Floats
    held_out_x: Floats
    held_out_y: Floats
    offset: Floats | float = 0.0  # added to the held-out predictor when it is scored; see `prevalence_offset`


@dataclass(frozen=True)
class Tuning:
    """The path on all rows, and how each of its penalties fared in the folds."""

    path: Path
    errors: Floats  # mean squared error, or deviance for each held-out row
    standard_errors: Floats
    converged: Mask  # (folds x penalties)
    predictors: list[Floats]  # for each fold, (held-out rows x penalties), without its offset

    @property
    def usable(self) -> Mask:
        """The penalties at which every fit converged. No other is ever chosen."""
        return self.converged.all(axis=0) & self.path.converged

    def choose(self, rule: str = "min") -> int:
        """The place of the best penalty, or with `1se` of the largest within a standard error of it."""
        if not self.usable.any():
            raise UserError(
                "The fit did not converge at any penalty. Look for covariates that nearly determine "
                "the outcome or one another, and leave one out."
            )
        errors = np.where(self.usable, self.errors, np.inf)
        best = int(errors.argmin())
        return best if rule == "min" else int(np.argmax(errors <= errors[best] + self.standard_errors[best]))

    def doubt(self) -> str:
        """What to tell the user if failed fits may hide a better penalty; otherwise empty."""
        failed = np.flatnonzero(~self.usable)
        if not len(failed) or failed[0] - self.choose() > _PATIENCE:
            return ""
        folds = int((~self.converged[:, failed[0]]).sum())
        where = f"in {folds} of {len(self.converged)} folds" if folds else "on all training rows"
        return (
            f"The fit did not converge {where} at the penalty {self.path.penalties[failed[0]]:.3g}. "
            "Only larger penalties were considered, and a smaller one might predict better."
        )


def prevalence_offset(fitted_y: Floats, real_y: Floats) -> Floats:
    """What takes log odds, or each class's logit, from a sampler's class balance back to the real rows'."""
    real = np.bincount(real_y.astype(int), minlength=2) + 0.5
    shifts = np.log(real / (np.bincount(fitted_y.astype(int), minlength=len(real)) + 0.5))
    return shifts[1] - shifts[0] if len(real) == 2 else shifts


class _FoldRun:
    """One fold's way down the grid."""

    def __init__(
        self, build: Callable[[], Fold], kind: str, start: Callable[..., Tracer], room: float
    ) -> None:
        self._build, self._kind, self._start, self._room = build, kind, start, room
        self._kept: Fold | None = None
        self.tracer: Tracer
        self.predictors: list[Floats] = []
        self.errors: list[float] = []
        self.converged: list[bool] = []

    def advance(self, penalties: Floats) -> None:
        fold = self._kept or self._build()
        if not self.errors:
            self.tracer = self._start(fold.design, fold.y)
        path = self.tracer.advance(fold.design, penalties)
        self.predictors.append(path.predict(fold.held_out_x))
        fitted, predictors = partial(_fitted, fold.design, path), self.predictors[-1] + fold.offset
        self.errors += held_out_errors(fold.y, fitted, fold.held_out_y, predictors, self._kind).tolist()
        self.converged += path.converged.tolist()
        self._kept = fold if fold.design.nbytes() < self._room else None


def _fitted(design: BlockDesign, path: Path) -> Floats:
    return design.standardized(path.columns).T @ (path.values / design.inverse_scale[path.columns]).T


def held_out_errors(
    y: Floats, fitted: Callable[[], Floats], held_out_y: Floats, predictors: Floats, kind: str
) -> Floats:
    """Each penalty's error. Survival also needs the training rows' centred predictors, from `fitted`."""
    training = loss_of(y, kind)
    if training.code == CONTINUOUS:
        return np.mean((held_out_y[:, None] - predictors) ** 2, axis=0)
    if training.code in (BINARY, MULTICLASS):
        logits = predictors if predictors.ndim == 3 else np.stack([np.zeros_like(predictors), predictors], 2)
        own = logits[np.arange(len(logits)), :, held_out_y.astype(int)]
        surprises = np.logaddexp.reduce(logits, axis=2) - own
        return 2 * surprises.clip(-np.log1p(-_SUREST), -np.log(_SUREST)).mean(axis=0)
    # A few held-out rows make poor risk sets, so score what they add to the training rows' deviance.
    together, both = loss_of(np.vstack([y, held_out_y]), kind), np.vstack([fitted(), predictors])
    added = [together.deviance(column) - training.deviance(column[: len(y)]) for column in both.T]
    return np.array(added) / len(predictors)


def pooled(errors: Floats, rows: Sequence[int]) -> tuple[Floats, Floats]:
    """Each penalty's mean error and its standard error, over folds that hold out these numbers of rows."""
    mean = np.average(errors, axis=0, weights=rows)
    return mean, np.sqrt(np.average((errors - mean) ** 2, axis=0, weights=rows) / (len(rows) - 1))


def _pooled(runs: list[_FoldRun]) -> tuple[Floats, Floats]:
    return pooled(np.array([run.errors for run in runs]), [len(run.predictors[0]) for run in runs])


def _search_is_over(runs: list[_FoldRun], grid_length: int) -> bool:
    if all(run.tracer.stopped for run in runs) or not all(run.converged[-1] for run in runs):
        return True
    errors, standard_errors = _pooled(runs)
    best = errors.argmin()
    if len(errors) >= grid_length:  # go past the grid only while the error is still falling at its edge
        return bool(best < len(errors) - 3 or errors[-1] > 0.999 * errors[-_PATIENCE])
    rises = np.array([run.errors[-1] - run.errors[best] for run in runs])
    noise = min(standard_errors[best], 2 * rises.std(ddof=1) / np.sqrt(len(runs)))
    patience = _COSTLY_PATIENCE if any(run.tracer.is_costly for run in runs) else _PATIENCE
    patience = max(patience // _TALL_STRIDE, 2) if runs[0].tracer.is_hurried else patience
    return bool(len(errors) - best > patience and errors[-1] > errors[best] + noise)


def cross_validate(
    design: BlockDesign,
    y: Floats,
    kind: str,
    folds: Sequence[Callable[[], Fold]],
    penalties: Floats | None = None,
    *,
    threads: int = 1,
    accuracy: Accuracy = DEFAULT_ACCURACY,
    progress: Callable[[Iterable[int], int, str], Iterable[int]] = lambda items, total, unit: items,
) -> Tuning:
    """Fit a path in each fold and on all rows (`design`, `y`). Each item of `folds` builds one fold.

    Given `penalties` are all fitted. The default grid ends once the error has clearly passed its minimum
    or every fold is saturated, and is extended while the minimum sits on its edge.
    """
    is_hurried = penalties is None and design.n >= _TALL and design.grid_step > 0.9 and not design.concave
    stride = _TALL_STRIDE if is_hurried else 1
    step, count = design.grid_step**stride, design.grid_length // stride
    tracer = Tracer(design, y, kind, accuracy, is_hurried=is_hurried)
    room = _MEMORY_SHARE * memory.available_bytes() / len(folds)
    start = partial(Tracer, kind=kind, accuracy=accuracy, outputs=tracer.outputs, is_hurried=is_hurried)
    runs = [_FoldRun(build, kind, start, room) for build in folds]
    if penalties is not None:
        thread_map(partial(_FoldRun.advance, penalties=penalties), runs, threads)
    else:
        grid = tracer.largest_penalty * step ** np.arange(_EXTENSIONS * count)
        done, length = 0, tracer.batch
        for place in progress(range(len(grid)), count, "penalty"):
            if place < done:
                continue
            if done and _search_is_over(runs, count):
                break
            stop = min(done + length, count if done < count else len(grid))
            thread_map(partial(_FoldRun.advance, penalties=grid[done:stop]), runs, threads)
            done, length = stop, min(run.tracer.batch for run in runs)
        penalties = grid[:done]
    errors, standard_errors = _pooled(runs)
    return Tuning(
        path=tracer.advance(design, penalties),
        errors=errors,
        standard_errors=standard_errors,
        converged=np.array([run.converged for run in runs]),
        predictors=[np.hstack(run.predictors) for run in runs],
    )
