"""Run a sampler on a dataset's training rows, and say what it did."""

from typing import Literal, NamedTuple

import numpy as np
from scipy import sparse

from pathsieve.base import memory
from pathsieve.base.arrays import Ints
from pathsieve.data import Dataset
from pathsieve.declare import Context
from pathsieve.errors import UserError
from pathsieve.sampling import Synthetic
from pathsieve.steps import Learned
from pathsieve_tools.resample import plans
from pathsieve_tools.resample.cleaning import by_size
from pathsieve_tools.resample.plans import EDITING_NEIGHBORS, MIXING_NEIGHBORS, Plan, Planner
from pathsieve_tools.resample.space import locate


class _Sampler(NamedTuple):
    planner: Planner
    usual_neighbors: int
    searches_one_class: bool  # so the smallest class limits the neighbours


def _sampler(name: str) -> _Sampler:
    own = {
        "smote": _Sampler(plans.smote, MIXING_NEIGHBORS, True),
        "smote-tomek": _Sampler(plans.smote_tomek, MIXING_NEIGHBORS, True),
        "svm-smote": _Sampler(plans.svm_smote, MIXING_NEIGHBORS, True),
        "adasyn": _Sampler(plans.adasyn, MIXING_NEIGHBORS, True),
        "enn": _Sampler(plans.enn, EDITING_NEIGHBORS, False),
        "allknn": _Sampler(plans.allknn, EDITING_NEIGHBORS, False),
    }
    if name in own:
        return own[name]
    from pathsieve_tools.resample import library

    return {
        "borderline-smote": _Sampler(library.borderline_smote, MIXING_NEIGHBORS, True),
        "smote-enn": _Sampler(library.smote_enn, MIXING_NEIGHBORS, True),
        "tomek": _Sampler(library.tomek, 1, False),
        "near-miss": _Sampler(library.near_miss, EDITING_NEIGHBORS, True),
    }[name]


def balance(name: str, train: Dataset, context: Context, neighbors: int | Literal["auto"] | None) -> Learned:
    data = train.fitting
    y, sampler = class_codes(data), _sampler(name)
    # A replay takes the number chosen on all rows, and the planners lower it to what their fold allows.
    k = context.chosen["neighbors"] if context.chosen else _neighbors(name, data, y, neighbors, context)
    if name == "svm-smote":
        memory.require(16 * len(y) ** 2, "SVM-SMOTE's kernel matrix", "Use --method smote.")

    rows = y != by_size(y)[0] if name == "smote" else np.ones(len(y), bool)
    space = locate(data, rows, searches_few=name in ("adasyn", "borderline-smote", "near-miss"))
    if not len(data.selected) and not space.points.shape[1]:
        plan = Plan(warning="No feature is selected and there is no covariate, so nothing was resampled.")
    else:
        plan = sampler.planner(space, y, k, context.rng)
    if plan.warning:
        context.warn(plan.warning)
    return _learned(f"{name} with {k} neighbour{'s' * (k > 1)}", plan, data, y, {"neighbors": k})


def thin_at_random(train: Dataset, context: Context) -> Learned:
    data = train.fitting
    y = class_codes(data)
    *larger, smallest = (np.flatnonzero(y == code) for code in by_size(y))
    left_out = [context.rng.choice(rows, len(rows) - len(smallest), replace=False) for rows in larger]
    return _learned("random under-sampling", Plan(left_out=np.concatenate(left_out)), data, y, {})


def class_codes(data: Dataset) -> Ints:
    y = data.y.astype(int)
    if np.ptp(y) == 0:
        raise UserError(
            f"The training rows are all {data.design.labels[y[0]]!r}: there is nothing to balance."
        )
    return y


def _neighbors(name: str, data: Dataset, y: Ints, asked: int | str | None, context: Context) -> int:
    planner, default, searches_one_class = _sampler(name)
    size, among = len(y), "Training"
    if searches_one_class:
        smallest = by_size(y)[-1]
        size, among = int((y == smallest).sum()), f"The class {data.design.labels[smallest]!r}"
    if size == 1:
        raise UserError(f"{among} has 1 training sample, and {name} needs two. Use --method none.")
    if asked == "auto":
        from pathsieve_tools.resample.search import best_neighbors

        return best_neighbors(planner, data, default, context)
    limit = f"{among} has {size} training samples, so the number of neighbours can be at most {size - 1}"
    if isinstance(asked, int):
        if asked >= size:
            raise UserError(f"{limit}, not {asked}. Use --neighbors {size - 1} or fewer, or leave it out.")
        return asked
    if default >= size:
        context.warn(f"{limit}: using that, not the usual {default}.")
    return min(default, size - 1)


def _learned(title: str, plan: Plan, data: Dataset, y: Ints, chosen: dict[str, int]) -> Learned:
    names, n = data.samples.index, len(y)
    excluded = plan.left_out[plan.left_out < n]
    # A new row that is cleaned away is simply never added.
    kept = np.setdiff1d(np.arange(len(plan.base)), plan.left_out - n)
    new_rows, step = np.tile(np.arange(len(kept)), 2), plan.step[kept]
    parents = np.concatenate([plan.base[kept], plan.partner[kept]])
    weights = sparse.csr_array((np.concatenate([1 - step, step]), (new_rows, parents)), (len(kept), n))

    sizes = np.bincount(np.append(np.delete(y, excluded), y[plan.base[kept]]))
    *others, last = (f"{sizes[code]:,} {data.design.labels[code]!r}" for code in by_size(y)[::-1])
    summary = (
        f"{title} added {len(kept):,} synthetic rows and left out {len(excluded):,}; fitting now has "
        f"{', '.join(others)} and {last}"
    )
    synthetic = Synthetic(names, weights, plan.nearer_parent[kept])
    return Learned(summary, "outcome", chosen=chosen, synthetic=synthetic, excluded=names[excluded].tolist())
