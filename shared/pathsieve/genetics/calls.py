"""Count and centre genotypes where they are stored, without copying the matrix."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathsieve.base.arrays import Floats, Ints
from pathsieve.compiled import kernel

Calls = NDArray[np.int8]  # -1 is missing
Genotypes = NDArray[Any]  # calls, or float32 dosages in which NaN is missing

_TILE_CELLS = 2**18
_IN_DOUBT = 0.25  # how far a dosage may lie from a whole number, and still stand for it


def holds_dosages(values: Genotypes) -> bool:
    return values.dtype != np.int8


def missing_code(values: Genotypes) -> float:
    return np.nan if holds_dosages(values) else -1


def nearest_calls(values: Genotypes) -> Calls:
    return _rounded(values) if holds_dosages(values) else values


@dataclass(frozen=True)
class Counts:
    """For each SNP, how many samples have no copy of the counted allele, one copy and two."""

    none: Ints
    one: Ints
    two: Ints

    @classmethod
    def of(cls, calls: Calls, rows: Ints, columns: Ints) -> "Counts":
        return cls(*_over_span(_tally, calls, rows, columns).astype(np.int64))

    @property
    def sums(self) -> "Sums":
        called = self.none + self.one + self.two
        return Sums(called, self.one + 2.0 * self.two, self.one + 4.0 * self.two, np.zeros_like(called))


@dataclass(frozen=True)
class Sums:
    """For each SNP, over the samples that have a value."""

    called: Ints
    total: Floats
    squares: Floats
    in_doubt: Ints  # dosages far from any whole number

    @classmethod
    def of(cls, values: Genotypes, rows: Ints, columns: Ints) -> "Sums":
        if not holds_dosages(values):
            return Counts.of(nearest_calls(values), rows, columns).sums
        called, total, squares, in_doubt = _over_span(_dosage_sums, values, rows, columns)
        return cls(called.astype(np.int64), total, squares, in_doubt.astype(np.int64))

    @property
    def mean(self) -> Floats:
        """The mean dosage; 0 for a SNP with no call."""
        return self.total / np.maximum(self.called, 1)


def _over_span(count: Callable[..., NDArray[Any]], values: Genotypes, rows: Ints, columns: Ints) -> Any:
    """Running over every column from the first to the last is faster than picking them."""
    start = int(columns.min(initial=values.shape[1]))
    return count(values, rows, start, int(columns.max(initial=start - 1)) + 1)[:, columns - start]


def tiles(count: int, rows: int) -> list[slice]:
    """Cut `count` columns into runs whose floats stay near the processor."""
    width = max(64, _TILE_CELLS // max(rows, 1))
    return [slice(start, start + width) for start in range(0, count, width)]


@kernel
def centered(calls: Genotypes, rows: Ints, columns: Ints, means: Floats) -> Floats:
    """These calls less their SNP's mean, in the type of `means`. A missing call becomes 0."""
    block = np.empty((len(rows), len(columns)), means.dtype)
    picked = np.empty(len(columns), calls.dtype)
    for i in range(len(rows)):
        source, target = calls[rows[i]], block[i]
        for j in range(len(columns)):
            picked[j] = source[np.uint64(columns[j])]  # unsigned, to skip the test for negative indices
        for j in range(len(columns)):
            target[j] = picked[j] - means[j] if picked[j] >= 0 else np.float32(0)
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


@kernel
def _dosage_sums(dosages: Floats, rows: Ints, start: int, stop: int) -> Floats:
    sums = np.zeros((4, stop - start))
    for first in range(start, stop, 1024):
        last = min(first + 1024, stop)
        span = slice(first - start, last - start)
        called, total, squares, in_doubt = sums[0, span], sums[1, span], sums[2, span], sums[3, span]
        for row in rows:
            source = dosages[row, first:last]
            for j in range(len(source)):
                dosage = source[j] if source[j] >= 0 else np.float32(0)
                called[j] += source[j] >= 0
                total[j] += dosage
                squares[j] += dosage * dosage
                in_doubt[j] += abs(dosage - np.rint(dosage)) > _IN_DOUBT
    return sums


@kernel
def _rounded(dosages: Floats) -> Calls:
    calls = np.empty(dosages.shape, np.int8)
    for i in range(len(dosages)):
        source, target = dosages[i], calls[i]
        for j in range(len(source)):
            target[j] = np.int8(source[j] >= 0) + np.int8(source[j] > 0.5) + np.int8(source[j] >= 1.5) - 1
    return calls
