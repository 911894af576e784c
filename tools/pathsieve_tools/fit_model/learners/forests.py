"""Random forests and extra trees, with every number of trees read from one forest."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from pathsieve.base import memory
from pathsieve.base.arrays import Floats, Ints
from pathsieve.declare import Context
from pathsieve.modeling import Fit, Part, Problem
from pathsieve.outcomes import Outcome
from pathsieve.trees.ensemble import Trees
from pathsieve.trees.forest import bootstrap, grow_forest
from pathsieve.trees.growth import Columns
from pathsieve_tools.fit_model.learners.classes import fit_by_class, scores_by_class
from pathsieve_tools.fit_model.learners.stored_trees import as_fit
from pathsieve_tools.fit_model.learners.tuning import constant_if_uninformed, grid, least_loss, losses, tune

_TREES = 500
# More trees only lessen noise, so inner forests stop here unless numbers of trees are being compared.
_INNER_TREES = 200
_FEWEST_INNER_TREES, _INNER_VOTES = 50, 400_000  # with many rows to score, fewer trees rank the settings


@dataclass(frozen=True)
class _Grower:
    kind: Outcome
    asked: list[int] | None  # numbers of terms drawn for a split
    min_leaf: int
    random_cuts: bool
    seed: int
    threads: int

    def split_features(self, n_terms: int) -> list[int]:
        """The numbers to try. The usual ones follow each fold's own number of terms."""
        middle = np.sqrt(n_terms) if self.kind.has_classes else n_terms / 6
        return [
            min(max(round(count), 1), n_terms) for count in self.asked or (middle / 2, middle, 2 * middle)
        ]

    def copies(self, n_trees: int, n_rows: int) -> Ints:
        return np.ones((n_trees, n_rows), int) if self.random_cuts else bootstrap(n_trees, n_rows, self.seed)

    def grow(self, columns: Columns, y: Floats, copies: Ints, tried: int) -> Trees:
        return grow_forest(
            columns, y, copies, tried=tried, min_leaf=self.min_leaf, seed=self.seed, threads=self.threads
        )


@constant_if_uninformed
def fit(
    problem: Problem,
    context: Context,
    trees: list[int] | None,
    split_features: list[int] | None,
    min_leaf: int | None,
    *,
    random_cuts: bool = False,
    out_of_bag: bool = False,
) -> Fit:
    train, seed = problem.train, int(context.rng.integers(2**62))
    min_leaf = min_leaf or (1 if problem.kind.has_classes else 5)
    grower = _Grower(problem.kind, split_features, min_leaf, random_cuts, seed, context.threads)
    counts = np.unique(trees or [_TREES])[::-1]
    memory.require(80 * counts[0] * len(train.y), f"a forest of {counts[0]:,} trees", "Lower --trees.")
    candidates = grower.split_features(len(train.names))
    places = [candidates.index(count) for count in dict.fromkeys(candidates)]
    settings = grid(split_features=[candidates[place] for place in places], trees=counts.tolist())

    table = None
    if out_of_bag:
        # A synthetic row would show a tree the parents that its bag lacks, so these forests have none.
        x, y = train.read()[train.is_real], train.y[train.is_real]
        columns = Columns.of(x)
        scorers = [partial(_out_of_bag, grower, columns, x, candidates[place], counts) for place in places]
        scores = np.vstack([scores_by_class(problem.kind, y, each) for each in scorers])
        table = losses(settings, scores, y, problem.kind, "probability", calibrated=False)
        best = settings[least_loss(table, context)]
        settings, places, counts = (
            [best],
            [candidates.index(best["split_features"])],
            np.array([best["trees"]]),
        )
    enough = np.clip(_INNER_VOTES // len(train.y), _FEWEST_INNER_TREES, _INNER_TREES)
    inner_counts = counts if len(counts) > 1 else np.minimum(counts, enough)

    def scorer(part: Part, x: Floats, new: Floats) -> Floats:
        columns, copies = Columns.of(x, random_cuts=random_cuts), grower.copies(inner_counts[0], len(x))
        own = grower.split_features(x.shape[1])
        sums = (grower.grow(columns, part.y, copies, own[place]).running_sums(new) for place in places)
        return np.vstack([each[inner_counts - 1] / inner_counts[:, None] for each in sums])

    tuned = tune(problem, context, settings, [scorer], "probability", threads=1)  # the trees take the threads
    tuned = tuned if table is None else replace(tuned, table=table)
    columns, size = Columns.of(train.read(), random_cuts=random_cuts), tuned.best["trees"]

    def final(y: Floats) -> Fit:
        forest = grower.grow(columns, y, grower.copies(size, len(y)), tuned.best["split_features"])
        fitted = as_fit(tuned, forest, len(train.names), divisor=size)
        return replace(fitted, keeps_rows=problem.kind.has_free_scale and min_leaf == 1)  # a patient a leaf

    return fit_by_class(problem, final)


def _out_of_bag(grower: _Grower, columns: Columns, x: Floats, tried: int, counts: Ints, y: Floats) -> Floats:
    """For each count, each row's mean over the trees that did not see it, or the outcome's if all did."""
    copies = grower.copies(counts[0], len(y))
    forest, unseen = grower.grow(columns, y, copies, tried), copies == 0
    sums = (forest.value[forest.leaves(x)] * unseen).cumsum(axis=0)[counts - 1]
    voters = unseen.cumsum(axis=0)[counts - 1]
    return np.where(voters > 0, sums / np.maximum(voters, 1), y.mean())
