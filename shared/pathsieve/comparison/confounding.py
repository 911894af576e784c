"""Find batches or studies that predict the outcome by themselves."""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from pathsieve.base.arrays import Floats, Ints
from pathsieve.data import Dataset
from pathsieve.data.batches import as_labels, batch_columns
from pathsieve.stats import metrics

CONFOUNDING = "confounding"
# A tenth of a binary outcome's variance is an AUC of about 0.68.
_LEAST_EXPLAINED, _LEVEL = 0.1, 0.01


def confounding(data: Dataset, *declared: str | None) -> pd.DataFrame:
    """`column, metric, value, p_value` for each batch column that the outcome is confounded with.

    `value` is how well the column alone predicts the outcome, in these very samples.
    """
    data = data.real
    data = data.take(~np.isnan(data.y.reshape(len(data.y), -1)).any(axis=1))
    rows = []
    for column in batch_columns(data, *declared):
        levels = pd.factorize(as_labels(data.samples[column]), use_na_sentinel=False)[0]
        targets = _targets(data)
        expected = pd.DataFrame(targets).groupby(levels).transform("mean").to_numpy()
        explained, p_value = _analysis_of_variance(targets, expected, levels)
        if explained >= _LEAST_EXPLAINED and p_value < _LEVEL:
            rows.append((column, *_score(data, targets, expected, explained), p_value))
    return pd.DataFrame(rows, columns=["column", "metric", "value", "p_value"])


def warnings_of(found: pd.DataFrame) -> list[str]:
    return [
        f"The outcome is confounded with {row.column!r}, which alone predicts it ({row.metric} "
        f"{row.value:.2f}). Ordinary folds reward a model for recognising the {row.column}; --leave-out "
        f"{row.column} does not."
        for row in found.itertuples()
    ]


def _targets(data: Dataset) -> Floats:
    """Columns whose means should be alike in all batches."""
    if data.kind.has_classes:
        return (data.y[:, None] == np.unique(data.y)).astype(float)
    return data.kind.loss(data.y).residuals(np.zeros(len(data.y)))[:, None]


def _analysis_of_variance(targets: Floats, expected: Floats, levels: Ints) -> tuple[float, float]:
    """For the column that differs most: the adjusted share of its variance, and a p-value for any column."""
    between, within = levels.max(), len(levels) - levels.max() - 1
    total = np.maximum(len(targets) * targets.var(axis=0), 1e-300)
    share = float((len(targets) * expected.var(axis=0) / total).max())
    p_value = fdtrc(between, within, share / max(1 - share, 1e-12) * within / between)
    tests = targets.shape[1] if targets.shape[1] > 2 else 1
    return 1 - (1 - share) * (between + within) / within, min(float(p_value) * tests, 1)


def _score(data: Dataset, targets: Floats, expected: Floats, explained: float) -> tuple[str, float]:
    alike = np.ones((1, len(targets)))
    if data.kind.has_classes:
        with np.errstate(invalid="ignore"):
            areas = [
                metrics.binary_metrics(is_class, is_class, shares, alike)["roc_auc"]
                for is_class, shares in zip(targets.T == 1, expected.T, strict=True)
            ]
        return "roc_auc", float(np.mean(areas))
    if data.kind.is_censored:
        found = metrics.survival_metrics(data.y[:, 0], data.y[:, 1] == 1, expected[:, 0], alike)
        return "c_index", float(found["c_index"][0])
    return "r2", explained
