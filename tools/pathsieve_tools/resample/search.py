"""`--neighbors auto`: the number whose resampled rows give a random forest the best F1 on real rows."""

import numpy as np

from pathsieve.base.arrays import Floats, Mask
from pathsieve.base.context import Context, random_stream
from pathsieve.base.parallel import thread_map
from pathsieve.data import Dataset
from pathsieve.stats.partition import partition
from pathsieve.trees.forest import bootstrap, grow_forest
from pathsieve.trees.growth import Columns
from pathsieve_tools.resample.cleaning import by_size
from pathsieve_tools.resample.plans import Plan, Planner, Space
from pathsieve_tools.resample.space import locate, unrotated

_MOST_NEIGHBORS = 7
_FOLDS = 10
_TREES = 50
_MOST_FEATURES = 1000


def best_neighbors(planner: Planner, data: Dataset, usual: int, context: Context) -> int:
    smallest, data = by_size(data.y.astype(int))[-1], data.real
    y, minority = data.y.astype(int), data.y == smallest
    count = min(_FOLDS, *(len(np.unique(data.groups[rows])) for rows in (minority, ~minority)))
    # Ties, as on separated classes, go to the number nearest the usual one.
    candidates = sorted(range(1, min(_MOST_NEIGHBORS + 1, minority.sum())), key=lambda k: abs(k - usual))
    space = locate(data, np.ones_like(minority))
    if count < 2 or not space.points.shape[1]:
        context.warn("There are too few samples or features to compare numbers of neighbours.")
        return candidates[0] if candidates else 1

    rng = random_stream(context.seed, "neighbors", data.samples.index)
    parts = partition(y, data.groups, np.full(count, 1 / count), rng)
    shown = unrotated(data, np.sort(rng.permutation(data.selected)[:_MOST_FEATURES]))
    seeds = rng.integers(2**62, size=count).tolist()

    def votes(fold: int) -> list[Floats]:
        fit, seed = parts != fold, seeds[fold]
        held_out = shown.points[~fit]
        if len(np.unique(minority[fit])) < 2:
            return [np.zeros(len(held_out))] * len(candidates)
        near, seen = (Space(each.points[fit], each.unmixed) for each in (space, shown))
        return [
            _votes(
                planner(near, y[fit], k, np.random.default_rng(seed)),
                seen,
                y[fit] == smallest,
                seed,
                held_out,
            )
            for k in candidates
        ]

    called = np.hstack(thread_map(votes, range(count), context.threads)) > 0.5
    truth = minority[np.argsort(parts, kind="stable")]
    f1 = 2 * (called & truth).sum(axis=1) / (called.sum(axis=1) + truth.sum())
    scores = ", ".join(f"{k}: {score:.3f}" for k, score in sorted(zip(candidates, f1, strict=True)))
    context.say(f"F1 of the minority by number of neighbours: {scores}")
    return candidates[f1.argmax()]


def _votes(plan: Plan, seen: Space, minority: Mask, seed: int, held_out: Floats) -> Floats:
    """Carry out the plan on the columns of `seen`, and grow a forest on them."""
    points, classes = plan.extended(seen, minority.astype(int))
    x, y = np.delete(points, plan.left_out, axis=0), np.delete(classes, plan.left_out).astype(float)
    copies = bootstrap(_TREES, len(y), seed + 1)
    forest = grow_forest(Columns.of(x), y, copies, tried=int(np.sqrt(x.shape[1])), min_leaf=1, seed=seed)
    return forest.running_sums(held_out)[-1] / _TREES
