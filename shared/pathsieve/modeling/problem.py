"""The arrays that a model learns from, and the fit that it hands back."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import pandas as pd

from pathsieve.base.arrays import Floats, Mask
from pathsieve.outcomes import Outcome, kind_named


@dataclass(frozen=True, eq=False)
class Part:
    """Some rows. Columns are covariates, features, then interactions, and there may be none.

    Each column has mean 0 and variance 1 (or is all 0) over the real training rows. A rotation-invariant
    model may get very wide data rotated into fewer columns: their variances differ but have the same sum.
    """

    read: Callable[[], Floats]  # builds the matrix anew, so that only the folds in use take memory
    y: Floats  # 1 or 0, a number, or two columns: time and event
    is_real: Mask  # by row: not synthetic
    names: Sequence[str]  # by column, as are the next two
    is_covariate: Mask
    l1_weights: Floats  # factors on the L1 penalty; 1 unless a step such as copy-number-score set them
    interactions: int = 0  # how many of the columns, the last ones, are interactions


@dataclass(frozen=True, eq=False)
class Fold:
    """An inner fold. Filters, screens and samplers were redone in it, so its columns are its own."""

    train: Part
    validation: Part  # real rows only


@dataclass(frozen=True, eq=False)
class Problem:
    kind: Outcome  # may be given by name
    train: Part
    folds: list[Fold]

    def __post_init__(self) -> None:
        object.__setattr__(self, "kind", kind_named(self.kind))


@dataclass(frozen=True, eq=False)
class Fit:
    """A tuned model. It is linear if `state` is `{"intercept": number, "coefficients": array}`."""

    state: Mapping[str, Any]  # JSON values and arrays, never pickles
    # For each inner fold, its validation rows' scores at the chosen settings. They set the
    # calibration and the threshold of a binary outcome.
    validation: Sequence[Floats]
    # What a binary score is. A "margin" only ranks the samples, and is always calibrated.
    scale: Literal["log-odds", "probability", "margin"] = "log-odds"
    chosen: Mapping[str, Any] = field(default_factory=dict)  # the tuned settings, shown to the user
    tuning: pd.DataFrame | None = None  # the settings tried, with their inner losses
    by_term: Mapping[str, Floats] = field(default_factory=dict)  # such as "importance": one value a column
    keeps_rows: bool = False  # `state` holds patients' rows, so it cannot be shared

    @property
    def is_linear(self) -> bool:
        return self.state.keys() == {"intercept", "coefficients"}
