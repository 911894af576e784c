"""Numbers that stand for a missing value, and numbers too large to be measurements."""

import re

import numpy as np
import pandas as pd

from pathsieve.errors import UserError
from pathsieve.readers.assay import Assay
from pathsieve.readers.cells import R_INTEGER_NA
from pathsieve_tools.import_data.request import Request

_NEGATIVE_CODES = (R_INTEGER_NA, -99999, -9999, -999, -666, -99, -9)
_SURVEY_CODE = re.compile(r"-?(77+|88+|9+[6-9])")
_LARGEST = 1e18  # beyond this, squares overflow in single precision
_LEAP = 1000  # from a value to all others


def refuse_codes(column: pd.Series, request: Request) -> None:
    """Stop at a well-known code that lies far from the other values of a clinical column."""
    values = column.dropna()
    for name in values.index[values.abs() > _LARGEST][:1]:
        raise UserError(f"{column.name!r} is {values[name]:g} for {name!r}. Correct it, or leave it empty.")
    whole = values[values == values.round()].unique()
    codes = [code for code in whole if code in _NEGATIVE_CODES or _SURVEY_CODE.fullmatch(f"{code:.0f}")]
    is_code = values.isin([*codes, *_lone_negative(values[~values.isin(codes)])])
    rest = values[~is_code]
    for code in values[is_code].unique() if rest.nunique() > 1 else ():
        if _is_apart(code, rest.min(), rest.max()) and code not in (request.not_missing or ()):
            raise UserError(
                f"{column.name!r} is {code:.0f} for {(values == code).sum():,} samples, and otherwise from "
                f"{rest.min():g} to {rest.max():g}. If that marks a missing value, add --missing={code:.0f}; "
                f"if it is a real one, add --not-missing={code:.0f}."
            )


def screen_values(assay: Assay, request: Request) -> None:
    """Turn a matrix's codes for missing into gaps, in place, and stop at a value that dwarfs the rest."""
    values = assay.values
    lows, highs = np.fmin.reduce(values, axis=0), np.fmax.reduce(values, axis=0)
    while (code := np.fmin.reduce(lows)) in _NEGATIVE_CODES and code not in (request.not_missing or ()):
        is_code = values == code
        rest = np.fmin.reduce(values, axis=0, where=~is_code, initial=np.nan)
        low = np.fmin.reduce(rest)
        if not (low >= 0 or code < 3 * low):
            break
        values[is_code], lows = np.nan, rest
        highs[highs == code] = np.nan
        request.warn(
            f"{assay.source}: read {is_code.sum():,} values of {code:.0f} as missing, since no other is "
            f"below {low:.3g}. --not-missing keeps them."
        )
    for column in _dwarfing(np.nan_to_num(np.fmax(highs, -lows))):
        sizes = np.abs(values[:, column])
        row = np.nanargmax(sizes)
        value = values[row, column]
        is_stray = sizes[row] / _LEAP > np.nanmedian(sizes) and value not in (request.not_missing or ())
        if is_stray or sizes[row] > _LARGEST:
            if_real = "" if sizes[row] > _LARGEST else f" If it is real, add --not-missing={float(value)!r}."
            raise UserError(
                f"{assay.source}: {assay.features.index[column]!r} is {value:.15g} for "
                f"{assay.samples.index[row]!r}, far beyond all other values. Correct it, or leave the cell "
                f"empty if it is missing.{if_real}"
            )


def _lone_negative(values: pd.Series) -> list[float]:
    """A whole number such as -1, if it is the only one below zero and a wide gap parts it from the rest."""
    levels = np.unique(values)
    if len(levels) < 3 or not levels[0] < 0 < levels[1] or levels[0] % 1:
        return []
    return [levels[0]] if 4 * levels[1] > levels[-1] - levels[1] else []


def _is_apart(code: float, low: float, high: float) -> bool:
    if code < 0:
        return low >= 0 or code < low - (high - low)
    return code > high + 2 * (high - low)


def _dwarfing(sizes: np.ndarray) -> np.ndarray:
    """The few features whose largest value is a leap above that of all others."""
    order = np.argsort(-sizes)[: max(4, len(sizes) // 100)]
    top = sizes[order]
    leaps = np.flatnonzero((top[:-1] / _LEAP > np.maximum(top[1:], 10)) | (top[:-1] > _LARGEST))
    return order[: leaps[-1] + 1] if len(leaps) else order[top > _LARGEST]
