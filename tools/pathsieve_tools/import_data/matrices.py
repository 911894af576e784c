"""Read a matrix the right way round, with only genes and real values in it."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pathsieve.errors import UserError, examples
from pathsieve.readers.assay import Assay, is_annotation
from pathsieve.readers.cells import to_number
from pathsieve.readers.clinical import Clinical
from pathsieve.readers.expression import Choices, read_assay, read_platform
from pathsieve.readers.h5ad import annotated_assay
from pathsieve.readers.pooling import pooled_files
from pathsieve.readers.text import open_file, read_file
from pathsieve_tools.import_data.barcodes import barcode_parts
from pathsieve_tools.import_data.decorations import plain_names
from pathsieve_tools.import_data.gaps import screen_values
from pathsieve_tools.import_data.genes import named_by_gene
from pathsieve_tools.import_data.matching import key_columns, match_names
from pathsieve_tools.import_data.request import Request
from pathsieve_tools.import_data.rows import only_genes

_FOLLOW_UP = r"days|months|years|time|survival|follow.?up|os|dss|pfs|pfi|dfs|rfs|status|event|dead|death"
_OUTCOME_NAME = re.compile(rf"({_FOLLOW_UP})([\W_][^0-9]*)?", re.IGNORECASE)
_CLINICAL_NAME = re.compile(
    rf"(age|sex|gender|bmi|height|weight|stage|grade|{_FOLLOW_UP})([\W_][^0-9]*)?", re.IGNORECASE
)
_KEYS_WITHIN = 5  # columns


def read_expression(sources: list[Path | Any], tables: list[Clinical], request: Request) -> Assay:
    named = [table.cells for table in tables if not table.by_position]
    choices = Choices(
        request.matrix_encoding,
        request.measure,
        request.layer,
        request.symbol_column,
        # With no clinical table, the outcome and covariates may be columns of the matrix itself.
        clinical_columns=[]
        if tables
        else request.design_columns + [name for name, _, _ in request.conditions],
        samples={cell for table in named for cell in table.iloc[:, :_KEYS_WITHIN].to_numpy().ravel()},
        is_matrix=request.orientation == "samples-in-rows",
    )
    assays, platform = [], None
    for source in sources:
        if isinstance(source, Path):
            with open_file(source) as stream:
                assay, own_platform = read_assay(stream, str(source), request.warn, choices)
            platform = platform if own_platform is None else own_platform
        else:
            assay = annotated_assay(source, "The AnnData", request.layer, request.warn)
        if assay.from_table and request.orientation == "auto":
            _refuse_clinical_table(assay, tables, request)
        holds_outcome = assay.from_table and not tables and request.outcome_columns
        assay = _upright(assay, named, request)
        if holds_outcome:
            assay = _without_follow_up(assay, request)
        assays.append(screened(assay, request))
    if request.platform:
        content = read_file(request.platform)
        platform = read_platform(content, str(request.platform), request.warn, request.matrix_encoding)
    return named_by_gene(pooled_files(assays, request.warn), platform, request.symbol_column, request)


def screened(assay: Assay, request: Request) -> Assay:
    assay = only_genes(assay, request)
    screen_values(assay, request)
    return assay


def with_plain_names(assay: Assay, tables: list[pd.DataFrame], request: Request) -> Assay:
    """If no table knows the samples by their full names, try them without folders, endings and the like."""
    names = assay.samples.index
    if not tables or _known(names, tables) or not (plain := plain_names(list(names), tables)):
        return assay
    old, new = next(((old, new) for old, new in zip(names, plain, strict=True) if old != new), (None, None))
    if old is not None:
        request.warn(f"{assay.source}: shortened the samples' names, as {old!r} to {new!r}.")
    index = pd.Index(plain, dtype=object)
    extras = assay.extras and replace(assay.extras, samples=index)
    return replace(assay, samples=assay.samples.set_axis(index), extras=extras)


def without_empty_features(assay: Assay, request: Request) -> Assay:
    """A cohort for `predict` keeps them, since its model may need them and can impute them."""
    empty = np.isnan(assay.values[0])
    empty[empty] = np.isnan(assay.values[:, empty]).all(axis=0)
    if empty.all() and len(assay.samples):
        raise UserError(f"{assay.source} has no values for these samples.")
    if not request.outcome_columns or not empty.any():
        return assay
    request.warn(
        f"Dropped {empty.sum():,} features with no value at all: {examples(assay.features.index[empty], 3)}."
    )
    return assay.with_features(~empty)


def _upright(assay: Assay, tables: list[pd.DataFrame], request: Request) -> Assay:
    if not assay.from_table:
        return assay
    if request.orientation != "auto":
        return assay.flipped() if request.orientation == "samples-in-rows" else assay
    has_design = not tables and assay.features.columns.isin(request.design_columns).any()
    return assay.flipped() if has_design or names_are_features(assay, tables) else assay


def names_are_features(assay: Assay, tables: list[pd.DataFrame]) -> bool:
    """Whether the side taken for features is the one that holds the samples' names."""
    as_read = _known(assay.samples.index, tables)
    if 2 * as_read > len(assay.samples):
        return False
    names = assay.features.index
    # A few Entrez ids among thousands may equal sample numbers by chance.
    if _known(names, tables) > max(2 * as_read, len(names) / 2 if all(map(str.isdecimal, names)) else 0):
        return True
    could_be_samples = not as_read and len(names) <= 2 * max(map(len, tables), default=0)
    return (
        could_be_samples
        and not plain_names(list(assay.samples.index), tables)
        and bool(plain_names(list(names), tables))
    )


