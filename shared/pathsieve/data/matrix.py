"""The feature values, and the one accessor through which tools read them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import DTypeLike, NDArray
from scipy import sparse

from pathsieve.base import memory
from pathsieve.base.arrays import Floats, Ints, Mask

_BLOCK_CELLS = 2**21


@dataclass(frozen=True, eq=False)
class Matrix:
    """Some rows of a stored array, followed by rows that are mixes of stored ones.

    Subsets share `values`, which nobody writes to, so folds and synthetic rows cost no copies.
    """

    values: NDArray[Any]  # float64, or for genotypes float32 dosages; NaN for gaps. Or int8 calls with -1
    rows: Ints
    mix: sparse.csr_array | None = None  # weights over the rows of `values`
    fill: Floats | None = None  # what a missing genotype reads as, by column
    layers: Mapping[str, NDArray[Any]] = field(default_factory=dict)  # shaped like `values`

    @classmethod
    def of(
        cls, values: NDArray[Any], layers: Mapping[str, NDArray[Any]] | None = None, variants: bool = False
    ) -> Matrix:
        """Only if the features are `variants` does single precision stand for dosages."""
        if values.dtype != np.int8 and not (variants and values.dtype == np.float32):
            values = values.astype(np.float64, copy=False)
        return cls(values, np.arange(len(values)), layers=layers or {})

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows) + (0 if self.mix is None else self.mix.shape[0]), self.values.shape[1]

    @property
    def holds_genotypes(self) -> bool:
        return self.values.dtype != np.float64

    def read(self, columns: Ints | None = None, layer: str = "", dtype: DTypeLike = np.float64) -> Floats:
        """A fresh float array of these columns for every row, with NaN where a value is missing."""
        columns = np.arange(self.shape[1]) if columns is None else np.asarray(columns, dtype=np.intp)
        memory.require(
            self.shape[0] * len(columns) * np.dtype(dtype).itemsize,
            f"a table of {self.shape[0]:,} samples by {len(columns):,} features",
            "Keep fewer features first, with `prefilter --top` or `clump`.",
        )
        result = np.empty((self.shape[0], len(columns)), dtype)
        start = 0
        for part, block in self.blocks(columns, layer, dtype):
            result[:, start : start + len(part)] = block
            start += len(part)
        return result

    def blocks(
        self, columns: Ints | None = None, layer: str = "", dtype: DTypeLike = np.float64
    ) -> Iterator[tuple[Ints, Floats]]:
        """Yield `(some columns, their values)` in order, a few megabytes at a time."""
        columns = np.arange(self.shape[1]) if columns is None else np.asarray(columns, dtype=np.intp)
        width = max(64, _BLOCK_CELLS // max(self.shape[0], 1))
        parents = np.zeros(0, np.intp) if self.mix is None else np.unique(self.mix.indices)
        weights = None if self.mix is None else self.mix[:, parents].astype(dtype)
        if weights is not None and weights.nnz > 0.1 * weights.shape[0] * weights.shape[1]:
            weights = weights.toarray()
        for start in range(0, len(columns), width):
            part = columns[start : start + width]
            block = self._floats(self.rows, part, layer, dtype)
            if weights is not None:
                block = np.vstack([block, weights @ self._floats(parents, part, layer, dtype)])
            yield part, block

    def stored(self, columns: Ints, layer: str = "", rows: Ints | None = None) -> NDArray[Any]:
        """Stored rows as they are kept: for calls, one byte each with -1 for a missing call."""
        source = self.layers[layer] if layer else self.values
        rows = self.rows if rows is None else rows
        if len(columns) and (np.diff(columns) == 1).all():
            return source[rows, columns[0] : columns[-1] + 1]
        breaks = np.flatnonzero(np.diff(columns) != 1) + 1
        if 8 * len(breaks) < len(columns):  # long runs, as quality control leaves them, copy far faster
            return np.hstack([source[rows, run[0] : run[-1] + 1] for run in np.split(columns, breaks)])
        return source[np.ix_(rows, columns)]

    def take(self, keep: Mask) -> Matrix:
        mixed = keep[len(self.rows) :]
        mix = self.mix[mixed] if self.mix is not None and mixed.any() else None
        return replace(self, rows=self.rows[keep[: len(self.rows)]], mix=mix)

    def apart(self, keep: Mask) -> Matrix:
        """As `take`, in an array of its own. The steps of a chain share one copy while any holds it."""
        part = self.take(keep)
        needed = part.rows if part.mix is None else np.union1d(part.rows, part.mix.indices)
        if len(needed) == len(self.values):
            return part
        if (copy := self._copies.get(keep.tobytes())) is None:
            memory.require(
                len(needed) * self.values[0].nbytes, "the training samples", "Ask for more memory."
            )
            copy = self._copies[keep.tobytes()] = replace(
                part,
                values=self.values[needed],
                rows=np.searchsorted(needed, part.rows),
                mix=None if part.mix is None else part.mix[:, needed],
                layers={name: layer[needed] for name, layer in self.layers.items()},
            )
        return copy

    @cached_property
    def _copies(self) -> WeakValueDictionary[bytes, Matrix]:
        return WeakValueDictionary()

    def with_mixes(self, weights: sparse.csr_array) -> Matrix:
        """Append rows given as weights over the present rows."""
        count = len(self.rows)
        own = sparse.csr_array((np.ones(count), (np.arange(count), self.rows)), (count, len(self.values)))
        earlier = [] if self.mix is None else [self.mix]
        added = weights @ sparse.vstack([own, *earlier], format="csr")
        return replace(self, mix=sparse.vstack([*earlier, added], format="csr"))

    def _floats(self, rows: Ints, columns: Ints, layer: str, dtype: DTypeLike) -> Floats:
        stored = self.stored(columns, layer, rows)
        block = stored.astype(dtype, copy=False)
        if stored.dtype == np.int8:
            np.copyto(block, np.nan if self.fill is None else self.fill[columns], where=stored < 0)
        elif self.fill is not None and not layer:
            np.copyto(block, self.fill[columns], where=np.isnan(stored))
        return block
