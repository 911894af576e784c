"""Count and centre calls where they are stored, without copying the matrix."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pathsieve.base.arrays import Floats, Ints
from pathsieve.compiled import kernel

Calls = NDArray[np.int8]

_TILE_CELLS = 2**18


@dataclass(frozen=True)
class Counts:
    """For each SNP, how many samples have no copy of the counted allele, one copy and two."""

    none: Ints
    one: Ints
    two: Ints

    @classmethod
    def of(cls, calls: Calls, rows: Ints, columns: Ints) -> "Counts":
        start = int(columns.min(initial=calls.shape[1]))
        tallies = _tally(calls, rows, start, int(columns.max(initial=start - 1)) + 1)
        return cls(*tallies[:, columns - start].astype(np.int64))

    @property
    def called(self) -> Ints:
        return self.none + self.one + self.two

    @property
    def mean(self) -> Floats:
        """The mean dosage; 0 for a SNP with no call."""
        return (self.one + 2 * self.two) / np.maximum(self.called, 1)


def tiles(count: int, rows: int) -> list[slice]:
    """Cut `count` columns into runs whose floats stay near the processor."""
    width = max(64, _TILE_CELLS // max(rows, 1))
    return [slice(start, start + width) for start in range(0, count, width)]


@kernel
def centered(calls: Calls, rows: Ints, columns: Ints, means: Floats) -> Floats:
    """These calls less their SNP's mean, in the type of `means`. A missing call becomes 0."""
    block = np.empty((len(rows), len(columns)), means.dtype)
    picked = np.empty(len(columns), np.int8)
    for i in range(len(rows)):
        source, target = calls[rows[i]], block[i]
        for j in range(len(columns)):
            picked[j] = source[np.uint64(columns[j])]  # unsigned, to skip the test for negative indices
        for j in range(len(columns)):
            target[j] = (picked[j] - means[j]) * (picked[j] >= 0)
    return block


@kernel
def _tally(calls: Calls, rows: Ints, start: int, stop: int) -> Ints:
    tallies = np.zeros((3, stop - start), np.int32)
    for first in range(start, stop, 2048):
        last = min(first + 2048, stop)
        for row in rows:
            source = calls[row, first:last]
            for dosage in range(3):
                target = tallies[dosage, first - start : last - start]
                for j in range(len(source)):
                    target[j] += source[j] == dosage
    return tallies
