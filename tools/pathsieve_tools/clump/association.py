"""Test each SNP against the outcome, given the covariates, from one fit of the null model."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import DTypeLike, NDArray
from scipy import linalg, special

from pathsieve.base.arrays import Floats, Ints
from pathsieve.base.parallel import thread_map
from pathsieve.genetics.calls import Sums, centered, tiles
from pathsieve.modeling.nulls import FittedNull
from pathsieve.stats.saddlepoint import saddlepoint
from pathsieve.stats.survival import cumulative_hazard

# Within two standard deviations the normal tail is as good as the saddlepoint's.
_NORMAL_UP_TO = 2.0
# A SNP with less than this share of its variance left by the covariates is one of them.
_COLLINEAR = 1e-4
_CONSTANT = 1e-9  # equal dosages differ from their mean by rounding alone
_BATCH = 32
_MAX_STEPS = 30


@dataclass(frozen=True)
class Association:
    """By SNP. `log_p` and `beta` are NaN where the calls do not vary, given the covariates."""

    log_p: Floats
    beta: Floats  # the change in the log odds, log hazard or outcome for each copy of the counted allele
    frequency: Floats
    called: Ints
    classes: NDArray[np.object_] | None = None  # of many, the one that each result is for


@dataclass(frozen=True)
class _Residuals:
    """What the covariates leave unexplained, with a weight for each sample."""

    deviation: Floats
    standardized: Floats
    directions: Floats  # an orthonormal basis of the weighted covariates
    # Log p-values and effects from adjusted genotypes and their scores. None for the t-test.
    tails: Callable[[Floats, Floats], tuple[Floats, Floats]] | None = None

    @classmethod
    def of(cls, null: FittedNull) -> "_Residuals":
        model, kind = null.model, null.data.kind
        if kind.is_censored:
            return cls._of_events(null)
        deviation = model.root(np.ones((len(model.residuals), 1)))[:, 0]
        if kind.has_free_scale:
            return cls(deviation, model.residuals, model.directions)
        chance = special.expit(model.predictor).clip(1e-15, 1 - 1e-15)
        return cls(
            deviation,
            model.residuals,
            model.directions,
            lambda adjusted, score: saddlepoint(adjusted, chance, score, given_cases=True),
        )

    @classmethod
    def _of_events(cls, null: FittedNull) -> "_Residuals":
        """With its baseline hazard held fixed, a Cox model is a Poisson model of each sample's event."""
        (time, event), risk = null.data.y.T, null.model.predictor
        expected = (cumulative_hazard(time, event, risk) * np.exp(risk)).clip(1e-12)
        deviation = np.sqrt(expected)
        columns = np.column_stack([np.ones(len(time)), null.covariates - null.covariates.mean(axis=0)])
        directions = linalg.orth(deviation[:, None] * columns / np.abs(columns).max(axis=0).clip(1e-300))
        return cls(
            deviation, (event - expected) / deviation, directions, partial(_likelihood_ratio, expected)
        )


def associate(null: FittedNull, columns: Ints, threads: int) -> Association:
    """`null` is a model with covariates alone. A missing call counts as the mean."""
    values, rows = null.data.matrix.values, null.data.matrix.rows
    sums, residuals = Sums.of(values, rows, columns), _Residuals.of(null)
    means, deviation = sums.mean, residuals.deviation
    probes = np.vstack([residuals.standardized, residuals.directions.T]) * deviation
    fitted = residuals.directions.T / deviation
    weights, unit = deviation**2, np.sqrt(null.model.dispersion)
    freedom = len(rows) - len(fitted)
    z, beta = np.empty((2, len(columns)))

    def scored(snps: slice | Ints, dtype: DTypeLike) -> tuple[Floats, Floats, Floats]:
        """Fill in `z` and `beta`. Return the centred calls, their scores and their covariates' part."""
        block = centered(values, rows, columns[snps], means[snps].astype(dtype))
        products = probes.astype(dtype) @ block
        score, explained = products[0], products[1:]
        total = weights.astype(dtype) @ np.square(block)
        variance = total - np.square(explained).sum(axis=0)
        variance[variance <= _COLLINEAR * total + _CONSTANT] = np.nan
        z[snps], beta[snps] = score / np.sqrt(variance), unit * score / variance
        return block, score, explained

    def refine(snps: Ints) -> None:
        block, score, explained = scored(snps, np.float64)
        if residuals.tails:
            log_p[snps], beta[snps] = residuals.tails(
                np.ascontiguousarray(block.T - explained.T @ fitted), score
            )
        else:
            log_p[snps] = _student_log_p(z[snps], freedom)

    # Single precision serves for the many SNPs that are not significant.
    thread_map(lambda tile: len(scored(tile, np.float32)), tiles(len(columns), len(rows)), threads)
    log_p = _normal_log_p(z) if residuals.tails else _student_log_p(z, freedom)
    far = np.flatnonzero(np.abs(z) > _NORMAL_UP_TO)
    thread_map(refine, (far[start : start + _BATCH] for start in range(0, len(far), _BATCH)), threads)
    return Association(log_p, beta, means / 2, sums.called)


def strongest(each_class: Mapping[str, Association]) -> Association:
    """For each SNP, its strongest class against the rest, with Sidak's allowance for the choice."""
    log_p, beta = (
        np.array([getattr(own, name) for own in each_class.values()]) for name in ("log_p", "beta")
    )
    best = np.nan_to_num(log_p, nan=1).argmin(axis=0), np.arange(log_p.shape[1])
    p = np.exp(log_p[best]).clip(1e-20, 1 - 1e-16)
    allowance = np.log(-np.expm1(len(log_p) * np.log1p(-p)) / p)
    fullest = max(each_class.values(), key=lambda own: own.called.sum())
    classes = np.array(list(each_class), dtype=object)[best[0]]
    return replace(fullest, log_p=np.minimum(log_p[best] + allowance, 0), beta=beta[best], classes=classes)


def _normal_log_p(z: Floats) -> Floats:
    return np.log(2) + special.log_ndtr(-np.abs(z))


def _likelihood_ratio(expected: Floats, adjusted: Floats, scores: Floats) -> tuple[Floats, Floats]:
    """For each row, the test and the log hazard ratio, with the covariates' effects held fixed."""
    effect, longest = np.zeros((len(scores), 1)), 1 / np.abs(adjusted).max(axis=1)
    for _ in range(_MAX_STEPS):
        growth = np.expm1(effect * adjusted)
        step = (scores - (adjusted * growth) @ expected) / ((adjusted**2 * (growth + 1)) @ expected)
        effect[:, 0] += step.clip(-longest, longest)
        if np.abs(step / longest).max() < 1e-6:
            break
    gain = effect[:, 0] * scores - (np.expm1(effect * adjusted) - effect * adjusted) @ expected
    return _normal_log_p(np.sqrt(2 * gain)), effect[:, 0]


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
