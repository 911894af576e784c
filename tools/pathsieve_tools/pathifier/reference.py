"""Which samples deregulation is measured from."""

import numpy as np

from pathsieve.base.arrays import Mask
from pathsieve.data import Dataset
from pathsieve.errors import UserError, examples, suggestion

_BASELINE_NAMES = {"normal", "solid tissue normal", "control", "healthy", "unaffected", "0", "no", "false"}


def resolve_reference(data: Dataset, asked: str | None) -> tuple[str, str] | None:
    """The clinical column and label that mark the reference class, or None if all rows serve."""
    design = data.design
    outcome = design.outcome if design.labels else None
    labels = _labels(data, outcome) if outcome else []
    if outcome and asked and (label := _find(asked, labels)):
        return outcome, label
    if asked is None or asked.casefold() == "auto":
        baselines = [label for label in labels if label.casefold() in _BASELINE_NAMES]
        if outcome and len(baselines) == 1:
            return outcome, baselines[0]
        if outcome and asked is None:
            raise UserError(
                f"Which class is the reference: {examples(labels, 10)}? Name it with --reference LABEL, "
                "or use --reference none."
            )
        return (outcome, design.negative) if outcome and design.negative else None
    if asked.casefold() == "none":
        return None

    column, separator, wanted = asked.partition("=")
    if not separator and outcome:
        raise UserError(
            f"--reference: no training sample has {outcome} {asked!r}. {suggestion(asked, labels)}"
        )
    if not separator:
        raise UserError(
            f"--reference {asked!r}: this file's outcome has no classes. Use --reference COLUMN=LABEL."
        )
    if column not in data.samples:
        raise UserError(
            f"--reference: there is no column {column!r}. {suggestion(column, data.samples.columns)}"
        )
    labels = _labels(data, column)
    if not (label := _find(wanted, labels)):
        raise UserError(
            f"--reference: no training sample has {column} {wanted!r}. {suggestion(wanted, labels)}"
        )
    return column, label


def reference_rows(data: Dataset, reference: tuple[str, str] | None) -> Mask:
    if reference is None:
        return np.ones(len(data.samples), bool)
    column, label = reference
    if reference == (data.design.outcome, data.design.negative):  # which may stand for several labels
        return data.y == 0
    return np.array(_texts(data, column) == label)


def _texts(data: Dataset, column: str) -> np.ndarray:
    """A column as users would type it: a number column's 1.0 is 1, and a gap is empty."""
    values = data.samples[column]
    texts = values.map("{:.15g}".format) if values.dtype.kind == "f" else values
    return np.where(values.isna(), "", np.array(texts, dtype=str))


def _labels(data: Dataset, column: str) -> list[str]:
    return [label for label in np.unique(_texts(data, column)).tolist() if label]


def _find(wanted: str, labels: list[str]) -> str | None:
    return (
        wanted if wanted in labels else {label.casefold(): label for label in labels}.get(wanted.casefold())
    )
