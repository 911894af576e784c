"""The null model of a set test, with or without the features' main effects."""

from collections.abc import Iterator

import numpy as np

from pathsieve.base import memory
from pathsieve.base.arrays import Floats, Ints
from pathsieve.data import Covariates, Dataset
from pathsieve.modeling.nulls import FittedNull, fit_covariates
from pathsieve.settests.null_models import main_effect_factor
from pathsieve.stats.scaling import mean_filled, standardized


def fit_on(data: Dataset, coding: Covariates, tested: Ints | None) -> FittedNull:
    """Fit the null on `data`: with main effects if the `tested` features are given, else covariates alone."""
    null = fit_covariates(data, coding)
    if tested is None:
        return null
    data, covariates = null.data, null.covariates
    size = len(covariates) * min(len(covariates), len(data.candidates))
    memory.require(64 * size, "the null model", "Keep fewer features first, with `prefilter --top`.")
    return null.with_main_effects(main_effect_factor(_main_effects(data, tested)))


def read_features(data: Dataset, columns: Ints) -> Floats:
    """These columns as floats. A missing genotype reads as its variant's mean over these samples."""
    return mean_filled(data.matrix.read(columns)) if data.matrix.holds_genotypes else data.values(columns)


def _main_effects(data: Dataset, tested: Ints) -> Iterator[Floats]:
    """All candidates share half of the random effect's variance, and the tested features the other half.

    A screen picks features with large effects, which an even share would shrink too far.
    """
    candidates = data.candidates
    scales = np.sqrt(0.5 + 0.5 * np.isin(candidates, tested) * len(candidates) / len(tested))
    for start in range(0, len(candidates), 2048):
        block = slice(start, start + 2048)
        yield standardized(read_features(data, candidates[block])) * scales[block]
