"""Tables as TSV that is safe to open in a spreadsheet."""

import re

import pandas as pd

# A spreadsheet runs such a cell as a formula, unless it is just a sign or a number.
_FORMULA = re.compile(r"\s*(?:[=@]|[+-](?![\d.]*(?:[eE][+-]?\d+)?\Z))")
_MOST_COLUMNS_READ = 50


def to_tsv(table: pd.DataFrame) -> bytes:
    """Missing values are empty. Text that would be taken for a formula gets a leading apostrophe."""
    safe = table.copy(deep=False)
    for position, dtype in enumerate(table.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            safe.isetitem(position, table.iloc[:, position].astype(object).map(_as_text))
    safe.columns = table.columns.map(_as_text)
    return safe.to_csv(sep="\t", index=False, lineterminator="\n").encode()


def readable(table: pd.DataFrame) -> pd.DataFrame:
    """For the eye: no empty columns, and computed numbers cut to a few digits. A matrix is left whole."""
    if table.empty or table.shape[1] > _MOST_COLUMNS_READ:
        return table
    shown = table.loc[:, (table.notna() & table.astype(object).ne("")).any()].copy()
    for position, dtype in enumerate(shown.dtypes):
        if pd.api.types.is_float_dtype(dtype):
            shown.isetitem(position, shown.iloc[:, position].map(_shortened, na_action="ignore"))
    return shown


def _shortened(number: float) -> str:
    """A number that was typed, such as a follow-up time, keeps its digits, and so does a whole part."""
    if float(typed := f"{number:.7g}") == number:
        return typed
    return f"{number:.0f}" if abs(number) >= 1000 else f"{number:.4g}"


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
