"""Tables with a row for each sample and feature."""

from itertools import combinations

import numpy as np
import pandas as pd

from pathsieve.errors import UserError
from pathsieve.readers.assay import SYMBOL_COLUMNS, Assay, blank_undetected
from pathsieve.readers.cells import POINT_NUMBER, name_key
from pathsieve.readers.numbers import read_numbers
from pathsieve.readers.table import Table, check_cells
from pathsieve.readers.text import Warn

_SAMPLE_HEADINGS = ("sampleid", "sample", "samplename", "samplebarcode", "run", "filename", "rfilename")


def long_assay(table: Table, column: int, warn: Warn) -> Assay | None:
    """The values of one column; None if the table is not long. Columns constant for a sample describe it."""
    headed = _sample_heading(table)
    if headed is None and 2 * len({row.partition("\t")[0] for row in table.rows}) > len(table.rows):
        return None
    labels = table.with_columns([i for i in range(len(table.header)) if i != column]).frame()
    codes = {name: pd.factorize(cells)[0] for name, cells in labels.items()}
    edges = _edges(labels, codes, headed)
    if edges is None:
        return None
    rows, columns = (codes[name] for name in edges)
    for row in np.flatnonzero(_repeated_pairs(rows, columns))[:1]:
        raise UserError(
            f"{table.place(row)} repeats the {edges[0]!r} and {edges[1]!r} of an earlier line. Keep one."
        )
    check_cells(rows.max() + 1, columns.max() + 1, table.source)
    values = np.full((rows.max() + 1, columns.max() + 1), np.nan)
    values[rows, columns] = read_numbers(
        table, range(len(rows)), table.with_columns([column]).rows, [table.header[column]]
    )[:, 0]
    blank_undetected(values, table.header[column])
    warn(f"{table.source} has a row for each {edges[0]!r} and {edges[1]!r}. Read {table.header[column]!r}.")
    samples, features = (_constant_within(name, labels, codes) for name in edges)
    return Assay(table.source, values, samples, features, from_table=headed is None)


def is_long(table: Table) -> bool:
    """Whether the samples repeat, each time with another name in some column."""
    if (sample := _sample_heading(table)) is None:
        return False
    labels = table.frame()
    codes = {name: pd.factorize(cells)[0] for name, cells in labels.items()}
    if 2 * labels[sample].nunique() > len(labels) or (edges := _edges(labels, codes, sample)) is None:
        return False
    return not _repeated_pairs(codes[edges[0]], codes[edges[1]]).any()


def _sample_heading(table: Table) -> str | None:
    headings = {name_key(name): name for name in reversed(table.header)}
    prefixed = [key for key in headings if key.endswith("sampleid")]
    return next((headings[key] for key in (*_SAMPLE_HEADINGS, *prefixed) if key in headings), None)


def _edges(labels: pd.DataFrame, codes: dict[str, np.ndarray], sample: str | None) -> tuple[str, str] | None:
    """The columns that name the samples and the features: the pair that tells the rows apart best."""
    levels = {name: column.max() + 1 for name, column in codes.items()}
    is_symbol = {name: name_key(name) in SYMBOL_COLUMNS for name in labels}
    names = [name for name in labels if name != sample and not POINT_NUMBER.fullmatch(labels[name].iloc[0])]
    if sample is None:
        pairs = [(b, a) for a, b in combinations([n for n in names if 1 < levels[n] <= len(labels) / 2], 2)]
    elif levels[sample] < len(labels):
        pairs = [(sample, name) for name in names if levels[name] < len(labels) or levels[sample] == 1]
    else:  # a row for each sample, which is a wide table unless a column says that the row is one gene's
        pairs = [(sample, name) for name in names if is_symbol[name]]

    def faults(pair: tuple[str, str]) -> tuple[int, int]:
        return int(_repeated_pairs(codes[pair[0]], codes[pair[1]]).sum()), levels[pair[0]] * levels[pair[1]]

    best = min(pairs, key=faults, default=None)
    if best is not None and sample is None and (faults(best)[0] or faults(best)[1] > 2 * len(labels)):
        return None
    return best


def _repeated_pairs(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return pd.Index(first * (second.max() + 1) + second).duplicated()


def _constant_within(name: str, labels: pd.DataFrame, codes: dict[str, np.ndarray]) -> pd.DataFrame:
    firsts = np.unique(codes[name], return_index=True)[1]
    constant = [other for other, own in codes.items() if (own[firsts][codes[name]] == own).all()]
    return labels.iloc[firsts][constant].set_index(name)
