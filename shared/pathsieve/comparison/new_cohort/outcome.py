"""Put a new cohort's outcome in the terms of training."""

from __future__ import annotations

import numpy as np
import pandas as pd

from pathsieve.base.context import Context
from pathsieve.data import Dataset
from pathsieve.data.batches import as_labels
from pathsieve.errors import UserError, examples

# Follow-up seldom differs so much between studies, and the nearest units, years and months, differ 12-fold.
_OTHER_UNIT = 8


def outcome_columns(cohort: Dataset, fitted: Dataset, context: Context) -> dict[str, object]:
    """The training's outcome columns for these samples; empty values where it is unknown."""
    own, trained = cohort.design, fitted.design
    names = [name for name in (trained.outcome, trained.event) if name]
    if own.outcome is None:
        return dict.fromkeys(names, np.nan)
    if cohort.kind.has_classes and fitted.kind.has_classes:
        labels = as_labels(cohort.samples[own.outcome]).str.casefold()
        relabel = _two_classes if fitted.kind.has_positive_class else _many_classes
        return {names[0]: relabel(labels, cohort, fitted, context).where(labels.notna())}
    if cohort.kind != fitted.kind:
        raise UserError(
            f"The model predicts a {fitted.kind} outcome, and this cohort was imported "
            f"with a {cohort.kind} one."
        )
    if fitted.kind.is_censored and len(fitted.samples) and len(cohort.samples) >= 10:
        here, there = (np.nanquantile(data.y[:, 0], 0.9) for data in (cohort, fitted.real))
        if not there / _OTHER_UNIT <= here <= there * _OTHER_UNIT:
            raise UserError(
                f"The cohort's times reach about {here:.3g}, and the training's {there:.3g}. Give both in "
                "one unit, such as months."
            )
    return dict(zip(names, cohort.y.reshape(len(cohort.y), -1).T, strict=True))


def _many_classes(labels: pd.Series, cohort: Dataset, fitted: Dataset, context: Context) -> pd.Series:
    classes = fitted.design.labels
    named = labels.map({label.casefold(): label for label in classes}).astype(object)
    if (other := cohort.samples[cohort.design.outcome][named.isna() & labels.notna()]).size:
        strange = examples(other.unique())
        message = f"The model's classes are {examples(classes, 20)}, but this cohort has {strange}."
        if not set(classes) <= set(named):
            raise UserError(f"{message} Label them as in training, or import the cohort without its outcome.")
        context.warn(f"{message} Those {len(other):,} samples are predicted, but left out of any scores.")
    return named


def _two_classes(labels: pd.Series, cohort: Dataset, fitted: Dataset, context: Context) -> pd.Series:
    """By the training's labels where the cohort uses them; else by the class that its import named."""
    own, trained = cohort.design, fitted.design
    positive = str(trained.positive).casefold()
    known = {str(label).casefold() for label in (*trained.labels, *fitted.samples[trained.outcome])}
    # Words keep their meaning beside new ones. Numbers do not: 1 is a case in 0/1 and a control in 1/2.
    is_word = not positive.replace(".", "").isdecimal()
    source = cohort.made_by("imported")
    if labels.dropna().isin(known).all() or (is_word and (labels == positive).any()):
        is_positive = labels == positive
    elif (
        source and source.options.get("positive") and not (is_word and str(own.positive).casefold() in known)
    ):
        context.warn(f"This cohort's {own.positive!r} is scored as the model's {trained.positive!r}.")
        is_positive = cohort.y == 1
    else:
        raise UserError(
            f"The model predicts {trained.positive!r} against {trained.negative!r}, and this cohort's "
            f"classes are {examples(cohort.samples[own.outcome].unique())}. Import it with --positive naming "
            "the one that corresponds."
        )
    return pd.Series(
        np.where(is_positive, str(trained.positive), str(trained.negative)), labels.index, object
    )
