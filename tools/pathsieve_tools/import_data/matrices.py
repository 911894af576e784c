"""Read expression and copy number the right way round, and line them up."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from pathsieve.errors import UserError, examples
from pathsieve.readers.assay import Assay, side_by_side
from pathsieve.readers.clinical import Clinical
from pathsieve.readers.expression import read_assay, read_platform
from pathsieve.readers.text import read_file
from pathsieve_tools.import_data.barcodes import barcode_parts
from pathsieve_tools.import_data.genes import named_by_gene
from pathsieve_tools.import_data.matching import best_column, match_names
from pathsieve_tools.import_data.request import Request


def read_expression(paths: list[Path], tables: list[Clinical], request: Request) -> Assay:
    # With no clinical table, the outcome and covariates may be columns of the matrix itself.
    text_columns = [*filter(None, [request.symbol_column]), *([] if tables else request.design_columns)]
    named = [table.cells for table in tables if not table.by_position]
    assays, platform = [], None
    for path in paths:
        assay, own_platform = read_assay(read_file(path), str(path), request.warn, text_columns)
        platform = platform if own_platform is None else own_platform
        assays.append(_upright(assay, named, request))
    if request.platform:
        platform = read_platform(read_file(request.platform), str(request.platform), request.warn)
    return named_by_gene(side_by_side(assays, request.warn), platform, request.symbol_column, request)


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
    return replace(assay, values=assay.values.compress(~empty, axis=1), features=assay.features[~empty])


def _upright(assay: Assay, tables: list[pd.DataFrame], request: Request) -> Assay:
    if not assay.from_table:
        return assay
    if request.orientation != "auto":
        return assay.flipped() if request.orientation == "samples-in-rows" else assay
    has_design = not tables and assay.features.columns.isin(request.design_columns).any()
    return assay.flipped() if has_design or names_are_features(assay, tables) else assay


def names_are_features(assay: Assay, tables: list[pd.DataFrame]) -> bool:
    """Whether the side taken for features is the one that holds the samples' names."""

    def known(names: pd.Index) -> int:
        matches = [found[1].count for table in tables if (found := best_column(names, table))]
        for table in tables:  # a clinical table may have its samples in columns
            across = match_names(names, table.columns).count
            matches += [across] if 2 * across > len(table.columns) else []
        return max([*matches, sum(bool(barcode_parts(name)) for name in names)])

    as_read = known(assay.samples.index)
    if 2 * as_read > len(assay.samples):
        return False
    names = assay.features.index
    # A few Entrez ids among thousands may equal sample numbers by chance.
    return known(names) > max(2 * as_read, len(names) / 2 if all(map(str.isdecimal, names)) else 0)
