"""Tell whether an assay of a new cohort is on the training's scale, and put it there."""

from __future__ import annotations

import numpy as np

from pathsieve.base.arrays import Floats, Ints
from pathsieve.data import Dataset, Matrix, scales
from pathsieve.data.counts import learn_log_cpm, library_sizes
from pathsieve.errors import UserError
from pathsieve.stats import tmm
from pathsieve.stats.gram import principal_axes
from pathsieve.stats.moments import present_moments
from pathsieve.stats.scaling import mean_filled, standardized

FEWEST_SAMPLES = 20
_FEWEST_FOR_SPREAD = 10
_FEWEST_FEATURES, _MOST_FEATURES, _MOST_ROWS, _AXES = 100, 1000, 500, 10


def difference(values: Floats, mean: Floats, sd: Floats, training: Matrix | None, columns: Ints) -> str:
    """How the values plainly differ from the training's, in words; empty if other patients explain it.

    `training` has the training rows, if the model's file does; `columns` are these features' there.
    """
    count, own_mean, own_sd = present_moments(values)
    both = (count > 0) & (sd > 0)
    if not both.any():
        return ""
    samples, shifts = np.median(count[both]), (own_mean - mean)[both] / sd[both]
    stretch = np.median(own_sd[both] / sd[both]) if samples >= _FEWEST_FOR_SPREAD else 1
    is_far = np.median(np.abs(shifts)) > 1.5 + 1 / np.sqrt(samples) or not 0.4 < stretch < 2.5
    if not is_far and not _has_platform_shift(shifts, samples, training, columns[both]):
        return ""
    spreads = f", and has {stretch:.2g} times the spread" if stretch != 1 else ""
    return (
        f"its typical feature lies {np.median(np.abs(shifts)):.2g} SDs from its training mean{spreads} "
        f"(values are about {np.median(own_mean[both]):.3g} here, and were {np.median(mean[both]):.3g})"
    )


def scale_of(cohort: Dataset, columns: Ints) -> scales.Scale:
    """Of the whole assay that these columns belong to."""
    return scales.scale_of(cohort.matrix, _whole_assay(cohort, columns))


def is_unlogged(cohort: Dataset, columns: Ints) -> bool:
    return scale_of(cohort, columns) in scales.NORMALIZATIONS


def logarithms(cohort: Dataset, columns: Ints) -> Floats:
    """Some columns of one assay, on a log scale by the cohort's own lights."""
    if (scale := scale_of(cohort, columns)) != "counts":
        values = cohort.matrix.read(columns)
        return np.log2(values + 1) if scale == "unlogged" else values
    whole = _whole_assay(cohort, columns)
    rule, reference = learn_log_cpm(cohort, whole)
    sizes, factors = library_sizes(cohort.matrix.read(whole), rule, reference)
    return tmm.to_log_cpm(cohort.matrix.read(columns), sizes * factors, rule["mean_library"])


def aligned(values: Floats, mean: Floats, sd: Floats) -> Floats:
    """Each feature with the training's mean and SD."""
    count, own_mean, own_sd = present_moments(values)
    if (samples := (~np.isnan(values).all(axis=1)).sum()) < FEWEST_SAMPLES:
        raise UserError(
            f"Aligning needs at least {FEWEST_SAMPLES} samples, and the cohort has {samples}: the means "
            "of so few are mostly those patients' own. Add samples, or process them as in training."
        )
    if scales.has_long_tail(mean):
        raise UserError(
            "The model keeps no log scale that a cohort could be aligned to. Refit it with "
            "`normalize --method auto` as its first step."
        )
    # A feature with few values is as good as unmeasured: it stays at the training's mean.
    is_known = (own_sd > 0) & (count >= _FEWEST_FOR_SPREAD)
    return (values - own_mean) * np.divide(sd, own_sd, out=np.zeros(len(sd)), where=is_known) + mean


def _has_platform_shift(shifts: Floats, samples: float, training: Matrix | None, columns: Ints) -> bool:
    """Another mix of patients moves the means along the axes on which training patients differ.

    Another platform moves each gene its own way. In real cohorts, one class alone left a median shift of
    under 0.1 SD off those axes, or 0.6 SD in all; other platforms left 0.5 and more.
    """
    if len(shifts) < _FEWEST_FEATURES:
        return False
    if training is None or training.shape[0] < FEWEST_SAMPLES:
        return bool(np.median(np.abs(shifts)) > 0.65 + 1.3 / np.sqrt(samples))
    some = slice(None, None, len(shifts) // _MOST_FEATURES + 1)
    rows = standardized(mean_filled(training.read(columns[some])[:: training.shape[0] // _MOST_ROWS + 1]))
    axes = principal_axes(rows)[1][: min(_AXES, len(rows) // 5)]
    rest = shifts[some] - shifts[some] @ axes.T @ axes
    return bool(np.median(np.abs(rest)) > 0.25 + 1.2 * np.sqrt(1 / samples + 1 / len(rows)))


def _whole_assay(cohort: Dataset, columns: Ints) -> Ints:
    return next(each for each in cohort.assays.values() if columns[0] in each)
