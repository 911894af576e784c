"""Test thousands of sets of gene pairs, with eigenvalues only where a cheap floor cannot settle a set."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from pathsieve.base.arrays import Floats, Ints
from pathsieve.base.parallel import thread_map
from pathsieve.settests.gene_gene import PairSets, PairStatistics
from pathsieve.settests.gene_gene_tails import log_set_tail, log_tail_floor
from pathsieve.settests.null_models import NullModel
from pathsieve.settests.threshold import permuted_residuals

_SETS_PER_TASK = 64


@dataclass(frozen=True)
class PairScan:
    """Natural logs. `log_p` is NaN for a set whose `log_floor` showed that it cannot pass the threshold."""

    log_p: Floats
    log_floor: Floats
    log_threshold: float


def scan_pair_sets(
    null: NullModel,
    genes: Floats,
    sets: PairSets,
    *,
    permutations: int,
    rng: np.random.Generator,
    level: float = 0.5,
    log_threshold: float = -np.inf,
    exact_sets: int = 0,
    weigh_by_variance: bool = False,
    estimated_variance: bool = False,
    threads: int = 1,
) -> PairScan:
    """Give p-values to every set that could pass the threshold, and to the `exact_sets` most promising.

    The threshold is the `level` quantile, over permutations, of the smallest p-value: the share of noise
    in which some set passes. With no permutations it is `log_threshold`.
    """
    residuals = permuted_residuals(null.residuals, permutations, rng)
    freedom = np.square(residuals).sum(axis=0) if estimated_variance else None
    # Single precision would lose the products of uncentred genes to cancellation.
    is_centred = np.allclose(genes.mean(axis=0), 0)
    rough, exact = (
        PairStatistics(null, genes, sets, residuals, weigh_by_variance=weigh_by_variance, dtype=dtype)
        for dtype in (np.float32 if is_centred else np.float64, np.float64)
    )
    mixture = cache(exact.mixture)
    floors = np.empty((1 + permutations, len(sets)))  # the observed residuals first

    def bound(start: int) -> None:
        for index in range(start, min(start + _SETS_PER_TASK, len(sets))):
            floors[:, index] = log_tail_floor(*rough.moments(index), freedom)

    def settle(rows: Ints, indices: Ints) -> list[float]:
        def one(row: int, index: int) -> float:
            statistics, eigenvalues = mixture(index)
            return log_set_tail(eigenvalues, statistics[row], None if freedom is None else freedom[row])

        thread_map(mixture, set(indices.tolist()), threads)
        return list(map(one, rows.tolist(), indices.tolist()))

    thread_map(bound, range(0, len(sets), _SETS_PER_TASK), threads)
    if permutations and len(sets):
        # Each permutation's smallest p-value lies between its lowest open floor and its lowest settled value.
        open_floors, high = floors[1:], np.zeros(permutations)
        low = open_floors.min(axis=1)
        while len(rows := _in_doubt(low, high, level)):
            indices = open_floors[rows].argmin(axis=1)
            high[rows] = np.minimum(high[rows], settle(rows + 1, indices))
            open_floors[rows, indices] = 0.0
            low[rows] = np.minimum(open_floors[rows].min(axis=1), high[rows])
        log_threshold = float(np.quantile(low, level))

    log_p, log_floor = np.full(len(sets), np.nan), floors[0].copy()
    wanted = np.argsort(log_floor, kind="stable")[: max(exact_sets, int(np.sum(log_floor <= log_threshold)))]
    log_p[wanted] = settle(np.zeros_like(wanted), wanted)
    return PairScan(log_p, log_floor, log_threshold)


def _in_doubt(low: Floats, high: Floats, level: float) -> Ints:
    """The permutations whose range is still open, and meets the range in which the quantile may lie."""
    least, most = np.quantile(low, level, method="lower"), np.quantile(high, level, method="higher")
    return np.flatnonzero((low < high) & (high > least) & (low <= most))
