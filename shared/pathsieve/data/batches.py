"""The clinical column that says which batch or study a sample came from."""

import re

import pandas as pd

from pathsieve.data.dataset import Dataset
from pathsieve.errors import UserError, examples, suggestion

# Nothing in the values tells a batch from a subtype, so an undeclared one is known by its name alone.
_USUAL_NAMES = re.compile(
    r"batch|(?<![a-z])(study|cohort|dataset|series|cent(er|re)|hospital|plate|platform|flowcell)(?![a-z])"
    r"|^((tissue.)?(source|study|collection).?)?site$|^source file$|^lab$"
)


def as_labels(column: pd.Series) -> pd.Series:
    """As text, with a level that was read as 2.0 written '2'."""
    return column.astype(object).map(
        lambda value: f"{value:.15g}" if isinstance(value, float) else str(value), na_action="ignore"
    )


def is_named_as_batch(column: str) -> bool:
    return _USUAL_NAMES.search(column.casefold().replace("_", " ")) is not None


def batch_labels(data: Dataset, column: str, flag: str) -> pd.Series:
    """Every sample's level of the column that the option `flag` names."""
    if column not in data.samples:
        raise UserError(f"{flag}: there is no clinical column {column!r}. {suggestion(column, data.samples)}")
    if column in (data.design.outcome, data.design.event):
        raise UserError(f"{flag}: {column!r} is the outcome. Name a column of batches or studies.")
    labels = as_labels(data.samples[column])
    if labels.hasnans:
        raise UserError(
            f"{flag}: {column!r} is missing for {examples(labels.index[labels.isna()], 3)}. Fill it in, "
            "with a level such as 'unknown' if need be."
        )
    return labels


def corrected_column(data: Dataset) -> str | None:
    """The column whose batches a step has evened out."""
    record = data.made_by("batch_correction")
    return record.options.get("batch") if record else None


def unseen_batches(cohort: Dataset, fitted: Dataset) -> list[str]:
    """The cohort's batches that a chain's correction was not learned on."""
    record, column = fitted.made_by("batch_correction"), corrected_column(fitted)
    if record is None or column not in cohort.samples:
        return []
    return sorted(set(as_labels(cohort.samples[column]).dropna()) - set(record.state.get("batches", ())))


def batch_columns(data: Dataset, *declared: str | None) -> list[str]:
    """The columns that were declared to hold batches or studies, then those that are named as such."""
    named = [name for name in data.samples if is_named_as_batch(name)]
    roles = (data.design.outcome, data.design.event, data.design.group)
    found = dict.fromkeys([*declared, corrected_column(data), *(name for name in named if name not in roles)])
    return [
        name
        for name in filter(None, found)
        if name in data.samples and 1 < data.samples[name].nunique() <= len(data.samples) / 3
    ]
