"""Synthetic rows beside the real ones."""

from functools import partial
from typing import Any

import numpy as np

from pathsieve.data import Dataset
from pathsieve.reporting import Evidence, Figure, Section, Table
from pathsieve.reporting.drawing import BLUE, GREY, ORANGE, legend, points
from pathsieve.stats.scaling import standardized

_MOST_FEATURES = 500


def section(evidence: Evidence) -> Section:
    data, figures = evidence.data, []
    if data.samples["synthetic"].any() and len(data.selected) > 1:
        caption = (
            "Training rows in the first two components of the real ones. Synthetic rows are never scored."
        )
        figures.append(Figure("Real and synthetic rows", caption, partial(_rows, train=data.training)))
    quality = Table("Quality of the synthetic rows", evidence.table("synthetic-quality"))
    return Section("Resampling", [evidence.said], figures, [quality])


def _rows(axes: Any, train: Dataset) -> None:
    values = np.nan_to_num(train.matrix.read(train.selected[:: len(train.selected) // _MOST_FEATURES + 1]))
    synthetic = train.samples["synthetic"].to_numpy()
    values = standardized(values, int((~synthetic).sum()))
    place = values @ np.linalg.eigh(values[~synthetic].T @ values[~synthetic])[1][:, :-3:-1]
    minority = train.classes[synthetic].iloc[0]
    is_minority = (train.classes == minority).to_numpy()
    points(axes, *place[~is_minority].T, color=GREY, alpha=0.4, label="real, other class")
    points(axes, *place[synthetic].T, color=ORANGE, marker="x", linewidths=0.8, label="synthetic")
    points(axes, *place[is_minority & ~synthetic].T, color=BLUE, s=20, alpha=1, label=f"real {minority}")
    axes.set(xlabel="component 1", ylabel="component 2")
    legend(axes)
