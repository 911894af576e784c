"""A table of numbers, with names and annotations along both edges."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pathsieve.base.arrays import Floats, Mask
from pathsieve.data.extras import Extras
from pathsieve.errors import UserError, examples
from pathsieve.readers.cells import MISSING_NUMBER, POINT_NUMBER, name_key, to_number
from pathsieve.readers.delimited import spread
from pathsieve.readers.numbers import read_numbers
from pathsieve.readers.patients import is_identifier, is_patient_column
from pathsieve.readers.table import Table, check_cells, distinct_names
from pathsieve.readers.text import Warn

SYMBOL_COLUMNS = ("hugosymbol", "genesymbol", "hgncsymbol", "symbol", "genename", "identifier", "ilmngene")
_ANNOTATIONS = frozenset(
    {*SYMBOL_COLUMNS, "entrezgeneid", "entrezid", "entrez", "geneid", "locusid", "gi", "description"}
    | {"genetype", "cytoband", "chr", "chrom", "chromosome", "start", "end", "strand", "length"}
    | {"effectivelength", "efflength", "genelength"}
)
_NAMES = ("gene", "genes", "geneid", "sample", "samples", "sampleid", "id")
_BLOCK_CELLS = 500_000


@dataclass
class Assay:
    """Values with samples in rows. The two frames are indexed by name and hold annotations as text."""

    source: str
    values: NDArray[Any]
    samples: pd.DataFrame
    features: pd.DataFrame
    categorical: tuple[str, ...] = ()  # sample annotations that the file itself marks as categories
    from_table: bool = False  # a plain table, which does not say which way round it lies
    measure: str = ""  # of a file that holds one sample, the column that was read
    extras: Extras | None = None  # what else an AnnData held

    def flipped(self) -> "Assay":
        return Assay(self.source, self.values.T, self.features, self.samples)

    def with_features(self, keep: Mask) -> "Assay":
        return replace(self, values=self.values.compress(keep, axis=1), features=self.features[keep])


def names_only(names: Collection[str]) -> pd.DataFrame:
    return pd.DataFrame(index=pd.Index(names, dtype=object))


def blank_undetected(values: Floats, measure: str) -> None:
    """Programs for mass spectrometry write an intensity of 0 for what they did not detect."""
    if re.search("intensity|ibaq", name_key(measure)):
        values[values == 0] = np.nan


def is_annotation(heading: str) -> bool:
    return name_key(heading) in _ANNOTATIONS or is_patient_column(heading)


def table_assay(table: Table, warn: Warn, text_columns: Collection[str] = ()) -> Assay:
    """Read a table as features in rows. Columns of words, and those in `text_columns`, are annotations."""
    check_cells(len(table.rows), len(table.header), table.source)
    sample = {row: table.cells(row) for row in spread(range(len(table.rows)), 30)}
    text, numeric = _column_kinds(table, sample, text_columns)
    names = [table.header[column] for column in numeric]
    if not names:
        raise UserError(
            f"{table.source} has no column of numbers: the first row reads {examples(table.cells(0))}. "
            "Give a table with names in the first column and plain numbers in the others."
        )
    if table.header[0] and not any(map(is_word, names)) and any(map(POINT_NUMBER.fullmatch, names)):
        raise UserError(f"{table.source} starts with numbers: {examples(names)}. Add a header of names.")
    unexpected = [
        name
        for column in text[1:]
        if (name := table.header[column]) not in text_columns
        and (column > numeric[0] or name_key(name) not in _ANNOTATIONS)
    ]
    if unexpected:
        warn(f"{table.source}: the columns {examples(unexpected)} are read as annotations, not as values.")
    values = np.empty((len(numeric), len(table.rows)))
    labels: list[list[str]] = []
    step = max(1, _BLOCK_CELLS // len(numeric))
    for start in range(0, len(table.rows), step):
        rows = range(start, min(start + step, len(table.rows)))
        parts = [_separate(table, row, text, numeric) for row in rows]
        labels += [part[0] for part in parts]
        values[:, start : rows.stop] = read_numbers(table, rows, [part[1] for part in parts], names).T
    return Assay(table.source, values, names_only(names), _annotations(table, text, labels))


def is_word(cell: str) -> bool:
    """Whether a cell is plainly not meant as a number; `1,234.5` and `12%` are faulty numbers instead."""
    return to_number(cell) is None and not re.fullmatch(
        r"[-+<>(]?[0-9][0-9.,'\s]*(e[-+]?[0-9]+)?[%)]?", cell, re.I
    )


def _column_kinds(
    table: Table, sample: dict[int, list[str]], text_columns: Collection[str]
) -> tuple[list[int], list[int]]:
    """The positions of the annotations and of the numbers. Wholly blank columns are in neither."""
    text: list[int] = []
    numeric: list[int] = []
    for column, name in enumerate(table.header):
        cells = [row[column] for row in sample.values()]
        if not name and not any(cells):
            continue
        words = [cell for cell in cells if not cell.replace(".", "").isdigit() and is_word(cell)]
        filled = sum(cell.casefold() not in MISSING_NUMBER for cell in cells) if words else 0
        is_text = 2 * len(words) > filled and (len(words) > 1 or len(cells) == 1)
        if is_text or name in text_columns or is_annotation(name):
            text.append(column)
        else:
            numeric.append(column)
    if numeric and numeric[0] < min(text, default=len(table.header)):
        # The first column holds ids such as Entrez's, unless it has fractions or the names come last.
        has_fractions = any(POINT_NUMBER.fullmatch(row[numeric[0]]) for row in sample.values())
        if has_fractions and not text:
            raise UserError(f"{table.source} has no column of names. Put the genes' or samples' names first.")
        names_come_last = text and text[0] > numeric[-1] and name_key(table.header[-1]) in _NAMES
        if not (has_fractions or (names_come_last and not is_identifier(table.header[numeric[0]]))):
            text.insert(0, numeric.pop(0))
    return text, numeric


def _separate(table: Table, row: int, text: list[int], numeric: list[int]) -> tuple[list[str], str]:
    """A row's annotations, and its numbers still joined by tabs."""
    line, width, first, last = table.rows[row], len(table.header), numeric[0], numeric[-1]
    # A row that ends in a number is counted as it is parsed.
    tabs = width - 1 if last == width - 1 and not line[-1].isspace() else line.count("\t")
    *before, rest = line.split("\t", first)
    if (
        tabs == width - 1 and len(before) == first and last - first == len(numeric) - 1
    ):  # the numbers need no splitting
        rest, *after = rest.rsplit("\t", tabs - last)
        cells = [cell.strip() for cell in before + after]
        labels = [cells[column if column < first else column - len(numeric)] for column in text]
        if len(cells) - cells.count("") == len(labels) - labels.count(""):
            return labels, rest
    if line.count("\t") < last:
        raise table.wrong_width(row)
    cells = table.cells(row)
    labels, numbers = [cells[column] for column in text], [cells[column] for column in numeric]
    if cells.count("") - labels.count("") - numbers.count("") < width - len(text) - len(numeric):
        raise UserError(f"{table.place(row)} has a value in a column with no name. Name it, or remove it.")
    return labels, "\t".join(numbers)


def _annotations(table: Table, text: list[int], labels: list[list[str]]) -> pd.DataFrame:
    """The first text column names the rows, unless it only counts them, as R and pandas do."""
    frame = pd.DataFrame(labels, columns=distinct_names([table.header[i] for i in text]), dtype=object)
    first = list(frame.iloc[:, 0])
    counts_rows = first[0] in ("0", "1") and all(map(str.isdecimal, first))
    if (
        counts_rows
        and len(text) > 1
        and table.header[text[0]] in ("", "#")
        and frame.iloc[:, 1].nunique() > len(frame) / 2
    ):
        frame = frame.iloc[:, 1:]
    return frame.set_index(frame.columns[0])
