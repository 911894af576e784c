"""Test each SNP against the outcome, given the covariates, from one fit of the null model."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike
from scipy import special

from pathsieve.base.arrays import Floats, Ints
from pathsieve.base.parallel import thread_map
from pathsieve.genetics.calls import Genotypes, Sums, centered, tiles
from pathsieve.settests.null_models import NullModel
from pathsieve.stats.saddlepoint import saddlepoint

# Within two standard deviations the normal tail is as good as the saddlepoint's.
_NORMAL_UP_TO = 2.0
# A SNP with less than this share of its variance left by the covariates is one of them.
_COLLINEAR = 1e-4
_BATCH = 32


@dataclass(frozen=True)
class Association:
    """By SNP. `log_p` and `beta` are NaN where the calls do not vary, given the covariates."""

    log_p: Floats
    beta: Floats  # the change in the log odds, or in the outcome, for each copy of the counted allele
    frequency: Floats
    called: Ints


def associate(
    calls: Genotypes, rows: Ints, columns: Ints, null: NullModel, is_binary: bool, threads: int
) -> Association:
    """`null` is a model with covariates alone, fitted on `rows`. A missing call counts as the mean."""
    counts = Sums.of(calls, rows, columns)
    means = counts.mean
    deviation = null.root(np.ones((len(rows), 1)))[:, 0]
    probes = np.vstack([null.residuals, null.directions.T]) * deviation
    fitted = null.directions.T / deviation
    chance = special.expit(null.predictor).clip(1e-15, 1 - 1e-15)
    weights, unit = deviation**2, np.sqrt(null.dispersion)
    freedom = len(rows) - len(fitted)
    z, beta = np.empty((2, len(columns)))

    def scored(snps: slice | Ints, dtype: DTypeLike) -> tuple[Floats, Floats, Floats]:
        """Fill in `z` and `beta`. Return the centred calls, their scores and their covariates' part."""
        block = centered(calls, rows, columns[snps], means[snps].astype(dtype))
        products = probes.astype(dtype) @ block
        score, explained = products[0], products[1:]
        total = weights.astype(dtype) @ np.square(block)
        variance = total - np.square(explained).sum(axis=0)
        variance[variance <= _COLLINEAR * total] = np.nan
        z[snps], beta[snps] = score / np.sqrt(variance), unit * score / variance
        return block, score, explained

    def refine(snps: Ints) -> None:
        block, score, explained = scored(snps, np.float64)
        if is_binary:
            adjusted = np.ascontiguousarray(block.T - explained.T @ fitted)
            log_p[snps], beta[snps] = saddlepoint(adjusted, chance, score, given_cases=True)
        else:
            log_p[snps] = _student_log_p(z[snps], freedom)

    # Single precision serves for the many SNPs that are not significant.
    thread_map(lambda tile: len(scored(tile, np.float32)), tiles(len(columns), len(rows)), threads)
    log_p = np.log(2) + special.log_ndtr(-np.abs(z)) if is_binary else _student_log_p(z, freedom)
    far = np.flatnonzero(np.abs(z) > _NORMAL_UP_TO)
    thread_map(refine, (far[start : start + _BATCH] for start in range(0, len(far), _BATCH)), threads)
    return Association(log_p, beta, means / 2, counts.called)


def _student_log_p(z: Floats, null_freedom: int) -> Floats:
    """The t-test of least squares, from a score standardised by the null model's residual variance."""
    left = np.maximum(1 - z * z / null_freedom, 1e-16)
    half = (null_freedom - 1) / 2
    p = special.betainc(half, 0.5, left)
    log_p = np.log(np.maximum(p, 1e-300))
    tiny = p < 1e-300
    # The leading term of the incomplete beta function, where the function itself underflows.
    log_p[tiny] = half * np.log(left[tiny]) - np.log(half) - special.betaln(half, 0.5)
    log_p[tiny] -= np.log1p(-left[tiny]) / 2
    return log_p
