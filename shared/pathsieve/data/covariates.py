"""Clinical covariates as numeric columns: numbers as they are, categories one-hot."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats
from pathsieve.data.levels import in_order, joined, nearest
from pathsieve.errors import UserError, examples

if TYPE_CHECKING:
    from pathsieve.data.dataset import Dataset

_FEWEST_PER_LEVEL = 5


@dataclass(frozen=True)
class Covariates:
    """A coding learned on training rows. `columns` is plain data, fit to store in a step's state.

    Each entry has the column's `name`, the `covariate` that it comes from, and the `levels` for
    which it is 1 (None for a number). A category's also have the `reference`, its commonest level, and
    the `scale` of its levels that have an order. A rare or unseen level on the scale joins a neighbour.
    Any other rare level keeps its column, and any other unseen one counts as the reference.
    """

    columns: list[dict[str, Any]]
    notes: tuple[str, ...] = ()  # levels that were joined, and covariates that were left out

    @classmethod
    def learn(cls, train: Dataset) -> Covariates:
        real = train.samples[~train.samples["synthetic"]]
        columns: list[dict[str, Any]] = []
        notes = []
        for covariate in train.design.covariates:
            values = real[covariate]
            require_complete(values, train)
            if values.nunique() < 2:
                notes.append(f"The covariate {covariate!r} does not vary and is left out.")
            elif pd.api.types.is_numeric_dtype(values):
                columns.append({"name": covariate, "covariate": covariate, "levels": None})
            else:
                own, joins = _level_columns(covariate, values)
                columns += own
                notes += joins
        taken = set()
        for column in columns:  # terms are found by name, and a protein may well be a covariate too
            while column["name"] in taken or column["name"] in train.features.index:
                column["name"] += " (covariate)"
            taken.add(column["name"])
        return cls(columns, tuple(notes))

    @property
    def names(self) -> list[str]:
        return [column["name"] for column in self.columns]

    @property
    def references(self) -> dict[str, str]:
        """By column name, the level that it is compared with."""
        return {column["name"]: column["reference"] for column in self.columns if "reference" in column}

    def encode(self, data: Dataset) -> Floats:
        """One row a sample, one column a name; unscaled."""
        encoded = np.empty((len(data.samples), len(self.columns)))
        for i, column in enumerate(self.columns):
            values = data.samples[column["covariate"]]
            require_complete(values, data)
            encoded[:, i] = values if column["levels"] is None else _indicator(values, column)
        return encoded


def require_complete(values: pd.Series, data: Dataset) -> None:
    missing = values.index[values.isna()]
    if len(missing):
        by_class = ""
        if data.design.labels and data.design.outcome in data.samples:
            counts = data.samples.loc[missing, data.design.outcome].value_counts()
            by_class = " (" + ", ".join(f"{count} {label}" for label, count in counts.items()) + ")"
        raise UserError(
            f"The covariate {values.name!r} is missing for {len(missing):,} samples{by_class}: "
            f"{examples(missing, 3)}. Put `impute` before this step, or leave the covariate out at import."
        )


def _level_columns(covariate: str, values: pd.Series) -> tuple[list[dict[str, Any]], list[str]]:
    counts = values.astype(str).value_counts().sort_index()
    scale = in_order(covariate, counts.index)
    groups = joined(scale, counts.to_dict(), _FEWEST_PER_LEVEL)
    notes = [
        f"The levels {examples(group)} of {covariate!r} count as one, since a level needs "
        f"{_FEWEST_PER_LEVEL} training samples."
        for group in groups
        if len(group) > 1
    ]
    groups += [[level] for level in counts.index if level not in scale]
    reference = max(groups, key=lambda group: counts[group].sum())
    shared = {"covariate": covariate, "reference": " or ".join(reference), "scale": scale}
    columns = [
        {"name": f"{covariate}={' or '.join(group)}", "levels": group, **shared}
        for group in groups
        if group is not reference
    ]
    return columns, notes


def _indicator(values: pd.Series, column: Mapping[str, Any]) -> pd.Series:
    labels, scale = values.astype(str), column.get("scale", ())  # format 1 knew no order
    return labels.isin(
        [label for label in labels.unique() if (nearest(label, scale) or label) in column["levels"]]
    )
