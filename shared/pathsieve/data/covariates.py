"""Clinical covariates as numeric columns: numbers as they are, categories one-hot."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats
from pathsieve.errors import UserError, examples

if TYPE_CHECKING:
    from pathsieve.data.dataset import Dataset

_FEWEST_PER_LEVEL = 5


@dataclass(frozen=True)
class Covariates:
    """A coding learned on training rows. `columns` is plain data, fit to store in a step's state.

    Each entry has the column's `name`, the `covariate` that it comes from, and the `levels` for
    which it is 1 (None for a number). The commonest level, and any never seen, are the reference.
    """

    columns: list[dict[str, Any]]
    notes: tuple[str, ...] = ()  # levels that were pooled, and covariates that were left out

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
                groups, note = _level_groups(values)
                columns += [
                    {"name": f"{covariate}={label}", "covariate": covariate, "levels": levels}
                    for label, levels in groups.items()
                ]
                notes += [note] if note else []
        for column in columns:  # terms are found by name, and a protein may well be a covariate too
            column["name"] += " (covariate)" if column["name"] in train.features.index else ""
        return cls(columns, tuple(notes))

    @property
    def names(self) -> list[str]:
        return [column["name"] for column in self.columns]

    def encode(self, data: Dataset) -> Floats:
        """One row a sample, one column a name; unscaled."""
        encoded = np.empty((len(data.samples), len(self.columns)))
        for i, column in enumerate(self.columns):
            values = data.samples[column["covariate"]]
            require_complete(values, data)
            encoded[:, i] = values if column["levels"] is None else values.astype(str).isin(column["levels"])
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


def _level_groups(values: pd.Series) -> tuple[dict[str, list[str]], str]:
    counts = values.astype(str).value_counts().sort_index().sort_values(ascending=False, kind="stable")
    reference, others = counts.index[0], counts.iloc[1:]
    groups = {level: [level] for level in sorted(others.index[others >= _FEWEST_PER_LEVEL])}
    rare = others[others < _FEWEST_PER_LEVEL]
    if rare.empty:
        return groups, ""
    pooled = rare.sum() >= _FEWEST_PER_LEVEL
    if pooled:
        groups["(rare)"] = sorted(rare.index)
    return groups, (
        f"Levels of {values.name!r} with under {_FEWEST_PER_LEVEL} training samples ({examples(rare.index)}) "
        + ("are pooled as '(rare)'." if pooled else f"are pooled with {reference!r}.")
    )
