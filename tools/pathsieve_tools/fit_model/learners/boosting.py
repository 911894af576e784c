"""Friedman's gradient boosting, with every number of trees read from one run."""

from functools import partial

import numpy as np

from pathsieve.base.arrays import Floats
from pathsieve.declare import Context
from pathsieve.modeling import Fit, Part, Problem
from pathsieve.stats.calibration import expit
from pathsieve.trees.ensemble import LEAF, Trees
from pathsieve.trees.growth import Columns, grow
from pathsieve_tools.fit_model.learners.classes import fit_by_class
from pathsieve_tools.fit_model.learners.stored_trees import as_fit
from pathsieve_tools.fit_model.learners.tuning import constant_if_uninformed, grid, tune

TREE_COUNTS = (5, 10, 25, 50, 100, 200)
MIN_LEAF = 5
_DEPTHS = (1, 3)


@constant_if_uninformed
def fit(
    problem: Problem,
    context: Context,
    trees: list[int] | None,
    depths: list[int] | None,
    learning_rate: float,
    min_leaf: int | None,
    subsample: float,
) -> Fit:
    counts, levels = np.unique(trees or TREE_COUNTS), sorted(set(depths or _DEPTHS))
    run = partial(
        _boost,
        is_binary=problem.kind.has_classes,
        learning_rate=learning_rate,
        min_leaf=min_leaf or MIN_LEAF,
        subsample=subsample,
        seed=int(context.rng.integers(2**62)),
    )

    def scorer(depth: int, part: Part, x: Floats, new: Floats) -> Floats:
        start, grown = run(Columns.of(x), part.y, counts[-1], depth)
        return start + grown.running_sums(new)[counts - 1]

    scorers = [partial(scorer, depth) for depth in levels]
    settings = grid(depth=levels, trees=counts.tolist())
    tuned = tune(problem, context, settings, scorers, "log-odds", context.threads)
    columns = Columns.of(problem.train.read())

    def final(y: Floats) -> Fit:
        start, grown = run(columns, y, tuned.best["trees"], tuned.best["depth"])
        return as_fit(tuned, grown, len(problem.train.names), offset=start)

    return fit_by_class(problem, final)


def _boost(
    columns: Columns,
    y: Floats,
    n_trees: int,
    depth: int,
    *,
    is_binary: bool,
    learning_rate: float,
    min_leaf: int,
    subsample: float,
    seed: int,
) -> tuple[float, Trees]:
    rng, x = np.random.default_rng(seed), np.ascontiguousarray(columns.values.T)
    start = float(np.log(y.mean() / (1 - y.mean())) if is_binary else y.mean())
    scores, trees = np.full(len(y), start), []
    for _ in range(n_trees):
        fitted = expit(scores) if is_binary else scores
        seen = (rng.permutation(len(y)) < subsample * len(y)).astype(int)
        tree = grow(
            columns, y - fitted, seen[None], rng, tried=x.shape[1], min_leaf=min_leaf, max_depth=depth
        )
        [leaf], is_leaf = tree.leaves(x), tree.feature == LEAF
        if is_binary:  # one Newton step in each leaf
            slope = np.bincount(leaf, seen * (y - fitted), len(is_leaf))
            curvature = np.bincount(leaf, seen * fitted * (1 - fitted), len(is_leaf))
            tree.value[is_leaf] = (slope / np.maximum(curvature, 1e-12))[is_leaf]
        tree.value[is_leaf] *= learning_rate
        scores += tree.value[leaf]
        trees.append(tree)
    return start, Trees.join(trees)
