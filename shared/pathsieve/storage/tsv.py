"""Tables as TSV that is safe to open in a spreadsheet."""

import re

import pandas as pd

# A spreadsheet runs such a cell as a formula, unless it is just a sign or a number.
_FORMULA = re.compile(r"\s*(?:[=@]|[+-](?![\d.]*(?:[eE][+-]?\d+)?\Z))")
_LIST_OF_NAMES = re.compile(r"(?:\S+[,;] )+\S+")
_MOST_COLUMNS_READ = 50
_LONG_TEXT = 30


def to_tsv(table: pd.DataFrame) -> bytes:
    """Missing values are empty. Text that would be taken for a formula gets a leading apostrophe."""
    safe = table.copy(deep=False)
    for position, dtype in enumerate(table.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            safe.isetitem(position, table.iloc[:, position].astype(object).map(_as_text))
    safe.columns = table.columns.map(_as_text)
    return safe.to_csv(sep="\t", index=False, lineterminator="\n").encode()


def readable(table: pd.DataFrame) -> pd.DataFrame:
    """For the eye: short rows, few digits, no empty columns, and long text last. A matrix is left whole."""
    if table.empty or table.shape[1] > _MOST_COLUMNS_READ or not table.columns.is_unique:
        return table
    shown = table.loc[:, (table.notna() & table.astype(object).ne("")).any()].copy()
    naming, wordy = {*table.columns[:2], "recipe", "metric", "name"}, []  # these say what a row is about
    for name, column in shown.items():
        if pd.api.types.is_float_dtype(column):
            shown[name] = column.map(_shortened, na_action="ignore")
        elif name == "steps" or (name not in naming and _is_wordy(column)):
            wordy.append(name)
            shown[name] = column.astype(object).map(_unbroken, na_action="ignore")
    if "steps" in wordy:  # a recipe's text would make each of its rows many lines high
        shown["steps"] = shown["steps"].mask(shown["steps"].duplicated())
    return shown[[*shown.columns.drop(wordy), *wordy]]


def _is_wordy(column: pd.Series) -> bool:
    return any(isinstance(cell, str) and len(cell) > _LONG_TEXT for cell in column)


def _unbroken(text: object) -> object:
    """A list of names without its spaces, at which a narrow column would wrap."""
    return text.replace(" ", "") if isinstance(text, str) and _LIST_OF_NAMES.fullmatch(text) else text


def _shortened(number: float) -> str:
    """A number that was typed, such as a follow-up time, keeps its digits, and so does a whole part."""
    if float(typed := f"{number:.7g}") == number:
        return typed
    return f"{number:.0f}" if abs(number) >= 1000 else f"{number:.4g}"


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
