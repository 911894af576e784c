"""Give each clinical column its type: numbers, or categories."""

import math
import re
import unicodedata
from collections import Counter, defaultdict

import numpy as np
import pandas as pd

from pathsieve.data import RESERVED_COLUMNS
from pathsieve.errors import UserError, examples, suggestion
from pathsieve.readers.cells import MISSING, MISSING_NUMBER, to_number
from pathsieve.readers.patients import is_patient_column
from pathsieve.readers.table import distinct_names
from pathsieve_tools.import_data.request import Request

_CODE = re.compile(r"0[0-9]+|[0-9]{16,}")  # digits that a number would lose
_LIKE_A_NUMBER = re.compile(r"[-+(<>$€£ ]*[0-9][0-9.,'\s]*[%)$€£]?")
# A covariate may keep these as a level, but in an outcome they would count as negative or censored.
_NO_OUTCOME = {"unknown", "not reported", "not available", "missing", "?", "."}


def require_columns(samples: pd.DataFrame, request: Request) -> None:
    kept = [*request.design_columns, *(request.categorical or ())]
    for name in [*kept, *(name for name, _, _ in request.conditions)]:
        if name in RESERVED_COLUMNS and name in kept:
            raise UserError(f"pathsieve needs the column name {name!r} for itself. Rename that column.")
        if name not in samples:
            hint = (
                suggestion(name, samples.columns) if len(samples.columns) else "Give a table with --clinical."
            )
            raise UserError(f"There is no clinical column {name!r}. {hint}")


def typed(samples: pd.DataFrame, categorical: set[str], request: Request) -> pd.DataFrame:
    """Numbers become floats or integers, the rest text; what is missing becomes NaN."""
    missing = {word.casefold() for word in request.missing or ()}
    missing |= {f"{word}.0" for word in missing}
    columns, mixed, respelled = {}, [], []
    for name, column in samples.items():
        gaps = missing | _NO_OUTCOME if name in set(request.outcome_columns) - categorical else missing
        cells = ["" if cell.casefold() in gaps else cell for cell in column]
        counts = Counter(cell for cell in cells if cell.casefold() not in MISSING)
        levels: dict[str, object] = {cell: cell for cell in counts}
        is_label = name in categorical or name == request.group or is_patient_column(name)
        if not is_label:
            numbers = {cell: to_number(cell) for cell in counts}
            strays = [cell for cell, number in numbers.items() if number is None or math.isinf(number)]
            if not strays and not _holds_codes(counts, name in request.model_columns):
                columns[name] = _number_column([numbers.get(cell) for cell in cells])
                continue
            if strays and _is_mostly_numbers(counts, strays):
                place = f"{strays[0][:60]!r} for the sample {samples.index[cells.index(strays[0])]!r}"
                is_grading = len(counts) <= 10 and min(counts[cell] for cell in strays) > 1  # 1, 2, 3, X
                if name in request.model_columns and not (is_grading and name in (request.covariates or ())):
                    raise UserError(
                        f"The clinical column {name!r} holds numbers, but has {place}. "
                        "Correct it (no units or "
                        "thousands separators), list it under --missing, "
                        "or list the column under --categorical."
                    )
                mixed.append(f"{name!r} ({place})")
        if name not in categorical:
            levels |= (merged := _common_spellings(counts))
            respelled += [f"{old!r} as {new!r} in {name!r}" for old, new in merged.items()]
        columns[name] = np.array([levels.get(cell, np.nan) for cell in cells], dtype=object)
    if mixed:
        request.warn(f"Columns of numbers with words among them are read as categories: {_some(mixed)}.")
    if respelled:
        request.warn(
            f"Merged spellings that differ only in case, spaces or a full stop: read {_some(respelled)}."
        )
    names = [f"clinical_{name}" if name in RESERVED_COLUMNS else name for name in columns]
    if taken := [name for name in columns if name in RESERVED_COLUMNS]:
        request.warn(f"pathsieve uses the names {examples(taken)} itself; yours now start with 'clinical_'.")
    series = [pd.Series(values, samples.index, values.dtype) for values in columns.values()]
    return pd.DataFrame(dict(zip(distinct_names(names), series, strict=True)), index=samples.index)


def _some(phrases: list[str]) -> str:
    return "; ".join(phrases[:3]) + (f"; and {len(phrases) - 3:,} more" if len(phrases) > 3 else "")


def _holds_codes(counts: Counter[str], is_modelled: bool) -> bool:
    """`007` is a name. In a column named for the model, with many values, it is a padded number."""
    return any(map(_CODE.fullmatch, counts)) and not (is_modelled and len(counts) > 10)


def _number_column(numbers: list[float | None]) -> np.ndarray:
    values = np.array(numbers, dtype=float)
    is_whole = (np.abs(values) < 2**53).all() and (values == np.rint(values)).all()
    return values.astype(np.int64) if is_whole else values


def _is_mostly_numbers(counts: Counter[str], strays: list[str]) -> bool:
    words = sum(counts[cell] for cell in strays if not _LIKE_A_NUMBER.fullmatch(cell))
    gaps = sum(count for cell, count in counts.items() if cell.casefold() in MISSING_NUMBER)
    many_values = sum(to_number(cell) is not None for cell in counts) > 10 and len(strays) <= 3
    return 2 * words < counts.total() - gaps or many_values


def _common_spellings(counts: Counter[str]) -> dict[str, str]:
    """Map each rarer spelling of a label to its commonest one."""
    if any(re.fullmatch(r"([A-Z])(?i:\1)", cell) and cell.swapcase() in counts for cell in counts):
        return {}  # in AA, Aa and aa, the case is the meaning
    alike = defaultdict(list)
    for cell in sorted(counts, key=lambda cell: (counts[cell], cell), reverse=True):
        alike[" ".join(unicodedata.normalize("NFKC", cell).casefold().split()).removesuffix(".")].append(cell)
    return {cell: spellings[0] for spellings in alike.values() for cell in spellings[1:]}