def _known(names: pd.Index, tables: list[pd.DataFrame]) -> int:
    """How many of these are samples' names, by some table or as barcodes."""
    matches = [found[0][1].count for table in tables if (found := key_columns(names, table))]
    for table in tables:  # a clinical table may have its samples in columns
        across = match_names(names, table.columns).count
        matches += [across] if 2 * across > len(table.columns) else []
    return max([*matches, sum(bool(barcode_parts(name)) for name in names)])


def _refuse_clinical_table(assay: Assay, tables: list[Clinical], request: Request) -> None:
    """A clinical table has few columns of numbers, with telling names or among columns of categories."""
    numbers = assay.samples.index
    categories = [
        name
        for name, column in assay.features.items()
        if not is_annotation(name)
        and name not in request.design_columns
        and 2 * column.nunique() <= len(column)
    ]
    matrices = [
        table.source for table in tables if table.cells.size > 3 * assay.values.size and _is_numeric(table)
    ]
    is_swapped = matrices and (categories or assay.features.columns.isin(request.design_columns).any())
    has_clinical_names = 2 * sum(bool(_CLINICAL_NAME.fullmatch(name)) for name in numbers) >= len(numbers)
    is_clinical = is_swapped or has_clinical_names or len(categories) >= max(3, len(numbers))
    if is_clinical and 2 * _known(numbers, [table.cells for table in tables]) <= len(numbers):
        swap = f", and {matrices[0]} to --expression" if matrices else ""
        raise UserError(
            f"{assay.source} looks like a clinical table: its only columns of numbers are "
            f"{examples(numbers)}. Give it to --clinical{swap}. If it does hold the features, say how it "
            "lies with --orientation."
        )


def _without_follow_up(assay: Assay, request: Request) -> Assay:
    """A table that holds the outcome may hold others, which as features would give it away."""
    names = assay.features.index
    told = np.array(
        [bool(_OUTCOME_NAME.fullmatch(name)) and name not in request.model_columns for name in names]
    )
    if not told.any() or told.all():
        return assay
    request.warn(f"{assay.source}: left out {examples(names[told])}, which are follow-up and no features.")
    return assay.with_features(~told)


def _is_numeric(table: Clinical) -> bool:
    cells = table.cells.iloc[:30, 1:30].to_numpy().ravel()
    return sum(to_number(cell) is not None for cell in cells) > 0.9 * len(cells)
