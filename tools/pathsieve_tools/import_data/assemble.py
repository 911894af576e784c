"""From the files of a request to a dataset."""

from dataclasses import replace

import numpy as np

from pathsieve.data import Dataset
from pathsieve.errors import UserError, examples
from pathsieve.readers.assay import Assay, names_only
from pathsieve.readers.clinical import read_clinical
from pathsieve.readers.text import read_file
from pathsieve_tools.import_data.columns import require_columns, typed
from pathsieve_tools.import_data.design import settle_design
from pathsieve_tools.import_data.further import copy_number_layer, with_assays
from pathsieve_tools.import_data.genotypes import read_genotypes
from pathsieve_tools.import_data.joining import join_tables, own_samples
from pathsieve_tools.import_data.matrices import read_expression, without_empty_features
from pathsieve_tools.import_data.request import Request
from pathsieve_tools.import_data.selection import (
    Cohort,
    drop_paired_tumours,
    drop_without_outcome,
    keep_listed,
    keep_where,
)


def assemble(request: Request) -> Dataset:
    tables = [read_clinical(read_file(path), str(path), request.warn) for path in request.clinical or ()]
    if request.expression:
        assay = read_expression(request.expression, tables, request)
    elif request.genotypes:
        assay = read_genotypes(request.genotypes, request)
    else:
        names, tables[0] = own_samples(tables[0], request)
        assay = Assay(tables[0].source, np.empty((len(names), 0)), names_only(names), names_only([]))
    _check_names(assay, request)
    samples = join_tables(
        assay.samples.set_axis(assay.samples.index.astype(object).rename(None)), tables, request
    )
    require_columns(samples, request)
    cohort = Cohort(samples)
    if request.keep:
        keep_listed(cohort, request.keep, request)
    keep_where(cohort, request)
    marked = [*assay.categorical, *(name for table in tables for name in table.categorical)]
    cohort.samples = typed(cohort.samples, {*marked, *(request.categorical or ())}, request)
    drop_without_outcome(cohort, request.outcome_columns, request)
    if request.prefer_normal:
        drop_paired_tumours(cohort, request)
    samples, design, words = settle_design(cohort.samples, request)

    values = assay.values
    if len(samples) < len(values):
        values = values[assay.samples.index.get_indexer(samples.index)]
    assay = first = replace(assay, values=np.ascontiguousarray(values), samples=samples)
    if request.expression:
        assay = first = without_empty_features(assay, request)
    if request.assay:
        assay = with_assays(assay, request.assay, request)
    layers = {}
    if request.copy_number:
        layers["copy_number"] = copy_number_layer(request.copy_number, first, len(assay.features), request)
    data = Dataset.create(assay.values, samples, assay.features, design, layers)
    request.context.say(f"{_size(data, request)}; {words}")
    return data.with_tables({"sample-flow": cohort.flow()})


def _size(data: Dataset, request: Request) -> str:
    unit = "variants" if request.genotypes else "features"
    size = f"{len(data.samples):,} samples, {len(data.features):,} {unit}"
    if request.assay:
        size += f" ({', '.join(f'{len(columns):,} {name}' for name, columns in data.assays.items())})"
    return size + (" with copy number, which only `copy-number-score` uses" if request.copy_number else "")


def _check_names(assay: Assay, request: Request) -> None:
    names = assay.samples.index
    if names.empty or "" in names:
        raise UserError(f"{assay.source} has a sample with no name. Name it, or remove it.")
    if not names.is_unique:
        repeated = names[names.duplicated()].unique()
        raise UserError(
            f"{assay.source} has several samples named {examples(repeated, 3)}. Rename or remove the repeats."
        )
    if clashes := [name for name in request.model_columns if name in assay.features.index]:
        raise UserError(
            f"{examples(clashes)} is both a clinical column of the design and a feature of {assay.source}. "
            "Rename the column, or take it out of the matrix."
        )
