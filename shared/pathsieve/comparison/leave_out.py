"""Hold out one study, or batch, at a time."""

from __future__ import annotations

import numpy as np

from pathsieve.base.arrays import Mask
from pathsieve.data import Dataset
from pathsieve.data.batches import batch_labels
from pathsieve.errors import UserError
from pathsieve.folds import most_folds

_MOST_LEVELS = 100


def held_out_levels(data: Dataset, column: str) -> dict[str, Mask]:
    """For each level, its rows and any other rows of their groups, so that no patient is on both sides."""
    labels = batch_labels(data, column, "--leave-out")
    levels = sorted(set(labels))
    if not 2 <= len(levels) <= min(_MOST_LEVELS, len(labels) / 2):
        raise UserError(
            f"--leave-out: {column!r} has {len(levels):,} distinct values among {len(labels):,} samples. "
            "Name a column of two or more studies or batches."
        )
    held = {level: np.isin(data.groups, data.groups[(labels == level).to_numpy()]) for level in levels}
    confounded = f"The outcome is confounded with {column!r}, and no analysis can tell the two apart."
    for level, rows in held.items():
        if rows.all():
            raise UserError(
                f"--leave-out: every {data.design.group} has a sample in {level!r}, so none is left."
            )
        most, scarcest = most_folds(data.take(~rows))
        if most < 2:
            raise UserError(
                f"--leave-out: without {level!r}, only {scarcest} are left to train on. {confounded}"
            )
    if data.kind.has_classes and all(np.ptp(data.y[rows]) == 0 for rows in held.values()):
        raise UserError(
            f"--leave-out: each {column} holds one class, so none can score a model. {confounded}"
        )
    return held
