"""Run a sampler on a dataset's training rows, and say what it did."""

from typing import Literal

import numpy as np
from scipy import sparse

from pathsieve.base import memory
from pathsieve.base.arrays import Mask
from pathsieve.data import Dataset
from pathsieve.declare import Context
from pathsieve.errors import UserError
from pathsieve.sampling import Synthetic
from pathsieve.steps import Learned
from pathsieve_tools.resample.plans import EDITORS, OVER_SAMPLERS, Plan, shortfall, smote_among
from pathsieve_tools.resample.space import locate

_OVER_SAMPLING_NEIGHBORS = 5
_EDITING_NEIGHBORS = 3


def balance(name: str, train: Dataset, context: Context, neighbors: int | Literal["auto"] | None) -> Learned:
    data = train.fitting
    minority = minority_rows(data)
    planner = (OVER_SAMPLERS | EDITORS)[name]
    # A replay takes the number chosen on all rows, and the planners lower it to what their fold allows.
    k = (
        context.chosen["neighbors"]
        if context.chosen
        else _neighbors(name, data, minority, neighbors, context)
    )
    if name == "svm-smote":
        memory.require(16 * len(minority) ** 2, "SVM-SMOTE's kernel matrix", "Use --method smote.")

    space = locate(data, minority if name == "smote" else np.ones_like(minority))
    if not len(data.selected) and not space.points.shape[1]:
        plan = Plan(warning="No feature is selected and there is no covariate, so nothing was resampled.")
    elif name == "smote":
        plan = smote_among(space.points, minority, k, context.rng)
    else:
        plan = planner(space, minority, k, context.rng)
    if plan.warning:
        context.warn(plan.warning)
    return _learned(f"{name} with {k} neighbour{'s' * (k > 1)}", plan, data, minority, {"neighbors": k})


def thin_at_random(train: Dataset, context: Context) -> Learned:
    data = train.fitting
    minority = minority_rows(data)
    left_out = context.rng.choice(np.flatnonzero(~minority), shortfall(minority), replace=False)
    return _learned("random under-sampling", Plan(left_out=left_out), data, minority, {})


def minority_rows(data: Dataset) -> Mask:
    positive = data.y == 1
    minority = positive if 2 * positive.sum() <= len(positive) else ~positive
    if not minority.any():
        raise UserError(
            f"The training rows are all {class_label(data, ~minority)!r}: there is nothing to balance."
        )
    return minority


def class_label(data: Dataset, rows: Mask) -> str | None:
    return data.design.positive if data.y[rows][0] == 1 else data.design.negative


def _neighbors(name: str, data: Dataset, minority: Mask, asked: int | str | None, context: Context) -> int:
    if name in EDITORS:
        default, size, among = _EDITING_NEIGHBORS, len(minority), "Training"
    else:
        default, size = _OVER_SAMPLING_NEIGHBORS, int(minority.sum())
        among = f"The class {class_label(data, minority)!r}"
    if size == 1:
        raise UserError(f"{among} has 1 training sample, and {name} mixes two. Use --method none.")
    if asked == "auto":
        from pathsieve_tools.resample.search import best_neighbors

        return best_neighbors((OVER_SAMPLERS | EDITORS)[name], data, minority, default, context)
    limit = f"{among} has {size} training samples, so the number of neighbours can be at most {size - 1}"
    if isinstance(asked, int):
        if asked >= size:
            raise UserError(f"{limit}, not {asked}. Use --neighbors {size - 1} or fewer, or leave it out.")
        return asked
    if default >= size:
        context.warn(f"{limit}: using that, not the usual {default}.")
    return min(default, size - 1)


def _learned(title: str, plan: Plan, data: Dataset, minority: Mask, chosen: dict[str, int]) -> Learned:
    names, n = data.samples.index, len(minority)
    excluded = plan.left_out[plan.left_out < n]
    # A new row that is cleaned away is simply never added.
    kept = np.setdiff1d(np.arange(len(plan.base)), plan.left_out - n)
    new_rows, step = np.tile(np.arange(len(kept)), 2), plan.step[kept]
    parents = np.concatenate([plan.base[kept], plan.partner[kept]])
    weights = sparse.csr_array((np.concatenate([1 - step, step]), (new_rows, parents)), (len(kept), n))

    large, small = np.bincount(np.delete(minority, excluded), minlength=2)
    summary = (
        f"{title} added {len(kept):,} synthetic rows and left out {len(excluded):,}; fitting now has "
        f"{small + len(kept):,} {class_label(data, minority)!r} and "
        f"{large:,} {class_label(data, ~minority)!r}"
    )
    synthetic = Synthetic(names, weights, plan.nearer_parent[kept])
    return Learned(summary, "outcome", chosen=chosen, synthetic=synthetic, excluded=names[excluded].tolist())
