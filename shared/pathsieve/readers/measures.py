"""Tables with several measures of each sample: in one sample's file, side by side, or in long form."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import PurePosixPath

import numpy as np
import pandas as pd

from pathsieve.errors import UserError, examples, suggestion
from pathsieve.readers.assay import (
    SYMBOL_COLUMNS,
    Assay,
    blank_undetected,
    is_annotation,
    is_word,
    table_assay,
)
from pathsieve.readers.cells import MISSING_NUMBER, name_key, to_number
from pathsieve.readers.delimited import spread
from pathsieve.readers.long_form import is_long, long_assay
from pathsieve.readers.names import is_tally, sample_of_file
from pathsieve.readers.table import Table
from pathsieve.readers.text import Warn

# What programs call an amount, the most useful first: normalised intensities, and counts before rates.
_INTENSITIES = (
    *("max lfq intensity", "lfq intensity", "pg max lfq", "pg quantity", "reporter intensity corrected"),
    *("reporter intensity", "intensity", "ibaq"),
)
_AMOUNTS = (
    "avg beta",
    *_INTENSITIES,
    *("npx", "npq", "abundances normalized", "raw read count"),
    *("unstranded", "raw count", "raw counts", "expected count", "num reads", "est counts", "read count"),
    *("read counts", "count", "counts", "reads", "normalized count", "tpm", "fpkm", "rpkm", "cpm"),
    *("abundance", "avg signal", "signal", "expression", "beta value", "value"),
)
_AMOUNT_KEYS = tuple(map(name_key, _AMOUNTS))
_STRANDS = ["unstranded", "forward", "reverse"]  # of STAR's counts
_EFFECTIVE_LENGTH = re.compile(r"eff(ective)?len(gth)?")  # which differs from sample to sample
_MOST_MEASURES = 12


def measured_assay(table: Table, measure: str | None, is_matrix: bool, warn: Warn) -> Assay | None:
    """One measure of each sample: the one named, else the most useful. None for a plain matrix.

    A table that `is_matrix` is known to have no measures among its headings, though it may be in long form.
    """
    keys = list(map(name_key, table.header))
    wanted = [name_key(measure)] if measure else _AMOUNT_KEYS
    column = next((keys.index(key) for key in wanted if key in keys), None)
    rows = [table.cells(row) for row in spread(range(len(table.rows)), 3)]
    numeric = [i for i in range(column != 0, len(keys)) if any(_is_number(cells[i]) for cells in rows)]
    only = numeric[0] if len(numeric) == 1 and len(keys) > 2 and not measure else None
    values = only if column is None else column
    if values is not None and (assay := long_assay(table, values, warn)):
        return assay
    if values is None and not measure and 0 < len(numeric) <= _MOST_MEASURES and is_long(table):
        raise UserError(
            f"{table.source} has a row for each sample and feature. Name the column of values with "
            f"--measure: one of {examples((table.header[i] for i in numeric), _MOST_MEASURES)}."
        )
    if is_matrix and not measure:
        return None
    is_one_sample = measure or _holds_one_sample([table.header[i] for i in numeric])
    if column is not None and is_one_sample and not _is_total(table, column):
        assay = _read_columns(table, {column: sample_of_file(PurePosixPath(table.source).name)}, warn)
        if len(numeric) > 1 and not measure:
            warn(f"Of the measures in a one-sample file, read {table.header[column]!r} (see --measure).")
        return replace(assay, measure=table.header[column])
    if not measure and len(numeric) <= _MOST_MEASURES and any(map(_EFFECTIVE_LENGTH.fullmatch, keys)):
        raise UserError(
            f"{table.source} looks like one sample's measures: {examples(table.header[i] for i in numeric)}. "
            "Name one with --measure, or if they are samples, give their clinical table."
        )
    if (assay := _side_by_side(table, measure, warn)) or not measure:
        return assay
    raise UserError(f"--measure: {table.source} has no {measure!r}. {suggestion(measure, table.header[1:])}")


def mend_header(table: Table, warn: Warn) -> None:
    """Give the table one header, where it has none, as from HTSeq and STAR, or two, as from Firehose."""
    first, *rest = table.header
    filled = list(filter(None, rest))
    is_row = name_key(first) not in ("", "gene", "geneid", *SYMBOL_COLUMNS) and all(map(_is_number, filled))
    is_gene = is_tally(first) or re.match(r"ENS[A-Z]*[0-9]{9}", first)
    if is_row and (len(rest) == 1 or (len(filled) == len(_STRANDS) and is_tally(first))):
        _add_header(table, _STRANDS if len(rest) > 1 else ["count"])
    elif is_gene and list(map(_is_number, rest)) == [False, True]:
        _add_header(table, ["gene_name", "count"])
    elif is_gene and any(map(_is_number, rest)):
        raise UserError(f"{table.source} starts with the row {first!r}. Add a header of names.")
    elif len(table.rows) > 1 and len(rest) > 1:
        measures = table.cells(0)[1:]
        if not all(map(is_word, measures)) or all(map(is_word, table.cells(1)[-3:])):
            return
        # A sample's name is repeated over its measures, or spans them.
        if len(set(measures)) > 1 and len(set(filled)) < len(rest):
            samples = [*accumulate(rest, _or_previous)]
            table.header = [
                first,
                *(f"{sample} {name}" for sample, name in zip(samples, measures, strict=True)),
            ]
        else:
            warn(f"{table.place(0)}: skipped a second header, of {examples(dict.fromkeys(measures), 3)}.")
        table.drop_first_rows(1)


def _add_header(table: Table, after_id: list[str]) -> None:
    table.rows.insert(0, "\t".join(table.header))
    table.line_numbers.insert(0, table.line_numbers[0] - 1)
    table.header = ["gene_id", *after_id]


def _or_previous(previous: str, name: str) -> str:
    return name or previous


def _is_number(cell: str) -> bool:
    return not is_word(cell) and cell.casefold() not in MISSING_NUMBER


def _holds_one_sample(headings: list[str]) -> bool:
    """A matrix may have a column of totals called `count`, but not as its first or for most of its width."""
    keys = [name_key(name) for name in headings if not is_annotation(name)]
    amounts = [any(amount in key for amount in _AMOUNT_KEYS) for key in keys]
    return 0 < len(keys) <= _MOST_MEASURES and (keys[0] in _AMOUNT_KEYS or 2 * sum(amounts) >= len(keys))


def _is_total(table: Table, column: int) -> bool:
    """Whether a column adds up those named after it, as `Intensity` does `Intensity lib01` and its kin."""
    heading = table.header[column]
    parts = _columns_by_measure(table.header, [heading])[name_key(heading)]
    rows = [table.cells(row) for row in spread(range(len(table.rows)), 20)]
    total, *sums = (np.nansum([to_number(cells[i]) or 0 for cells in rows]) for i in (column, *parts))
    return len(parts) > 1 and bool(np.isclose(total, sum(sums), rtol=0.05))


def _read_columns(table: Table, samples: dict[int, str], warn: Warn, skipped: Sequence[int] = ()) -> Assay:
    """These columns as samples. The others, unless `skipped`, annotate the features."""
    annotations = sorted({*range(len(table.header))} - {*samples, *skipped})
    if 0 not in annotations:  # the names do not come first, so find them
        annotations.sort(key=lambda column: not is_word(table.cells(len(table.rows) - 1)[column]))
    narrow = table.with_columns([*annotations, *samples])
    assay = table_assay(narrow, warn, {table.header[i] for i in annotations})
    if len(assay.samples) < len(samples):
        lost = [table.header[i] for i in samples if table.header[i] not in assay.samples.index]
        raise UserError(f"{table.source}: {examples(lost, 3)} holds no numbers. Name another --measure.")
    blank_undetected(assay.values, table.header[next(iter(samples))])
    return replace(assay, samples=assay.samples.set_axis(pd.Index(samples.values(), dtype=object)))


def _side_by_side(table: Table, measure: str | None, warn: Warn) -> Assay | None:
    """Columns such as `LFQ intensity lib01` or `lib01_count`."""
    phrases = [measure] if measure else _AMOUNTS
    found = _columns_by_measure(table.header, phrases)
    chosen = next((key for key in map(name_key, phrases) if len(found[key]) > (not measure)), None)
    if chosen is None:
        return None
    samples = found[chosen]
    names = set(samples.values())
    theirs = [i for i, heading in enumerate(table.header) if i and not names.isdisjoint(_ends(heading))]
    if not measure:
        # A few features may be called `lymphocyte count`; samples' measures fill much of a table.
        if 3 * len(theirs) < len(table.header) and chosen not in map(name_key, _INTENSITIES):
            return None
        if names <= set(table.header):  # the columns with a bare name hold the values proper
            samples = {table.header.index(name): name for name in samples.values()}
    if len(theirs) > len(samples):
        warn(
            f"{table.source} has several measures for each sample. Read the columns like "
            f"{table.header[next(iter(samples))]!r}; --measure names another."
        )
    return replace(_read_columns(table, samples, warn, theirs), from_table=True)


def _columns_by_measure(header: list[str], phrases: Sequence[str]) -> dict[str, dict[int, str]]:
    """For each measure's key, its columns with the names of their samples."""
    spellings = (r"[\W_]*".join(re.findall(r"[^\W_]+", phrase)) for phrase in phrases)
    measure = f"(?P<measure>{'|'.join(sorted(spellings, key=len, reverse=True))})"
    sample = r"(?P<sample>.*?[^\W_])"
    before = re.compile(rf"{measure}[\W_]+{sample}\W?", re.IGNORECASE)
    after = re.compile(rf"{sample}[\W_]+{measure}\W?", re.IGNORECASE)
    found: dict[str, dict[int, str]] = defaultdict(dict)
    for column, heading in enumerate(header[1:], 1):
        if match := before.fullmatch(heading) or after.fullmatch(heading):
            found[name_key(match["measure"])][column] = match["sample"]
    return found


def _ends(heading: str) -> set[str]:
    """The heading, and what is left of it without some words at its start or at its end."""
    heading = re.sub(r"\W$", "", heading)
    gaps = list(re.finditer(r"[\W_]+", heading))
    return {heading, *(heading[: gap.start()] for gap in gaps), *(heading[gap.end() :] for gap in gaps)}
