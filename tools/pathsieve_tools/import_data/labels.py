"""The values of an outcome, as a user would type them."""

import pandas as pd

from pathsieve.errors import UserError, examples, suggestion
from pathsieve.readers.cells import same_value

TRUE = {"1", "true", "t", "yes", "y"}
YES = TRUE | {"event", "dead", "deceased", "died", "death", "case", "tumor", "positive"}
NO = {"0", "false", "f", "no", "n", "censored", "alive", "living", "no event"}


def labels_of(column: pd.Series) -> pd.Series:
    is_number = pd.api.types.is_numeric_dtype(column)
    return column.map("{:.15g}".format).astype(object) if is_number else column


def find_label(wanted: str, labels: pd.Series) -> str:
    known = sorted(set(labels))
    for label in sorted(known, key=wanted.__ne__):
        if same_value(label, wanted):
            return label
    raise UserError(f"--positive: {labels.name!r} has no value {wanted!r}. {suggestion(wanted, known)}")


def require_numbers(column: pd.Series, role: str) -> None:
    if not pd.api.types.is_numeric_dtype(column):
        raise UserError(
            f"{role} needs numbers, and {column.name!r} has {examples(column.unique(), 3)}. "
            "Name another column."
        )
