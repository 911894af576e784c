"""Line a new cohort's covariates and outcome up with those of training."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Mask
from pathsieve.data import Dataset, Design, profiles
from pathsieve.declare import Context
from pathsieve.errors import UserError, examples, suggestion


def matched(
    cohort: Dataset, fitted: Dataset, fill: bool, imputes: bool, context: Context
) -> tuple[pd.DataFrame, Design]:
    samples = cohort.samples.copy()
    profile = fitted.tables[profiles.COVARIATES]
    for name, rows in profile.groupby("covariate", sort=False):
        if name not in samples and not fill:
            raise UserError(
                f"The cohort has no column {name!r}, which the model uses as a covariate. "
                f"{suggestion(name, cohort.samples.columns)} Add it, or pass --missing fill."
            )
        if name not in samples:
            context.warn(f"The cohort has no {name!r}; every sample gets its typical training value.")
        given = samples.get(name, pd.Series(np.nan, samples.index, name=name))
        levels = rows["level"].dropna().tolist()
        column = _as_levels(given, levels, context) if levels else _as_numbers(given, rows.iloc[0], context)
        if column.hasnans and not imputes:
            if not fill:
                raise UserError(
                    f"{name!r} is missing for {examples(column.index[column.isna()], 3)}, and the model's "
                    "recipe "
                    "has no `impute`. Refit with it, or pass --missing fill."
                )
            column = column.fillna(levels[0] if levels else rows["mean"].iloc[0])
        samples[name] = column
    group = cohort.design.group or (fitted.design.group if fitted.design.group in samples else None)
    design = replace(fitted.design, covariates=tuple(profile["covariate"].unique()), group=group)
    for column_name, outcome in zip(
        (design.outcome, design.event), _outcome(cohort, fitted, context), strict=False
    ):
        samples[column_name] = outcome
    return samples, design


def _as_levels(column: pd.Series, levels: list[str], context: Context) -> pd.Series:
    spelling = {level.casefold(): level for level in levels}
    text = column.astype(object).map(
        lambda value: f"{value:.15g}" if isinstance(value, float) else str(value), na_action="ignore"
    )
    result = text.map(lambda value: spelling.get(value.casefold(), value), na_action="ignore").astype(object)
    if unseen := sorted(set(result.dropna()) - set(levels)):
        message = f"{column.name!r} holds {examples(unseen)}, where training had only {examples(levels)}."
        if len(unseen) > 1 and not result.isin(levels).any():
            raise UserError(f"{message} Code it the same way.")
        context.warn(f"{message} They count as {levels[0]!r}.")
    return result


def _as_numbers(column: pd.Series, trained: pd.Series, context: Context) -> pd.Series:
    numbers = pd.to_numeric(column, errors="coerce").astype(float)
    if (words := column[numbers.isna() & column.notna()]).size:
        raise UserError(
            f"{column.name!r} was a number in training, but here it holds {examples(words.unique(), 3)}."
        )
    if numbers.notna().any() and abs(numbers.median() - trained["mean"]) > 5 * trained["sd"]:
        context.warn(
            f"{column.name!r} is on another scale: about {numbers.median():.3g} here and "
            f"{trained['mean']:.3g} "
            "in training. Check its unit."
        )
    return numbers


def _outcome(cohort: Dataset, fitted: Dataset, context: Context) -> list[object]:
    """The outcome's column (two for survival) in the training's terms; empty values if it is unknown."""
    own, trained = cohort.design, fitted.design
    if own.outcome is None:
        return [np.nan, np.nan] if trained.kind == "survival" else [np.nan]
    if own.kind != trained.kind:
        raise UserError(
            f"The model predicts a {trained.kind} outcome, and this cohort was imported with a {own.kind} "
            "one."
        )
    if trained.kind != "binary":
        return list(cohort.y.reshape(len(cohort.y), -1).T)
    return [np.where(_is_positive(cohort, fitted, context), str(trained.positive), str(trained.negative))]


def _is_positive(cohort: Dataset, fitted: Dataset, context: Context) -> Mask:
    """By the training's labels where the cohort uses them; else by the class that its import named."""
    own, trained = cohort.design, fitted.design
    labels = cohort.samples[own.outcome].astype(str).str.casefold()
    positive = str(trained.positive).casefold()
    known = {
        str(label).casefold()
        for label in (trained.positive, trained.negative, *fitted.samples[trained.outcome])
    }
    # Words keep their meaning beside new ones. Numbers do not: 1 is a case in 0/1 and a control in 1/2.
    is_word = not positive.replace(".", "").isdecimal()
    if labels.isin(known).all() or (is_word and (labels == positive).any()):
        return (labels == positive).to_numpy()
    source = cohort.made_by("imported")
    if (
        source is None
        or not source.options["positive"]
        or (is_word and str(own.positive).casefold() in known)
    ):
        raise UserError(
            f"The model predicts {trained.positive!r} against {trained.negative!r}, and this cohort's "
            "classes "
            f"are {examples(cohort.samples[own.outcome].unique())}. Import it with --positive naming the one "
            "that corresponds."
        )
    context.warn(f"This cohort's {own.positive!r} is scored as the model's {trained.positive!r}.")
    return cohort.y == 1
