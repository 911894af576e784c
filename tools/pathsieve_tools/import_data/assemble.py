"""From the files of a request to a dataset."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathsieve.data import Dataset
from pathsieve.errors import UserError, examples
from pathsieve.readers.assay import Assay, names_only
from pathsieve.readers.clinical import Clinical, read_clinical
from pathsieve.readers.text import read_file
from pathsieve_tools.import_data.columns import require_columns, typed
from pathsieve_tools.import_data.design import settle_design
from pathsieve_tools.import_data.follow_up import drop_normal_tissue, keep_one_per_patient, with_times
from pathsieve_tools.import_data.further import copy_number_layer, with_assays
from pathsieve_tools.import_data.gaps import refuse_codes
from pathsieve_tools.import_data.joining import join_tables, key_cells, own_samples
from pathsieve_tools.import_data.matrices import read_expression, with_plain_names, without_empty_features
from pathsieve_tools.import_data.people import grouped
from pathsieve_tools.import_data.phenotypes import case_label, with_plink_rules
from pathsieve_tools.import_data.request import Request
from pathsieve_tools.import_data.selection import (
    Cohort,
    drop_paired_tumours,
    drop_without_outcome,
    keep_listed,
    keep_where,
)


def assemble(request: Request) -> Dataset:
    assay, tables = _read(request)
    if request.positive is None:
        request = replace(request, positive=case_label(tables, request))
    cohort = _cohort(assay, tables, request)
    cohort.samples, group = grouped(cohort.samples, _values_of(cohort, assay), request)
    if request.time and len(assay.features):
        keep_one_per_patient(cohort, group, request)
    samples, design, words = settle_design(cohort.samples, group, request)

    assay = first = replace(assay, values=np.ascontiguousarray(_values_of(cohort, assay)), samples=samples)
    if request.expression:
        assay = first = without_empty_features(assay, request)
    if request.assay:
        assay = with_assays(assay, request.assay, request)
    _check_feature_names(assay, request)
    layers = {}
    if request.copy_number:
        layers["copy_number"] = copy_number_layer(request.copy_number, first, len(assay.features), request)
    data = Dataset.create(assay.values, samples, assay.features, design, layers, extras=assay.extras)
    request.context.say(f"{_size(data, request)}; {words}")
    return data.with_tables({"sample-flow": cohort.flow()})


def _read(request: Request) -> tuple[Assay, list[Clinical]]:
    """The matrix and the clinical tables, with the samples named alike in all of them."""
    tables = [
        read_clinical(read_file(path), str(path), request.warn, request.table_encoding)
        for path in request.clinical or ()
    ]
    if request.expression:
        assay = read_expression(request.expression, tables, request)
    elif request.genotypes:
        from pathsieve_tools.import_data.genotypes import read_genotypes  # it loads numba, which is slow

        assay = read_genotypes(request.genotypes, request)
    else:
        names, tables[0] = own_samples(tables[0], request)
        assay = Assay(tables[0].source, np.empty((len(names), 0)), names_only(names), names_only([]))
    _check_sample_names(assay)
    tables = with_plink_rules(tables, assay.samples.index, request)
    named = [key_cells(table, request) for table in tables if not table.by_position]
    return with_plain_names(assay, named, request), tables


def _cohort(assay: Assay, tables: list[Clinical], request: Request) -> Cohort:
    """The samples that were asked for and have an outcome, with their clinical columns typed."""
    described = assay.samples.set_axis(assay.samples.index.astype(object).rename(None))
    cohort = Cohort(join_tables(described, tables, request))
    require_columns(cohort.samples, request)
    if request.keep:
        keep_listed(cohort, request.keep, request)
    keep_where(cohort, request)
    marked = [*assay.categorical, *(name for table in tables for name in table.categorical)]
    cohort.samples = typed(cohort.samples, {*marked, *(request.categorical or ())}, request)
    for _, column in (
        cohort.samples[list(dict.fromkeys(request.model_columns))].select_dtypes("number").items()
    ):
        refuse_codes(column, request)
    if request.time and request.event:
        drop_normal_tissue(cohort, request)
        cohort.samples = with_times(cohort.samples, request.time, request.event, request)
    drop_without_outcome(cohort, request)
    if request.prefer_normal:
        drop_paired_tumours(cohort, request)
    return cohort


def _values_of(cohort: Cohort, assay: Assay) -> NDArray[Any]:
    if len(cohort.samples) == len(assay.values):
        return assay.values
    return assay.values[assay.samples.index.get_indexer(cohort.samples.index)]


def _size(data: Dataset, request: Request) -> str:
    unit = "variants" if request.genotypes else "features"
    size = f"{len(data.samples):,} samples, {len(data.features):,} {unit}"
    if request.assay:
        size += f" ({', '.join(f'{len(columns):,} {name}' for name, columns in data.assays.items())})"
    return size + (" with copy number, which only `copy-number-score` uses" if request.copy_number else "")


def _check_sample_names(assay: Assay) -> None:
    names = assay.samples.index
    if names.empty or "" in names:
        raise UserError(f"{assay.source} has a sample with no name. Name it, or remove it.")
    if not names.is_unique:
        repeated = names[names.duplicated()].unique()
        raise UserError(
            f"{assay.source} has several samples named {examples(repeated, 3)}. Rename or remove the repeats."
        )


def _check_feature_names(assay: Assay, request: Request) -> None:
    """A model's terms go by name: `age`, `sex=male`, `TP53:sex=male`, `TP53:MDM2`. No feature takes one."""
    names = assay.features.index
    if clashes := [name for name in request.model_columns if name in names]:
        raise UserError(
            f"{examples(clashes)} is both a clinical column of the design and a feature of {assay.source}. "
            "Rename the column, or take it out of the matrix."
        )

    def is_term(name: str) -> bool:
        return name.partition("=")[0] in (request.covariates or ())

    def is_pair(name: str) -> bool:
        splits = ((name[:place], name[place + 1 :]) for place, letter in enumerate(name) if letter == ":")
        return any(one in names and (other in names or is_term(other)) for one, other in splits)

    odd = [name for name in names if "=" in name or ":" in name] if request.expression else []
    if clashes := [name for name in odd if is_term(name) or is_pair(name)]:
        raise UserError(
            f"The features {examples(clashes)} of {assay.source} are named like the terms that a model makes "
            "of covariates and pairs. Rename them without '=' and ':'."
        )
