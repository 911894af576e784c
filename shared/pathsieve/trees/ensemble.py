"""Many trees in a few arrays, which can be stored, checked and applied."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from pathsieve.base.arrays import Floats, Ints
from pathsieve.compiled import kernel

LEAF = -1


@dataclass(frozen=True)
class Trees:
    """A row goes to node `left` if its `feature` is at most `value`, else to `left + 1`.

    At a leaf, `feature` is `LEAF` and `value` is the prediction. Children come after their parent.
    """

    roots: Ints
    feature: Ints
    left: Ints
    value: Floats
    # By node, the squared error that its cut removed. Only trees just grown have it.
    gain: Floats = field(default_factory=lambda: np.zeros(0))

    @classmethod
    def join(cls, parts: Sequence["Trees"]) -> "Trees":
        starts = np.cumsum([0] + [len(part.value) for part in parts[:-1]]).tolist()
        return cls(
            np.concatenate([part.roots + start for part, start in zip(parts, starts, strict=True)]),
            np.concatenate([part.feature for part in parts]),
            np.concatenate([part.left + start for part, start in zip(parts, starts, strict=True)]),
            np.concatenate([part.value for part in parts]),
            np.concatenate([part.gain for part in parts]),
        )

    def is_sound(self, n_features: int) -> bool:
        """Whether every walk from a root stays inside the arrays and ends. Ask before using stored trees."""
        if not (
            all(indices.dtype.kind == "i" for indices in (self.roots, self.feature, self.left))
            and self.value.dtype == np.float64
            and self.roots.ndim == self.value.ndim == 1
            and self.feature.shape == self.left.shape == self.value.shape
        ):
            return False
        splits = np.flatnonzero(self.feature != LEAF)
        size, left = len(self.value), self.left[splits]
        # With one way into each node, a prediction visits no node twice.
        entered = np.concatenate([self.roots, left, left + 1])
        return bool(
            len(self.roots) > 0
            and np.array_equal(np.sort(entered), np.arange(size))
            and (left > splits).all()
            and ((self.feature >= LEAF) & (self.feature < n_features)).all()
            and np.isfinite(self.value).all()
        )

    def leaves(self, x: Floats) -> Ints:
        """The leaf that each row reaches in each tree: trees x rows."""
        indices = (np.asarray(array, np.int32) for array in (self.roots, self.feature, self.left))
        return _descend(np.ascontiguousarray(x, np.float32), self.value, *indices)

    def running_sums(self, x: Floats) -> Floats:
        """Row `t` holds the summed predictions of the first `t + 1` trees."""
        return self.value[self.leaves(x)].cumsum(axis=0)


@kernel
def _descend(x: Floats, value: Floats, roots: Ints, feature: Ints, left: Ints) -> Ints:
    leaves = np.empty((len(roots), len(x)), np.int32)
    for tree, root in enumerate(roots):
        for row in range(len(x)):
            node = root
            while feature[node] != LEAF:
                node = left[node] + (x[row, feature[node]] > value[node])
            leaves[tree, row] = node
    return leaves
