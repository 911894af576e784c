"""The one stored form of every tree model: an offset, plus the trees' sum over a divisor."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from pathsieve.base.arrays import Floats
from pathsieve.modeling import Fit
from pathsieve.trees.ensemble import LEAF, Trees
from pathsieve_tools.fit_model.learners.classes import predicts_by_class
from pathsieve_tools.fit_model.learners.stored import checked, damaged
from pathsieve_tools.fit_model.learners.tuning import Tuned

_LEAVES_AT_ONCE = 1 << 22


def as_fit(tuned: Tuned, trees: Trees, n_terms: int, *, offset: float = 0.0, divisor: int = 1) -> Fit:
    splits = trees.feature != LEAF
    gains = np.bincount(trees.feature[splits], trees.gain[splits], n_terms)
    state = {name: getattr(trees, name) for name in ("roots", "feature", "left", "value")}
    importance = gains / (gains.sum() or 1)
    return tuned.fit({**state, "offset": offset, "divisor": divisor}, by_term={"importance": importance})


@predicts_by_class
def predict(x: Floats, state: Mapping[str, Any]) -> Floats:
    *arrays, offset, divisor = checked(
        state, x, roots="t", feature="n", left="n", value="n", offset="", divisor=""
    )
    trees = Trees(*arrays)
    if not trees.is_sound(x.shape[1]) or divisor < 1:
        raise damaged()
    blocks = np.array_split(x, 1 + len(x) * len(trees.roots) // _LEAVES_AT_ONCE)
    return offset + np.concatenate([trees.running_sums(block)[-1].copy() for block in blocks]) / divisor
