"""Samples as points: their standardised selected features and covariates."""

from collections.abc import Iterator

import numpy as np

from pathsieve.base import memory
from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.data import Covariates, Dataset
from pathsieve.stats.gram import gram_factor, gram_of
from pathsieve.stats.scaling import standardized
from pathsieve_tools.resample.plans import Space

_MOST_CELLS = 2**23


def locate(data: Dataset, rows: Mask, searches_few: bool = False) -> Space:
    """Points with the distances of these rows, in few coordinates; any other row is left at the origin."""
    count, columns = int(rows.sum()), data.selected
    memory.require(
        12 * count * min(len(columns), 2 * count),
        f"finding neighbours among {count:,} samples",
        "Keep fewer features first, with `prefilter --top`, or use `--method rus`.",
    )
    blocks = _standard_blocks(data, columns, rows)
    # Searching from a few rows costs less than the Gram matrix of all, if the features fit in memory.
    is_wide = len(columns) > 2 * count and not (searches_few and count * len(columns) < _MOST_CELLS)
    return _with_covariates([gram_factor(gram_of(blocks, count))] if is_wide else [*blocks], data, rows)


def unrotated(data: Dataset, columns: Ints) -> Space:
    """Every row on these features themselves, as trees need them."""
    rows = np.ones(len(data.samples), bool)
    return _with_covariates([*_standard_blocks(data, columns, rows)], data, rows)


def _with_covariates(features: list[Floats], data: Dataset, rows: Mask) -> Space:
    covariates = Covariates.learn(data).encode(data)
    two_valued = np.flatnonzero([len(np.unique(column)) <= 2 for column in covariates.T])
    located = np.hstack([_standardized(covariates, _real_count(data), rows), *features])
    if rows.all():
        return Space(located, two_valued)
    points = np.zeros((len(rows), located.shape[1]), located.dtype)
    points[rows] = located
    return Space(points, two_valued)


def _standard_blocks(data: Dataset, columns: Ints, rows: Mask) -> Iterator[Floats]:
    n_real = _real_count(data)
    for _, block in data.blocks(columns, np.float32 if data.matrix.holds_genotypes else np.float64):
        yield _standardized(block, n_real, rows)


def _real_count(data: Dataset) -> int:
    return int((~data.samples["synthetic"]).sum())


def _standardized(block: Floats, n_real: int, rows: Mask) -> Floats:
    scaled = standardized(block, n_real, np.float32)
    return scaled if rows.all() else scaled[rows]
