"""The numbers of a table, parsed by pandas."""

import csv
import io
import math
import re

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats
from pathsieve.errors import UserError
from pathsieve.readers.cells import MISSING_NUMBER, R_INTEGER_NA, to_number
from pathsieve.readers.table import Table, split

# A number among these would have pandas look up every value. Codes such as R's are found later.
_WORDS = [word for word in MISSING_NUMBER if str(R_INTEGER_NA) not in word]
_GAPS = ["NaN", *{spell(word) for word in _WORDS for spell in (str, str.upper, str.title)}]
_THOUSANDS = re.compile(r"\t *[-+]?[1-9][0-9]{0,2}\.[0-9]{3}\t")


def read_numbers(table: Table, rows: range, lines: list[str], names: list[str]) -> Floats:
    """Some rows' values. Each of `lines` holds a cell for each of `names`, with tabs between them."""
    try:
        return _parsed(lines, len(names), table.decimal_comma)
    except ValueError as error:
        raise _fault(table, rows, lines, names) from error


def _parsed(lines: list[str], width: int, decimal_comma: bool) -> Floats:
    """The cells go in as one long column, which is as fast for a wide table as for a tall one."""
    # An infinity, which no cell may hold, marks each row's start, so that a row of another width shows.
    text = "\t".join([*(part for line in lines for part in ("inf", line)), ""]).replace("\N{MINUS SIGN}", "-")
    while " " in text and " \t" in text:
        text = text.replace(" \t", "\t")
    if decimal_comma:
        if "." in text and _THOUSANDS.search(text):
            raise ValueError("a point that may mark thousands")
        text = text.replace(",", ".")
    column = pd.read_csv(
        io.BytesIO(text.encode()),
        names=["value"],
        dtype=float,
        sep="\0",
        lineterminator="\t",
        quoting=csv.QUOTE_NONE,
        skipinitialspace=" " in text,
        skip_blank_lines=False,
        na_values=_GAPS,
        keep_default_na=False,
        low_memory=False,
    )["value"].to_numpy()
    block = column.reshape(len(lines), 1 + width)
    if np.isinf(block[:, 1:]).any():
        raise ValueError("an infinite value, or rows of several widths")
    return block[:, 1:]


def _fault(table: Table, rows: range, lines: list[str], names: list[str]) -> UserError:
    """Look cell by cell for what the parser refused."""
    remedy = "Correct it (no units or thousands separators), or leave the cell empty if it is missing."
    for row, line in zip(rows, lines, strict=True):
        if len(cells := split(line)) != len(names):
            return table.wrong_width(row)
        for name, cell in zip(names, cells, strict=True):
            value = to_number(table.with_point(cell, row))
            if value is None or math.isinf(value):
                place = f"{table.place(row)}, column {name!r}"
                return UserError(f"{place}: {cell[:60]!r} is not a plain, finite number. {remedy}")
    return UserError(f"{table.place(rows[0])} or a later one has a cell that is not a plain number. {remedy}")
