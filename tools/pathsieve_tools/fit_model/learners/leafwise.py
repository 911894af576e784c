"""LightGBM. Its trees are stored as arrays, so its parser never meets a stranger's file."""

from typing import Any

import lightgbm
import numpy as np

from pathsieve.base.arrays import Floats
from pathsieve.declare import Context
from pathsieve.modeling import Fit, Part, Problem
from pathsieve.trees.ensemble import LEAF, Trees
from pathsieve_tools.fit_model.learners.boosting import MIN_LEAF, TREE_COUNTS
from pathsieve_tools.fit_model.learners.classes import fit_by_class
from pathsieve_tools.fit_model.learners.stored_trees import as_fit
from pathsieve_tools.fit_model.learners.tuning import constant_if_uninformed, grid, tune

_LEAVES = (3, 12)
_CELLS_PER_THREAD = 200_000  # with less to do, LightGBM's threads spend longer waiting than working
FIXED = {
    "max_bin": 63,
    "feature_pre_filter": False,
    "deterministic": True,
    "force_col_wise": True,
    "verbosity": -1,
}


@constant_if_uninformed
def fit(
    problem: Problem,
    context: Context,
    trees: list[int] | None,
    leaves: list[int] | None,
    learning_rate: float,
    min_leaf: int | None,
) -> Fit:
    counts, sizes = sorted(set(trees or TREE_COUNTS)), sorted(set(leaves or _LEAVES))
    parameters = FIXED | {
        "objective": "binary" if problem.kind.has_classes else "regression",
        "learning_rate": learning_rate,
        "min_data_in_leaf": min(min_leaf or MIN_LEAF, len(problem.train.y)),
        "num_threads": 1,
    }

    def scorer(part: Part, x: Floats, new: Floats) -> Floats:
        binned, new = lightgbm.Dataset(x.astype(np.float32), part.y), new.astype(np.float32)
        boosters = (lightgbm.train(parameters | {"num_leaves": size}, binned, counts[-1]) for size in sizes)
        return np.array(
            [
                booster.predict(new, num_iteration=count, raw_score=True, num_threads=1)
                for booster in boosters
                for count in counts
            ]
        )

    tuned = tune(problem, context, grid(leaves=sizes, trees=counts), [scorer], "log-odds", context.threads)
    train = problem.train
    threads = min(context.threads, 1 + len(train.y) * len(train.names) // _CELLS_PER_THREAD)
    parameters |= {"num_leaves": tuned.best["leaves"], "num_threads": threads}

    def final(y: Floats) -> Fit:
        rows = lightgbm.Dataset(train.read().astype(np.float32), y)
        trees = lightgbm.train(parameters, rows, tuned.best["trees"]).dump_model()["tree_info"]
        return as_fit(
            tuned, Trees.join([_flattened(tree["tree_structure"]) for tree in trees]), len(train.names)
        )

    return fit_by_class(problem, final)


def _flattened(root: dict[str, Any]) -> Trees:
    nodes, left = [root], []
    for node in nodes:
        left.append(len(nodes))
        if "split_feature" in node:
            nodes += [node["left_child"], node["right_child"]]
    return Trees(
        np.zeros(1, np.int32),
        np.array([node.get("split_feature", LEAF) for node in nodes], np.int32),
        np.array(left, np.int32),
        np.array([node.get("threshold", node.get("leaf_value")) for node in nodes], float),
        np.array([node.get("split_gain", 0) for node in nodes], float),
    )
