"""The covariance among samples that independent normal effects of some columns give."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from pathsieve.base.arrays import Floats, Ints

_BLOCK_CELLS = 2**22


@dataclass(frozen=True, eq=False)
class Kernel:
    """`columns.T @ diag(variances) @ columns`, which is only formed if that makes products cheaper."""

    columns: Floats  # a row for each column of the data, in single precision
    variances: Floats
    gram: Floats | None = None

    @classmethod
    def of(cls, columns: Floats, variances: Floats) -> Kernel:
        count, samples = columns.shape
        variances = variances.astype(np.float32)
        if count < samples:
            return cls(columns, variances)
        gram = np.zeros((samples, samples), np.float32)
        for span in blocks_of(columns):
            scaled = columns[span] * np.sqrt(variances[span, None])
            gram += scaled.T @ scaled
        return cls(columns, variances, gram)

    def among(self, rows: Ints, columns: Floats) -> Kernel:
        """For some samples, whose values are `columns`."""
        return Kernel(
            columns, self.variances, None if self.gram is None else self.gram.take(rows, 0).take(rows, 1)
        )

    @property
    def trace(self) -> float:
        if self.gram is not None:
            return float(np.trace(self.gram))
        return float(self.variances @ np.einsum("ij,ij->i", self.columns, self.columns))

    def times(self, vectors: Floats) -> Floats:
        single = vectors.astype(np.float32)
        return self.columns.T @ self.coefficients(single) if self.gram is None else self.gram @ single

    def coefficients(self, duals: Floats) -> Floats:
        """The columns' effects that add up to `times(duals)`. `duals` has a row for each sample."""
        return self.variances[:, None] * (self.columns @ duals.astype(np.float32, copy=False))


@dataclass(frozen=True, eq=False)
class KernelSum:
    kernels: Sequence[Kernel]
    weights: Floats

    @property
    def trace(self) -> float:
        return float(self.weights @ [kernel.trace for kernel in self.kernels])

    def times(self, vectors: Floats) -> Floats:
        total = np.zeros(vectors.shape)
        for kernel, weight in zip(self.kernels, self.weights, strict=True):
            if weight:
                total += weight * kernel.times(vectors)
        return total


def blocks_of(columns: Floats) -> Iterator[slice]:
    """Runs of rows that are small enough to copy, and long enough for BLAS."""
    step = max(2048, _BLOCK_CELLS // max(columns.shape[1], 1))
    return (slice(start, start + step) for start in range(0, len(columns), step))
