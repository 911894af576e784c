"""The training cohort as a chain first met it, against which a new cohort is matched and checked."""

import numpy as np
import pandas as pd

from pathsieve.data import Dataset

FEATURES = "feature-profile"
COVARIATES = "covariate-profile"
_MOST_ROWS = 500


def profile_tables(train: Dataset) -> dict[str, pd.DataFrame]:
    return {FEATURES: _features(train), COVARIATES: _covariates(train)}


def _features(data: Dataset) -> pd.DataFrame:
    rows = data.take(np.arange(len(data.samples)) % -(-len(data.samples) // _MOST_ROWS) == 0)
    means, spreads = np.zeros((2, len(data.features)))
    for columns, block in rows.matrix.blocks():
        gaps = np.isnan(block)
        counts = np.maximum(len(block) - gaps.sum(axis=0), 1)
        block[gaps] = 0
        means[columns] = block.sum(axis=0) / counts
        squares = np.einsum("ij,ij->j", block, block) / counts
        spreads[columns] = np.sqrt(np.maximum(squares - means[columns] ** 2, 0))
    alleles = data.features.filter(["counted_allele", "other_allele"]).reset_index(drop=True)
    return pd.DataFrame({"feature": data.features.index, "mean": means, "sd": spreads}).join(alleles)


def _covariates(data: Dataset) -> pd.DataFrame:
    """One row for a number, with its mean and SD; one row for each level of a category, commonest first."""
    rows: list[tuple[str, str | None, float, float]] = []
    for name in data.design.covariates:
        column = data.samples[name]
        if pd.api.types.is_numeric_dtype(column):
            rows.append((name, None, column.mean(), column.std()))
        else:
            rows += [(name, str(level), np.nan, np.nan) for level in column.value_counts().index]
    return pd.DataFrame(rows, columns=["covariate", "level", "mean", "sd"])
