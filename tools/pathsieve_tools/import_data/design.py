"""Settle the study design: the outcome and its type, the positive class, and the covariates."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pathsieve.data import Design
from pathsieve.errors import UserError, examples
from pathsieve.outcomes import BINARY, CONTINUOUS, MULTICLASS, SURVIVAL
from pathsieve_tools.import_data.follow_up import events_of
from pathsieve_tools.import_data.labels import YES, find_label, labels_of, require_numbers
from pathsieve_tools.import_data.request import Request

_MOST_CATEGORIES = 100
_FEW_NUMBERS, _FEW_NAMES = 12, 5


def settle_design(
    samples: pd.DataFrame, group: str | None, request: Request
) -> tuple[pd.DataFrame, Design, str]:
    """The table with its outcome coded, the design, and the design in words."""
    if request.event:
        samples, design, words = _survival(samples, request.event, request)
    elif request.outcome:
        samples, design, words = _outcome(samples, request.outcome, request)
    else:
        design, words = Design(), "no outcome, so the file is for `predict`"
    covariates = tuple(dict.fromkeys(request.covariates or ()))
    for name in covariates if design.outcome else ():
        _check_covariate(samples[name])
    if covariates:
        words += f"; covariates {examples(covariates, 10)}"
    if group:
        words += f"; {samples[group].nunique() + samples[group].isna().sum():,} groups by {group!r}"
    return samples, replace(design, covariates=covariates, group=group), words


def _outcome(samples: pd.DataFrame, name: str, request: Request) -> tuple[pd.DataFrame, Design, str]:
    column = samples[name]
    labels = labels_of(column)
    if column.nunique() < 2:
        raise UserError(
            f"The outcome {name!r} is {labels.iloc[0]!r} for every sample. Choose a column that varies."
        )
    if (labels == labels.index).all() and len(labels) > 2:
        raise UserError(f"The column {name!r} names the samples. Choose the column that you want to predict.")
    if request.positive is not None and request.outcome_type in ("continuous", "multiclass"):
        raise UserError(f"A {request.outcome_type} outcome has no positive class. Leave out --positive.")
    if _is_continuous(column, request):
        require_numbers(column, "A continuous outcome")
        words = f"continuous outcome {name!r}, from {column.min():g} to {column.max():g}"
        return samples.assign(**{name: column.astype(float)}), Design(name, CONTINUOUS), words
    counts = labels.value_counts()[labels_of(column.sort_values()).unique()]
    _refuse_names(column, counts)
    samples = samples.assign(**{name: labels})
    if len(counts) == 2 or request.positive is not None:
        return samples, *_two_classes(labels, counts, request)
    if request.outcome_type == "binary":
        raise UserError(
            f"The outcome {name!r} has {len(counts):,} classes: {examples(counts.index, 8)}. Name one with "
            "--positive, to set it against the rest, or keep two with --where."
        )
    sizes = ", ".join(f"{label!r} ({count:,})" for label, count in counts.items())
    words = f"outcome {name!r} with {len(counts)} classes: {sizes}"
    return samples, Design(name, MULTICLASS, classes=tuple(counts.index)), words


def _two_classes(labels: pd.Series, counts: pd.Series, request: Request) -> tuple[Design, str]:
    if request.positive is not None:
        positive = find_label(request.positive, labels)
    else:
        positive = min(counts.index[::-1], key=lambda label: (counts[label], label.casefold() not in YES))
    others = counts.drop(positive)
    negative = others.index[0] if len(others) == 1 else f"not {positive}"
    words = f"binary outcome {labels.name!r}, positive class {positive!r} ({counts[positive]:,}) against "
    words += f"{examples(others.index)} ({others.sum():,})"
    return Design(str(labels.name), BINARY, positive, negative), words


def _is_continuous(column: pd.Series, request: Request) -> bool:
    if request.outcome_type != "auto":
        return request.outcome_type == "continuous"
    levels = column.nunique()
    if not pd.api.types.is_numeric_dtype(column) or levels == 2 or request.positive is not None:
        return False
    if levels <= min(_FEW_NUMBERS, len(column) / 2) and (column % 1 == 0).all():
        raise UserError(
            f"The outcome {column.name!r} is one of {levels} whole numbers, from {column.min():g} to "
            f"{column.max():g}. If they stand for classes, such as subtypes, add --outcome-type multiclass; "
            "if they are amounts, add --outcome-type continuous."
        )
    return True


def _refuse_names(column: pd.Series, counts: pd.Series) -> None:
    if len(counts) > min(_MOST_CATEGORIES, max(_FEW_NAMES, 0.6 * len(column))):
        found = f"{len(counts):,} different values in {len(column):,} samples ({examples(counts.index, 3)})"
        if pd.api.types.is_numeric_dtype(column):
            raise UserError(
                f"The outcome {column.name!r} has {found}: too many for classes. "
                "Leave out --positive and --outcome-type to predict it as a number."
            )
        raise UserError(
            f"The outcome {column.name!r} has {found}, so that column names the samples or patients. "
            "Choose the column that you want to predict."
        )


def _survival(samples: pd.DataFrame, event: str, request: Request) -> tuple[pd.DataFrame, Design, str]:
    events = events_of(samples[event], request)
    if not events.any():
        raise UserError(f"No sample has an event in {event!r}. Name the event's label with --positive.")
    meaning = f"{event!r} is {examples(sorted(set(labels_of(samples[event][events]))))}"
    words = f"survival outcome {request.time_column!r}, with {events.sum():,} events ({meaning})"
    coded = samples.assign(**{event: events.astype(np.int64)})
    return coded, Design(request.time_column, SURVIVAL, event=event), words


def _check_covariate(column: pd.Series) -> None:
    levels = column.nunique()
    if not levels:
        raise UserError(f"The covariate {column.name!r} is missing for every sample. Leave it out.")
    if not pd.api.types.is_numeric_dtype(column) and levels > min(
        _MOST_CATEGORIES, max(10, column.count() / 2)
    ):
        raise UserError(
            f"The covariate {column.name!r} has {levels:,} different texts, such as "
            f"{examples(column.dropna().unique()[:3])}: too many to be categories. Make them plain numbers, "
            "or leave it out."
        )
