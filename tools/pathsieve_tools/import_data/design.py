"""Settle the study design: the outcome and its type, the positive class, and the groups."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from pathsieve.data import Design
from pathsieve.errors import UserError, examples, suggestion
from pathsieve.outcomes import BINARY, CONTINUOUS, MULTICLASS, SURVIVAL
from pathsieve.readers.cells import same_value
from pathsieve.readers.patients import is_patient_column
from pathsieve_tools.import_data.barcodes import barcode_parts
from pathsieve_tools.import_data.request import Request

_TRUE = {"1", "true", "t", "yes", "y"}
_YES = _TRUE | {"event", "dead", "deceased", "died", "death", "case", "tumor", "positive"}
_NO = {"0", "false", "f", "no", "n", "censored", "alive", "living", "no event"}
_MOST_CATEGORIES = 100
_FEW_NUMBERS, _FEW_NAMES = 12, 5
# Under such a heading, 1 means the event in some tables and its absence in others.
_EITHER_WAY = re.compile(r"cens|cnsr|alive|living", re.IGNORECASE)
_MISSING_CODES = (-999, -99, -9, 99, 999)


def settle_design(samples: pd.DataFrame, request: Request) -> tuple[pd.DataFrame, Design, str]:
    """The table with its outcome coded, the design, and the design in words."""
    if request.time and request.event:
        samples, design, words = _survival(samples, request.time, request.event, request)
    elif request.outcome:
        samples, design, words = _outcome(samples, request.outcome, request)
    else:
        design, words = Design(), "no outcome, so the file is for `predict`"
    covariates = tuple(dict.fromkeys(request.covariates or ()))
    for name in covariates if design.outcome else ():
        _check_covariate(samples[name])
    group = group_column(samples, request)
    if covariates:
        words += f"; covariates {examples(covariates, 10)}"
    if group:
        words += f"; {samples[group].nunique() + samples[group].isna().sum():,} groups by {group!r}"
    return samples, replace(design, covariates=covariates, group=group), words


def group_column(samples: pd.DataFrame, request: Request) -> str | None:
    """The column asked for, else one that shows a patient to have given several samples."""
    if request.group:
        return None if request.group == "none" else request.group
    return next(repeated_patients(samples, request), None)


def repeated_patients(samples: pd.DataFrame, request: Request) -> Iterator[str]:
    """The columns that show a patient to have given several samples, the barcodes' first."""
    for name in sorted(filter(is_patient_column, samples.columns), key="tcga_patient".__ne__):
        known = samples[name].dropna()
        # Two values, as in a yes-or-no column called "patient", name nobody.
        names_people = known.nunique() > 2 or known.map(str).map(barcode_parts).all()
        if names_people and not known.is_unique and name not in request.outcome_columns:
            yield name


def _outcome(samples: pd.DataFrame, name: str, request: Request) -> tuple[pd.DataFrame, Design, str]:
    column = samples[name]
    labels = _labels(column)
    if column.nunique() < 2:
        raise UserError(
            f"The outcome {name!r} is {labels.iloc[0]!r} for every sample. Choose a column that varies."
        )
    if request.positive is not None and request.outcome_type in ("continuous", "multiclass"):
        raise UserError(f"A {request.outcome_type} outcome has no positive class. Leave out --positive.")
    if _is_continuous(column, request):
        _require_numbers(column, "A continuous outcome")
        words = f"continuous outcome {name!r}, from {column.min():g} to {column.max():g}"
        return samples.assign(**{name: column.astype(float)}), Design(name, CONTINUOUS), words
    counts = labels.value_counts()[_labels(column.sort_values()).unique()]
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
        positive = _find_label(request.positive, labels)
    else:
        positive = min(counts.index[::-1], key=lambda label: (counts[label], label.casefold() not in _YES))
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
    _refuse_coded_gaps(column)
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


def _refuse_coded_gaps(column: pd.Series) -> None:
    """Two classes and a code for missing would otherwise pass for a continuous outcome."""
    for code in _MISSING_CODES:
        if set(column) in ({0, 1, code}, {1, 2, code}):
            raise UserError(
                f"The outcome {column.name!r} has two classes and {code}. If that marks a missing value, "
                f"add --missing={code}; otherwise add --outcome-type continuous."
            )


def _survival(
    samples: pd.DataFrame, time: str, event: str, request: Request
) -> tuple[pd.DataFrame, Design, str]:
    _require_numbers(samples[time], "--time")
    if len(negative := samples.index[samples[time] < 0]):
        raise UserError(
            f"The time {time!r} is negative for {examples(negative, 3)}. Correct it, or list such values "
            f"under --missing, as in --missing={samples[time].min():g}."
        )
    labels = _labels(samples[event])
    if request.positive is not None:
        events = labels == _find_label(request.positive, labels)
    else:
        # cBioPortal writes `1:DECEASED` and `0:LIVING`.
        codes = labels.map(lambda label: re.sub(r"(?<=^[01]):.*", "", label.casefold()))
        if not codes.isin(_YES | _NO).all() or (_EITHER_WAY.search(event) and codes.isin(_TRUE).any()):
            raise UserError(
                f"It is unclear which value of {event!r} means an event: {examples(sorted(set(labels)))}. "
                "Name it with --positive; all others then count as censored."
            )
        events = codes.isin(_YES)
    if not events.any():
        raise UserError(f"No sample has an event in {event!r}. Name the event's label with --positive.")
    coded = samples.assign(**{time: samples[time].astype(float), event: events.astype(np.int64)})
    meaning = f"{event!r} is {examples(sorted(set(labels[events])))}"
    words = f"survival outcome {time!r}, with {events.sum():,} events ({meaning})"
    return coded, Design(time, SURVIVAL, event=event), words


def _labels(column: pd.Series) -> pd.Series:
    is_number = pd.api.types.is_numeric_dtype(column)
    return column.map("{:.15g}".format).astype(object) if is_number else column


def _find_label(wanted: str, labels: pd.Series) -> str:
    known = sorted(set(labels))
    for label in sorted(known, key=wanted.__ne__):
        if same_value(label, wanted):
            return label
    raise UserError(f"--positive: {labels.name!r} has no value {wanted!r}. {suggestion(wanted, known)}")


def _require_numbers(column: pd.Series, role: str) -> None:
    if not pd.api.types.is_numeric_dtype(column):
        raise UserError(
            f"{role} needs numbers, and {column.name!r} has {examples(column.unique(), 3)}. "
            "Name another column."
        )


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
