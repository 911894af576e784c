"""Line up further assays and copy number with the samples of the expression values."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats, Ints
from pathsieve.declare import NamedFile
from pathsieve.errors import UserError, examples
from pathsieve.readers.assay import Assay
from pathsieve.readers.expression import Choices, read_assay
from pathsieve.readers.table import check_cells
from pathsieve.readers.text import open_file
from pathsieve_tools.import_data.barcodes import barcode_columns
from pathsieve_tools.import_data.genes import named_by_gene
from pathsieve_tools.import_data.matching import match_names
from pathsieve_tools.import_data.matrices import (
    names_are_features,
    screened,
    with_plain_names,
    without_empty_features,
)
from pathsieve_tools.import_data.request import FIRST_ASSAY, Request


def with_assays(expression: Assay, files: list[NamedFile], request: Request) -> Assay:
    """Each assay's features follow the expression's, as `protein:TP53`. A sample that lacks one has gaps."""
    values = [expression.values]
    features = [expression.features.assign(assay=FIRST_ASSAY, gene=expression.features.index)]
    for file in files:
        assay = without_empty_features(_for_samples(file.path, file.name, expression, request), request)
        genes = assay.features.index
        values.append(assay.values)
        features.append(assay.features.assign(assay=file.name, gene=genes).set_axis(f"{file.name}:" + genes))
    table = pd.concat(features).fillna("").astype(object)
    if len(clashes := table.index[table.index.duplicated()]):
        raise UserError(f"{expression.source} already has {examples(clashes, 3)}. Give --assay another name.")
    check_cells(len(expression.samples), len(table), "The table of all assays")
    return replace(expression, values=np.hstack(values), features=table)


def copy_number_layer(path: Path, expression: Assay, width: int, request: Request) -> Floats:
    """Copy number for each expression value, NaN where there is none, in a table of `width` columns."""
    rule = "mean" if request.duplicates == "sum" else request.duplicates
    assay = _for_samples(path, "copy number", expression, replace(request, duplicates=rule))
    genes = expression.features.index
    columns = assay.features.index.get_indexer(genes)
    _report("genes", genes, assay.features.index, columns, f"{path} has no copy number", assay, request)
    layer = np.full((len(expression.samples), width), np.nan)
    layer[:, np.flatnonzero(columns >= 0)] = assay.values[:, columns[columns >= 0]]
    return layer


def _for_samples(path: Path, what: str, expression: Assay, request: Request) -> Assay:
    """The file's values for the samples of the expression, in their order."""
    samples = expression.samples.index
    known = [pd.DataFrame({"sample": samples}, dtype=object)]
    choices = Choices(request.matrix_encoding, samples=set(samples))
    with open_file(path) as stream:
        assay = read_assay(stream, str(path), request.warn, choices)[0]
    assay = assay.flipped() if names_are_features(assay, known) else assay
    assay = with_plain_names(screened(assay, request), known, request)
    has_column = request.symbol_column in [assay.features.index.name, *assay.features]
    assay = named_by_gene(assay, None, request.symbol_column if has_column else None, request)
    theirs = assay.samples.index
    matches = match_names(samples, theirs).rows
    for name, found in zip(samples, matches, strict=True):
        if len(found) > 1:
            raise UserError(
                f"{path} has several samples that fit {name!r}: {examples(theirs[found])}. Keep one."
            )
    rows = np.array([found[0] if found else -1 for found in matches])
    # A column named by the patient alone is the tumour's.
    rows[(_tissues(samples) == "normal") & (_tissues(theirs)[rows] == "")] = -1
    _report("samples", samples, theirs, rows, f"{path} has no {what}", assay, request)
    values = assay.values[rows]
    values[rows < 0] = np.nan
    return replace(assay, values=values, samples=expression.samples)


def _report(
    kind: str, ours: pd.Index, theirs: pd.Index, places: Ints, lack: str, assay: Assay, request: Request
) -> None:
    absent = ours[places < 0]
    if len(absent) == len(ours):
        raise UserError(
            f"{assay.source} has none of the {kind} of the expression values: it has {examples(theirs, 3)}, "
            f"against {examples(ours, 3)}. Give both the same names."
        )
    if len(absent):
        counted = f"{len(absent):,} of {len(ours):,} {kind}"
        request.warn(f"{lack} for {counted}: {examples(absent, 3)}. They stay, with gaps.")
    if unused := len(theirs) - len(set(places[places >= 0])):
        request.warn(
            f"{assay.source}: left out {unused:,} of its {len(theirs):,} {kind}, which the dataset lacks."
        )


def _tissues(names: pd.Index) -> np.ndarray:
    return np.array(barcode_columns(names).get("tissue", [""] * len(names)))
