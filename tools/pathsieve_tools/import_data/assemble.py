"""From the files of a request to a dataset."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Mask
from pathsieve.data import Dataset
from pathsieve.errors import UserError, examples
from pathsieve.readers.assay import Assay, names_only
from pathsieve.readers.clinical import read_clinical
from pathsieve.readers.text import read_file, read_lines
from pathsieve_tools.import_data.columns import require_columns, typed
from pathsieve_tools.import_data.design import repeated_patients, settle_design
from pathsieve_tools.import_data.genotypes import read_genotypes
from pathsieve_tools.import_data.joining import join_tables, own_samples
from pathsieve_tools.import_data.matching import match_names
from pathsieve_tools.import_data.matrices import copy_number_layer, read_expression
from pathsieve_tools.import_data.request import Request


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
    if request.keep:
        samples = samples[_listed(samples.index, request.keep, request)]
    marked = [*assay.categorical, *(name for table in tables for name in table.categorical)]
    samples = typed(samples, {*marked, *(request.categorical or ())}, request)
    samples = samples[_with_outcome(samples, request)]
    if request.prefer_normal:
        samples = samples[~_paired_tumours(samples, request)]
    samples, design, words = settle_design(samples, request)

    values = assay.values
    if len(samples) < len(values):
        values = values[assay.samples.index.get_indexer(samples.index)]
    assay = replace(assay, values=np.ascontiguousarray(values), samples=samples)
    if request.expression:
        assay = _without_empty_features(assay, request)
    layers = (
        {"copy_number": copy_number_layer(request.copy_number, assay, request)} if request.copy_number else {}
    )
    size = (
        f"{len(samples):,} samples, {len(assay.features):,} {'variants' if request.genotypes else 'features'}"
    )
    request.context.say(f"{size}{' with copy number' if layers else ''}; {words}")
    return Dataset.create(assay.values, samples, assay.features, design, layers)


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


def _listed(names: pd.Index, path: Path, request: Request) -> Mask:
    """A line holds a name, or PLINK's family and name."""
    lines = [line.strip() for line in read_lines(read_file(path), str(path)) if line.strip()]
    known = set(names)
    wanted = []
    for line in lines:
        first, *rest = line.split()
        readings = [line, *(["_".join([first, rest[0]]), rest[0], first] if rest else [])]
        wanted.append(next((reading for reading in readings if reading in known), line))
    match = match_names(names, wanted)
    if not match.count:
        raise UserError(
            f"{path} lists none of the samples: it has {examples(lines, 3)}, against {examples(names, 3)}."
        )
    unknown = len(wanted) - len({row for rows in match.rows for row in rows})
    request.warn(
        f"Kept the {match.count:,} of {len(names):,} samples that {path} lists"
        + (f"; {unknown:,} of its lines name no sample." if unknown else ".")
    )
    return np.array([bool(rows) for rows in match.rows])


def _with_outcome(samples: pd.DataFrame, request: Request) -> Mask:
    known = samples[request.outcome_columns].notna().all(axis=1).to_numpy(dtype=bool)
    columns = " and ".join(map(repr, request.outcome_columns))
    if not known.any():
        raise UserError(f"No sample has a value for {columns}. Name another outcome.")
    if not known.all():
        request.warn(
            f"Dropped {(~known).sum():,} samples with no {columns}: {examples(samples.index[~known], 3)}."
        )
    return known


def _paired_tumours(samples: pd.DataFrame, request: Request) -> Mask:
    tissue = next((name for name in ("tcga_tissue", "tissue", request.outcome) if name in samples), None)
    is_normal = samples[tissue].map(str).str.casefold().str.contains("(?<!ab)normal") if tissue else None
    if is_normal is None or not is_normal.any():
        raise UserError(
            "--prefer-normal needs TCGA barcodes of normal samples, or a column 'tissue' with 'normal' in it."
        )
    # --group may name hospitals or families, so the finest column is the patients'.
    grouping = [*repeated_patients(samples, request), *({request.group} & set(samples))]
    patient = max(grouping, key=lambda name: samples[name].nunique(), default="patient")
    if patient not in samples:
        raise UserError("--prefer-normal needs to know the patients. Name their column with --group.")
    paired = (~is_normal & samples[patient].isin(samples[patient][is_normal].dropna())).to_numpy(dtype=bool)
    request.warn(f"Dropped {paired.sum():,} samples of patients who also gave a normal one.")
    return paired


def _without_empty_features(assay: Assay, request: Request) -> Assay:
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
