"""The training cohort as a chain met it, against which a new cohort is matched, checked and aligned."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats
from pathsieve.data import Dataset, scales
from pathsieve.stats.moments import present_moments

FEATURES = "feature-profile"
COVARIATES = "covariate-profile"
AFTER_STEP = "profile"  # in a step's state: each feature's summaries once the step has rescaled it
_MOST_ROWS = 500
_ANNOTATIONS = ["counted_allele", "other_allele", "assay", "gene"]


def profile_tables(train: Dataset) -> dict[str, pd.DataFrame]:
    annotations = train.features.filter(_ANNOTATIONS).reset_index(drop=True)
    features = pd.DataFrame({"feature": train.features.index, **_summaries(_some_rows(train))})
    if found := scales.scales_of(train.matrix, train.assays):
        features["scale"] = (
            annotations["assay"].map(found) if "assay" in annotations else next(iter(found.values()))
        )
    return {FEATURES: features.join(annotations), COVARIATES: covariate_profile(train)}


def after_step(train: Dataset, rescale: Callable[[Dataset], Dataset]) -> dict[str, Any]:
    """What a step that rescales the imported features adds to its state, for cohorts to be aligned there."""
    first = train.tables.get(FEATURES)
    if first is not None and first["feature"].tolist() != train.features.index.tolist():
        return {}
    return {AFTER_STEP: _summaries(rescale(_some_rows(train)))}


def _some_rows(data: Dataset) -> Dataset:
    return data.take(np.arange(len(data.samples)) % -(-len(data.samples) // _MOST_ROWS) == 0)


def _summaries(data: Dataset) -> dict[str, Floats]:
    counts, means, spreads = np.zeros((3, len(data.features)))
    for columns, block in data.matrix.blocks():
        counts[columns], means[columns], spreads[columns] = present_moments(block)
    return {"mean": means, "sd": spreads, "measured": counts / len(data.samples)}


def covariate_profile(data: Dataset) -> pd.DataFrame:
    """One row for a number, with its summaries; one row for each level of a category, commonest first."""
    rows: list[tuple[Any, ...]] = []
    for name in data.design.covariates:
        column = data.samples[name]
        if pd.api.types.is_numeric_dtype(column):
            column = column.astype(float)
            rows.append(
                (name, None, column.mean(), column.std(), column.min(), column.max(), column.nunique())
            )
        else:
            rows += [(name, str(level), *[np.nan] * 5) for level in column.value_counts().index]
    return pd.DataFrame(rows, columns=["covariate", "level", "mean", "sd", "low", "high", "distinct"])
