"""The hazard ratio of a held-out risk score, alone and beside the covariates."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from pathsieve.data import Covariates, Dataset
from pathsieve.modeling.nulls import UntestableError, fit_covariates, independent_samples
from pathsieve.reporting.wording import listed
from pathsieve.settests.likelihoods import Cox
from pathsieve.settests.null_models import orthonormal
from pathsieve.settests.single_terms import fit_each
from pathsieve.stats.scaling import standardized

_RUNAWAY_ERROR = 50  # as when the covariates determine the score


def hazard_ratios(predictions: pd.DataFrame, data: Dataset) -> pd.DataFrame:
    """Of one recipe's predictions for samples of `data`. Empty unless the outcome is survival."""
    if not data.kind.is_censored or data.design.outcome not in data.samples:
        return pd.DataFrame()
    # Each split's model has a level of its own, which says nothing of its samples.
    risk = predictions["predicted"].astype(float)
    risk = (risk - risk.groupby(predictions["split"]).transform("mean")).groupby(predictions["sample"]).mean()
    data = data.take(data.samples.index.isin(risk.index))
    data = independent_samples(data)
    rows = []
    for covariates in dict.fromkeys([(), data.design.covariates]):
        known = data.take(data.samples[list(covariates)].notna().all(axis=1))
        known = replace(known, design=replace(known.design, covariates=covariates))
        with suppress(UntestableError):
            null = fit_covariates(known, Covariates.learn(known))
            score = standardized(risk[null.data.samples.index].to_numpy()[:, None])
            basis = orthonormal(null.covariates - null.covariates.mean(axis=0), 1e-9)
            slope, error, _ = fit_each(Cox(), null.data.y, basis, null.model.predictor, score)[:, 0]
            if error < _RUNAWAY_ERROR:
                ratios = np.exp(slope + 1.96 * error * np.array([0, -1, 1]))
                rows.append((listed(covariates) or "nothing", len(score), *ratios))
    return pd.DataFrame(rows, columns=["adjusted for", "samples", "hazard ratio", "low", "high"])
