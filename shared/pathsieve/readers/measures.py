"""Tables with several measures of each sample: in one sample's file, side by side, or in long form."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, combinations
from pathlib import PurePosixPath

import numpy as np
import pandas as pd

from pathsieve.errors import UserError, examples, suggestion
from pathsieve.readers.assay import SYMBOL_COLUMNS, Assay, is_annotation, is_word, table_assay
from pathsieve.readers.cells import POINT_NUMBER, name_key, to_number
from pathsieve.readers.delimited import spread
from pathsieve.readers.names import is_tally, sample_of_file
from pathsieve.readers.table import Table, check_cells
from pathsieve.readers.text import Warn

# What programs call an amount, the most useful first: normalised intensities, and counts before rates.
_INTENSITIES = (
    *("max lfq intensity", "lfq intensity", "pg max lfq", "pg quantity", "reporter intensity corrected"),
    *("reporter intensity", "intensity", "ibaq"),
)
_AMOUNTS = (
    *_INTENSITIES,
    "npx",
    *("unstranded", "raw count", "raw counts", "expected count", "num reads", "est counts", "read count"),
    *("read counts", "count", "counts", "reads", "normalized count", "tpm", "fpkm", "rpkm", "cpm"),
    *("abundance", "avg signal", "signal", "expression", "beta value", "value"),
)
_AMOUNT_KEYS = tuple(map(name_key, _AMOUNTS))
_SAMPLE_HEADINGS = ("sampleid", "sample", "samplename", "samplebarcode", "run", "filename", "rfilename")
_STRANDS = ["unstranded", "forward", "reverse"]  # of STAR's counts
_MOST_MEASURES = 12


def measured_assay(table: Table, measure: str | None, is_matrix: bool, warn: Warn) -> Assay | None:
    """One measure of each sample: the one named, else the most useful. None for a plain matrix.

    A table that `is_matrix` is known to have no measures among its headings, though it may be in long form.
    """
    keys = list(map(name_key, table.header))
    wanted = [name_key(measure)] if measure else _AMOUNT_KEYS
    column = next((keys.index(key, 1) for key in wanted if key in keys[1:]), None)
    rows = [table.cells(row) for row in spread(range(len(table.rows)), 3)]
    numeric = [i for i in range(1, len(keys)) if any(_is_number(cells[i]) for cells in rows)]
    only = numeric[0] if len(numeric) == 1 and len(keys) > 2 and not measure else None
    if (values := column or only) and (assay := _long(table, values, warn)):
        return assay
    if is_matrix and not measure:
        return None
    is_one_sample = measure or _holds_one_sample([table.header[i] for i in numeric])
    if column and is_one_sample and not _is_total(table, column):
        assay = _read_columns(table, {column: sample_of_file(PurePosixPath(table.source).name)}, warn)
        if len(numeric) > 1 and not measure:
            warn(f"Of the measures in a one-sample file, read {table.header[column]!r} (see --measure).")
        return replace(assay, measure=table.header[column])
    if (assay := _side_by_side(table, measure, warn)) or not measure:
        return assay
    raise UserError(f"--measure: {table.source} has no {measure!r}. {suggestion(measure, table.header[1:])}")


def mend_header(table: Table, warn: Warn) -> None:
    """Give the table one header, where it has none, as from HTSeq and STAR, or two, as from Firehose."""
    first, *rest = table.header
    if name_key(first) not in ("", "gene", "geneid", *SYMBOL_COLUMNS) and all(map(_is_number, rest)):
        if len(rest) == 1 or (len(rest) == len(_STRANDS) and is_tally(first)):
            table.rows.insert(0, "\t".join(table.header))
            table.line_numbers.insert(0, table.line_numbers[0] - 1)
            table.header = ["gene_id", *(_STRANDS if len(rest) > 1 else ["count"])]
        elif is_tally(first) or re.match(r"ENS[A-Z]*[0-9]{9}", first):
            raise UserError(f"{table.source} starts with the row {first!r}. Add a header of names.")
    if len(table.rows) > 1 and len(rest) > 1:
        measures = table.cells(0)[1:]
        if not all(map(is_word, measures)) or all(map(is_word, table.cells(1)[-3:])):
            return
        # A sample's name is repeated over its measures, or spans them.
        if len(set(measures)) > 1 and len(set(filter(None, rest))) < len(rest):
            samples = accumulate(rest, lambda before, name: name or before)
            table.header = [
                first,
                *(f"{sample} {name}" for sample, name in zip(samples, measures, strict=True)),
            ]
        else:
            warn(f"{table.place(0)}: skipped a second header, of {examples(dict.fromkeys(measures), 3)}.")
        table.drop_first_rows(1)


def _is_number(cell: str) -> bool:
    return (number := to_number(cell)) is not None and not math.isnan(number)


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
    narrow = table.with_columns([*annotations, *samples])
    assay = table_assay(narrow, warn, {table.header[i] for i in annotations})
    if len(assay.samples) < len(samples):
        lost = [table.header[i] for i in samples if table.header[i] not in assay.samples.index]
        raise UserError(f"{table.source}: {examples(lost, 3)} holds no numbers. Name another --measure.")
    if re.search("intensity|ibaq", name_key(table.header[next(iter(samples))])):
        assay.values[assay.values == 0] = np.nan  # how these programs write "not detected"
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


def _long(table: Table, column: int, warn: Warn) -> Assay | None:
    """A row for each sample and feature. Columns that are constant for one of them annotate it."""
    keys = list(map(name_key, table.header))
    headed = next((keys.index(key) for key in _SAMPLE_HEADINGS if key in keys), None)
    if headed is None and 2 * len({row.partition("\t")[0] for row in table.rows}) > len(table.rows):
        return None
    labels = table.with_columns([i for i in range(len(keys)) if i != column]).frame()
    codes = {name: pd.factorize(cells)[0] for name, cells in labels.items()}
    edges = _edges(labels, codes, None if headed is None else table.header[headed])
    if edges is None:
        return None
    rows, columns = (codes[name] for name in edges)
    for row in np.flatnonzero(_repeated_pairs(rows, columns))[:1]:
        raise UserError(
            f"{table.place(row)} repeats the {edges[0]!r} and {edges[1]!r} of an earlier line. Keep one."
        )
    check_cells(rows.max() + 1, columns.max() + 1, table.source)
    values = np.full((rows.max() + 1, columns.max() + 1), np.nan)
    values[rows, columns] = _read_columns(table, {column: ""}, warn, range(1, len(keys))).values[0]
    warn(f"{table.source} has a row for each {edges[0]!r} and {edges[1]!r}. Read {table.header[column]!r}.")
    samples, features = (_constant_within(name, labels, codes) for name in edges)
    return Assay(table.source, values, samples, features, from_table=headed is None)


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
