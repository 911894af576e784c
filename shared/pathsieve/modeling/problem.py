"""The arrays that a model learns from, and the fit that it hands back."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import pandas as pd

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.data import Pathways
from pathsieve.outcomes import Outcome, kind_named


@dataclass(frozen=True, eq=False)
class Part:
    """Some rows. Columns are covariates, features, then interactions, and there may be none.

    Each column has mean 0 and variance 1 (or is all 0) over the real training rows. A rotation-invariant
    model may get very wide data rotated into fewer columns: their variances differ but have the same sum.
    """

    # Builds the matrix anew, so that only the folds in use take memory. Unless rotated, it takes a `dtype`.
    read: Callable[..., Floats]
    y: Floats  # a class's code, a number, or two columns: time and event
    is_real: Mask  # by row: not synthetic
    names: Sequence[str]  # by column, as are the next two
    is_covariate: Mask
    l1_weights: Floats  # factors on the L1 penalty; 1 unless a step such as copy-number-score set them
    interactions: int = 0  # how many of the columns, the last ones, are interactions
    assays: Ints | None = None  # with several, each column's assay from 0; -1 if it is no feature
    samples: pd.Index | None = None  # the rows' names, by which folds can share work
    spreads: Floats | None = None  # each column's SD in its own units; infinite if it is constant
    kept_share: float = 1.0  # of the features, what the filters and screens that saw the outcome have left
    read_independent: Callable[[], Mask] | None = None  # by row: real, and one from each group
    read_pathways: Callable[[], Pathways | None] = lambda: None
    assay_names: Sequence[str] = ()  # for the numbers in `assays`

    @cached_property
    def pathways(self) -> Pathways | None:
        """The gene sets, with these columns' numbers as members."""
        return self.read_pathways()


@dataclass(frozen=True, eq=False)
class Fold:
    """An inner fold. Filters, screens and samplers were redone in it, so its columns are its own."""

    train: Part
    validation: Part  # real rows only
    # If nothing had to be redone, the two parts are just these rows of the problem's `train`.
    rows: tuple[Ints, Ints] | None = None


@dataclass(frozen=True, eq=False)
class Problem:
    kind: Outcome  # may be given by name
    train: Part
    folds: list[Fold]
    classes: Sequence[str] = ()  # in the order of their codes

    def __post_init__(self) -> None:
        object.__setattr__(self, "kind", kind_named(self.kind))


@dataclass(frozen=True, eq=False)
class Fit:
    """A tuned model. With many classes, scores have a column for each, and so do coefficients."""

    # JSON values and arrays, never pickles. A linear model's are its `intercept` and `coefficients`.
    state: Mapping[str, Any]
    # For each inner fold, or the first few, its validation rows' scores at the chosen settings. They set the
    # calibration and the threshold of a binary outcome.
    validation: Sequence[Floats]
    # What a binary score is. A "margin" only ranks the samples, and is always calibrated.
    scale: Literal["log-odds", "probability", "margin"] = "log-odds"
    chosen: Mapping[str, Any] = field(default_factory=dict)  # the tuned settings, shown to the user
    tuning: pd.DataFrame | None = None  # the settings tried, with their inner losses
    by_term: Mapping[str, Floats] = field(default_factory=dict)  # such as "importance": one value a column
    keeps_rows: bool = False  # `state` holds patients' rows, so it cannot be shared
    is_linear: bool = False  # goes without saying for a model that registers no `applies` function
    # Products that a linear fit adds, each of two of its columns. Their coefficients follow the columns'.
    pairs: Sequence[tuple[int, int]] = ()
    # One whose name the dataset has already adds its columns to that table, matched on the first.
    tables: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    finding: str = ""  # a clause for the user on what the model found
