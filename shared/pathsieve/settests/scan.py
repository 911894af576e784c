"""Test many overlapping sets of columns against one null model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from pathsieve.base import memory
from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.base.parallel import thread_map
from pathsieve.settests.null_models import NullModel
from pathsieve.settests.statistics import Method, skat
from pathsieve.settests.threshold import PermutationThreshold, permuted_residuals

_BLOCK_VALUES = 2**21
_BATCH_VALUES = 2**24


@dataclass(frozen=True)
class Scan:
    """Each set's natural log p-value, and the permutation threshold on that scale."""

    log_p: Floats
    log_threshold: float

    @property
    def selected(self) -> Mask:
        return self.log_p < self.log_threshold


def variance_share_weights(variances: Floats) -> Floats:
    """The Beta(1, 25) density at each column's share of its set's variance."""
    return beta_density(variances / (variances.sum() or 1.0))


def beta_density(x: Floats) -> Floats:
    """The Beta(1, 25) density, which favours values near 0."""
    return 25 * (1 - x) ** 24


def scan_sets(
    null: NullModel,
    columns: Callable[[Ints], Floats],
    sets: Sequence[Ints],
    *,
    permutations: int,
    rng: np.random.Generator,
    test: Method = skat,
    weigh_by_variance: bool = False,
    threads: int = 1,
) -> Scan:
    """Test each of `sets`, which hold the indices that `columns` turns into a samples x columns array.

    With no permutations there is no threshold, and it is given as minus infinity.
    """
    rows = len(null.residuals)
    memory.require(16 * rows * permutations, "the permuted residuals", "Lower `--permutations`.")
    residuals = permuted_residuals(null.residuals, permutations, rng)
    threshold = PermutationThreshold(permutations)

    def scan_batch(batch: Sequence[Ints]) -> list[float]:
        used = np.unique(np.concatenate(batch))
        memory.require(
            8 * len(used) * (rows + permutations),
            f"testing {len(used):,} terms",
            "Keep fewer features with `prefilter --top` or `ogs-screen`, or lower `--permutations`.",
        )
        whitened, variances = _whiten_all(null, columns, used)
        scores = whitened @ residuals

        def scan_one(members: Ints) -> float:
            at = np.searchsorted(used, members)
            own, own_scores = whitened[at], scores[at]
            if weigh_by_variance:
                weights = variance_share_weights(variances[at])[:, None]
                own, own_scores = own * weights, own_scores * weights
            log_p = test(own)
            if permutations:
                threshold.add(log_p(own_scores[:, 1:], threshold.cutoff))
            return float(log_p(own_scores[:, :1], 0.0)[0])

        return thread_map(scan_one, batch, threads)

    log_p = [value for batch in _batches(sets, rows + permutations) for value in scan_batch(batch)]
    return Scan(np.array(log_p), threshold.log_p if permutations else -np.inf)


def _whiten_all(null: NullModel, columns: Callable[[Ints], Floats], used: Ints) -> tuple[Floats, Floats]:
    """The whitened columns, as rows so that a set is gathered quickly, and their raw variances."""
    whitened, variances = np.empty((len(used), len(null.residuals))), np.empty(len(used))
    width = max(_BLOCK_VALUES // len(null.residuals), 512)
    for start in range(0, len(used), width):
        block = slice(start, start + width)
        values = columns(used[block])
        whitened[block], variances[block] = null.whiten(values).T, values.var(axis=0)
        # What is left of a column that the covariates explain is rounding, which must not be tested.
        left = np.einsum("ij,ij->i", whitened[block], whitened[block])
        whitened[block][left <= 1e-20 * np.einsum("ij,ij->j", values, values)] = 0.0
    return whitened, variances


def _batches(sets: Sequence[Ints], rows: int) -> list[Sequence[Ints]]:
    """Split the sets to bound memory, unless they overlap so much that columns would be whitened often."""
    if not len(sets):
        return []
    members = np.concatenate(sets)
    overlapping = len(members) > 3 * len(np.unique(members))
    step = len(sets) if overlapping else max(len(sets) * _BATCH_VALUES // max(len(members) * rows, 1), 1)
    return [sets[start : start + step] for start in range(0, len(sets), step)]
