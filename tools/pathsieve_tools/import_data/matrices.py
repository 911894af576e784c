"""Read expression and copy number the right way round, and line them up."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats
from pathsieve.errors import UserError, examples
from pathsieve.readers.assay import Assay, side_by_side
from pathsieve.readers.clinical import Clinical
from pathsieve.readers.expression import read_assay, read_platform
from pathsieve.readers.text import read_file
from pathsieve_tools.import_data.barcodes import barcode_columns, barcode_parts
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


def copy_number_layer(path: Path, expression: Assay, request: Request) -> Floats:
    """Copy number in the shape of the expression values, NaN where there is none."""
    samples, genes = expression.samples.index, expression.features.index
    assay = read_assay(read_file(path), str(path), request.warn)[0]
    if _names_are_features(assay, [pd.DataFrame({"sample": samples}, dtype=object)]):
        assay = assay.flipped()
    column = (
        request.symbol_column
        if request.symbol_column in [assay.features.index.name, *assay.features]
        else None
    )
    assay = named_by_gene(
        assay, None, column, replace(request, duplicates="mean") if request.duplicates == "sum" else request
    )
    matches = match_names(samples, assay.samples.index).rows
    for name, found in zip(samples, matches, strict=True):
        if len(found) > 1:
            raise UserError(
                f"{path} has several samples that fit {name!r}: {examples(assay.samples.index[found])}. "
                "Keep one."
            )
    rows = np.array([found[0] if found else -1 for found in matches])
    # A column named by the patient alone is the tumour's.
    rows[(_tissues(samples) == "normal") & (_tissues(assay.samples.index)[rows] == "")] = -1
    columns = assay.features.index.get_indexer(genes)
    sides = [("samples", samples, assay.samples.index, rows), ("genes", genes, assay.features.index, columns)]
    for kind, ours, theirs, places in sides:
        if (places < 0).all():
            raise UserError(
                f"{path} has none of the {kind} of {expression.source}: it has {examples(theirs, 3)}, "
                f"against {examples(ours, 3)}. Give both the same names."
            )
        if (places < 0).any():
            request.warn(
                f"{path} has no copy number for {(places < 0).sum():,} of {len(ours):,} {kind}: "
                f"{examples(ours[places < 0], 3)}."
            )
        if unused := len(theirs) - len(set(places[places >= 0])):
            request.warn(
                f"{path}: {unused:,} of its {len(theirs):,} {kind} are not in the dataset and are left out."
            )
    layer = assay.values[np.ix_(rows, columns)]
    layer[rows < 0] = layer[:, columns < 0] = np.nan
    return layer


def _tissues(names: pd.Index) -> np.ndarray:
    return np.array(barcode_columns(names).get("tissue", [""] * len(names)))


def _upright(assay: Assay, tables: list[pd.DataFrame], request: Request) -> Assay:
    if not assay.from_table:
        return assay
    if request.orientation != "auto":
        return assay.flipped() if request.orientation == "samples-in-rows" else assay
    has_design = not tables and assay.features.columns.isin(request.design_columns).any()
    return assay.flipped() if has_design or _names_are_features(assay, tables) else assay


def _names_are_features(assay: Assay, tables: list[pd.DataFrame]) -> bool:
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
