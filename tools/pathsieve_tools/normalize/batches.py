"""Even out batches, by what the training samples show of each."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats
from pathsieve.data import Dataset
from pathsieve.data.batches import as_labels, batch_labels
from pathsieve.declare import Context
from pathsieve.errors import UserError, examples
from pathsieve.stats.batches import batch_effect, pooled_scale

# Below these, a batch's mean is mostly its patients' own biology, which correcting would remove.
_FEWEST_IN_TRAINING, _FEWEST_IF_UNSEEN = 3, 10


def training_levels(train: Dataset, column: str, context: Context) -> pd.Series:
    if train.samples["synthetic"].any():
        raise UserError("Synthetic samples belong to no batch. Put this step before `resample`.")
    levels = batch_labels(train, column, "--batch")
    sizes = levels.value_counts()
    small = sizes[sizes < _FEWEST_IN_TRAINING]
    if 2 * small.sum() > len(levels):
        raise UserError(
            f"--batch: most levels of {column!r} have under {_FEWEST_IN_TRAINING} training samples, too few "
            "to correct. Name a column of batches or studies."
        )
    if len(small):
        context.warn(f"The batches {examples(small.index)} are too small to correct, and stay as they are.")
    return levels


def learned(values: Floats, levels: pd.Series) -> dict[str, Any]:
    codes, names = pd.factorize(levels, sort=True)
    center, scale = pooled_scale(values, codes)
    effects = [
        _effect(values[codes == code], center, scale, _FEWEST_IN_TRAINING) for code in range(len(names))
    ]
    shifts, stretches = map(np.array, zip(*effects, strict=True))
    rule = {"center": center, "scale": scale, "shifts": shifts, "stretches": stretches}
    return {"column": levels.name, "levels": names.tolist(), **rule}


def correct(values: Floats, samples: pd.DataFrame, rule: Mapping[str, Any]) -> None:
    """In place. A sample whose batch is not known stays as it is."""
    if rule["column"] not in samples:
        return
    codes, names = pd.factorize(as_labels(samples[rule["column"]]))
    known = dict(zip(rule["levels"], zip(rule["shifts"], rule["stretches"], strict=True), strict=True))
    for code, name in enumerate(names):
        rows = values[codes == code]
        shift, stretch = known.get(name) or _effect(rows, rule["center"], rule["scale"], _FEWEST_IF_UNSEEN)
        values[codes == code] = (rows - shift) / stretch + rule["center"]


def _effect(rows: Floats, center: Floats, scale: Floats, fewest: int) -> tuple[Floats, Floats]:
    if (~np.isnan(rows).all(axis=1)).sum() < fewest:
        return center, np.ones(len(center))
    return batch_effect(rows, center, scale)
