"""The selection threshold: the median, over permutations, of the smallest p-value among the sets."""

import threading

import numpy as np

from pathsieve.base.arrays import Floats


def permuted_residuals(residuals: Floats, permutations: int, rng: np.random.Generator) -> Floats:
    """Columns of whitened residuals: first as observed, then shuffled and scaled to the null's variance.

    Shuffling these leaves every set's eigenvalues as they are, so all permutations cost one matrix product.
    """
    standard = (residuals - residuals.mean()) / (residuals.std() or 1.0)
    return np.vstack([residuals, rng.permuted(np.tile(standard, (permutations, 1)), axis=1)]).T


class PermutationThreshold:
    """Follows each permutation's smallest log p-value as sets are added, from any thread.

    The median only falls, so a log p-value above `cutoff` cannot change it and need not be computed.
    """

    def __init__(self, permutations: int) -> None:
        self._smallest = np.zeros(permutations)
        self._lock = threading.Lock()
        self.cutoff = 0.0

    def add(self, log_p: Floats) -> None:
        """Take one set's log p-value in each permutation."""
        with self._lock:
            if (log_p < self._smallest).any():
                np.minimum(self._smallest, log_p, out=self._smallest)
                self.cutoff = float(np.sort(self._smallest)[len(log_p) // 2])

    @property
    def log_p(self) -> float:
        """Sets below this are selected."""
        return float(np.median(self._smallest))
