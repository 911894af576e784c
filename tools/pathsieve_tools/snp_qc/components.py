"""Principal components of standardised genotypes, and how far they shrink for other samples."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pathsieve.base.arrays import Floats, Ints
from pathsieve.base.parallel import thread_map
from pathsieve.genetics.calls import Calls, Genotypes, Sums, centered, tiles
from pathsieve.genetics.genome import Genome
from pathsieve.genetics.linkage import pack, prune
from pathsieve.stats.gram import SINGLE_NOISE, eigenpairs, gram_of, principal_axes

_PRUNING_WINDOW = 50
_PRUNING_ROWS = 1024  # enough to know r2 within a few hundredths
_ROWS_LEFT_OUT = 256
_SNPS_PER_PRODUCT = 4096


@dataclass(frozen=True)
class Components:
    """Scores are the centred calls times `loadings`. They have variance 1 on the rows that defined them."""

    snps: Ints
    means: Floats
    loadings: Floats
    inflation: Floats  # multiplies any other row's scores, which would otherwise lie too near 0
    variance_share: Floats

    def scores(self, calls: Genotypes, rows: Ints) -> Floats:
        total = np.zeros((len(rows), self.loadings.shape[1]))
        for tile in tiles(len(self.snps), len(rows)):
            total += centered(calls, rows, self.snps[tile], self.means[tile]) @ self.loadings[tile]
        return total


def pruned(calls: Calls, rows: Ints, snps: Ints, genome: Genome, r2: float, threads: int) -> Ints:
    """Those of `snps` that are left when each chromosome is thinned to little LD."""
    ordered = genome.ordered(snps)
    chromosomes = np.split(ordered, np.flatnonzero(np.diff(genome.chromosome[ordered])) + 1)

    def thin(part: Ints) -> Ints:
        return part[prune(pack(calls, rows[:_PRUNING_ROWS], part), _PRUNING_WINDOW, r2)]

    return np.sort(np.concatenate(thread_map(thin, chromosomes, threads)))


def principal_components(calls: Genotypes, rows: Ints, snps: Ints, count: int) -> Components:
    """Up to `count` components, from the smaller of the two Gram matrices."""
    means = Sums.of(calls, rows, snps).mean
    variance = means * (1 - means / 2)
    scale = 1 / np.sqrt(np.where(variance > 0, variance, np.inf))

    def blocks() -> Iterator[Floats]:
        for start in range(0, len(snps), _SNPS_PER_PRODUCT):
            part = slice(start, start + _SNPS_PER_PRODUCT)
            block = centered(calls, rows, snps[part], means[part].astype(np.float32))
            block *= scale[part].astype(np.float32)
            yield block

    if len(snps) < len(rows):
        whole = np.hstack([np.empty((len(rows), 0)), *blocks()])
        spectrum, axes = principal_axes(whole, SINGLE_NOISE)
        scores = whole @ axes.T
    else:
        spectrum, vectors = eigenpairs(gram_of(blocks(), len(rows)), SINGLE_NOISE)
        scores = vectors * np.sqrt(spectrum)
    count = max(min(count, len(spectrum) - 1), 0)

    weights = scores[:, :count] / spectrum[:count] ** 1.5 * np.sqrt(len(rows))
    loadings = np.vstack([np.empty((0, count)), *(block.T @ weights for block in blocks())]) * scale[:, None]
    loadings *= np.where((weights**3).sum(axis=0) < 0, -1, 1)  # a sign that no library chooses
    inflation = _inflation(scores, spectrum, count)
    return Components(snps, means, loadings, inflation, spectrum[:count] / spectrum.sum())


def _inflation(scores: Floats, spectrum: Floats, count: int) -> Floats:
    """The spread of rows' scores, over their spread when each row is left out and then projected.

    Leaving out a row lowers the scatter matrix by rank one. So each new eigenvalue is the root of a
    secular equation between two old ones, and the row's projection follows from it with no refit.
    """
    weight = len(scores) / max(len(scores) - 1, 1)  # the mean moves too
    squares = weight * np.square(scores[:_ROWS_LEFT_OUT])
    inflation = np.ones(count)
    for k in range(count):
        gaps = spectrum - spectrum[k]
        low, high = np.zeros(len(squares)), np.full(len(squares), -gaps[k + 1] + 1e-12 * spectrum[k])
        for _ in range(40):
            drop = (low + high) / 2
            is_short = (squares / (gaps + drop[:, None])).sum(axis=1) > 1
            low, high = np.where(is_short, drop, low), np.where(is_short, high, drop)
        projected = weight / (squares / (gaps + drop[:, None]) ** 2).sum(axis=1)
        inflation[k] = np.sqrt(squares[:, k].sum() / weight / projected.sum())
    return inflation
