"""Test each gene set's coherent subset against random sets, and keep the distinct significant ones."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control

from pathsieve.base.arrays import Ints
from pathsieve.base.parallel import thread_map
from pathsieve_tools.expression_modules.coherence import Genes, coherent_subset, null_counts

_SIZE_STEP = 1.1  # a set is compared with random sets up to this much larger, which errs on the safe side
_FIRST_DRAWS = 200
_ENOUGH_EXCEEDING = 10
_FEWEST_GENES = 4


def tested_subsets(
    genes: Genes, members: Sequence[Ints], fdr: float, rng: np.random.Generator, threads: int
) -> pd.DataFrame:
    """For each set: its `subset`, `z_score`, `p_value` and `q_value`.

    Draws are doubled for as long as a set might turn significant with more of them.
    """
    subsets = [own[coherent_subset(genes, own)] for own in members]
    found = np.array([len(subset) for subset in subsets])
    rungs = np.ceil(np.log([len(own) for own in members]) / np.log(_SIZE_STEP))
    sizes, size_of = np.unique(
        np.minimum(_SIZE_STEP**rungs + 1e-6, len(genes.profiles)).astype(int), return_inverse=True
    )
    counts = np.zeros((len(sizes), sizes.max() + 1), int)
    streams = rng.spawn(len(sizes))

    def draw(row: int) -> None:
        more = max(_FIRST_DRAWS, int(counts[row].sum()))
        counts[row, : sizes[row] + 1] += null_counts(genes, sizes[row], more, streams[row])

    pending = np.arange(len(sizes))
    while len(pending):
        thread_map(draw, pending[::-1], threads)
        at_least = np.cumsum(counts[:, ::-1], axis=1)[:, ::-1]
        exceeding, draws = at_least[size_of, found], at_least[size_of, 0]
        p_values = np.where(found >= _FEWEST_GENES, (exceeding + 1) / (draws + 1), 1.0)
        q_values = false_discovery_control(p_values)
        undecided = (q_values > fdr) & (exceeding < _ENOUGH_EXCEEDING) & (found >= _FEWEST_GENES)
        pending = np.unique(size_of[undecided & (draws < 2 * len(members) / fdr)])

    shares, values = counts / counts.sum(axis=1, keepdims=True), np.arange(counts.shape[1])
    mean = shares @ values
    spread = np.sqrt(np.maximum(shares @ values**2 - mean**2, 1))  # a count is no finer than one gene
    z_scores = (found - mean[size_of]) / spread[size_of]
    return pd.DataFrame({"subset": subsets, "z_score": z_scores, "p_value": p_values, "q_value": q_values})


def distinct(tested: pd.DataFrame, fdr: float, most: int) -> pd.DataFrame:
    """The significant subsets, strongest first, less those with half their genes in stronger ones."""
    significant = tested[tested["q_value"] <= fdr].sort_values("z_score", ascending=False, kind="stable")
    kept: list[int] = []
    taken: set[int] = set()
    for row, subset in significant["subset"].items():
        if len(kept) < most and 2 * len(taken.intersection(subset)) < len(subset):
            kept.append(row)
            taken.update(subset)
    return tested.loc[kept]
