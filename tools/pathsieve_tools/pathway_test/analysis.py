"""Run every test that the dataset allows, and say which it does not."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from pathsieve.data import Dataset
from pathsieve.data.gene_names import with_symbols
from pathsieve.declare import Context
from pathsieve.modeling.each_class import against_rest, contrasted_classes, stacked
from pathsieve.modeling.nulls import UntestableError
from pathsieve.modeling.pathway_tables import with_earlier_results
from pathsieve.steps import Learned
from pathsieve_tools.pathway_test.contrasts import contrast_for
from pathsieve_tools.pathway_test.genes import tested_genes
from pathsieve_tools.pathway_test.interactions import interactions_table
from pathsieve_tools.pathway_test.pathways import FALSE_DISCOVERY_RATE, differs, tested_pathways

_PROBED_COLUMNS = 200


def analyse(train: Dataset, context: Context, overlap: float) -> Learned:
    if train.matrix.holds_genotypes:
        context.warn("Nothing was tested: these are genotypes, which `clump` and `skat-test` test.")
        return Learned("nothing was tested", "nothing")
    data = _as_measured(_before_selection(train), context)
    tables = stacked({label: _tables(data, label, context, overlap) for label in contrasted_classes(data)})
    summary = _summary(tables)
    if "pathways" in tables:
        tables["pathways"] = with_earlier_results(tables["pathways"], train)
    return Learned(summary, "outcome", tables=tables)


def _before_selection(train: Dataset) -> Dataset:
    """The features as they were before a step chose or made any by the outcome, which would bias a test."""
    if (raw := train.raw) is not None and not raw.features.index.equals(train.features.index):
        train = replace(train, matrix=raw.matrix, features=raw.features, gene_sets=raw.gene_sets, raw=None)
    return train.unfiltered


def _as_measured(data: Dataset, context: Context) -> Dataset:
    """Without the samples whose whole assay was filled with its means, which shrinks its variance."""
    if len(data.assays) == 1:
        return data
    real = data.real
    complete, usable = np.ones(len(real.samples), bool), data.features["candidate"].to_numpy(copy=True)
    for name, columns in data.assays.items():
        values = real.matrix.read(columns[:: len(columns) // _PROBED_COLUMNS + 1])
        measured = ~np.isclose(values, values.mean(axis=0), rtol=1e-9).all(axis=1)
        if 2 * (complete & measured).sum() >= len(measured):
            complete &= measured
        else:
            usable[columns] = False
            context.warn(f"The assay {name!r} was not tested, since too many samples lack it.")
    if not complete.all():
        context.warn(f"The tests leave out {(~complete).sum():,} samples that lack an assay.")
    return replace(real.take(complete), features=data.features.assign(candidate=usable, selected=usable))


def _tables(data: Dataset, label: str, context: Context, overlap: float) -> dict[str, pd.DataFrame]:
    train, tables = against_rest(data, label), {}
    untested = "Nothing was"
    try:
        contrast = contrast_for(train, context)
        genes = tested_genes(contrast, keep_values=train.gene_sets is not None)
        ranked = genes.table.iloc[np.argsort(-np.abs(genes.z), kind="stable")].reset_index(drop=True)
        tables["genes"] = with_symbols(ranked, "feature", train.features)
        if train.gene_sets is not None:
            untested = "No pathway was"
            pathways = tested_pathways(data.pathways, genes, contrast, overlap, context.threads)
            tables["pathways"] = pathways.table
            if train.design.covariates:
                untested = "No interaction with a covariate was"
                tables["pathway-interactions"] = interactions_table(contrast.data, genes, pathways)
    except UntestableError as reason:
        context.warn(f"{untested} tested{label and f' for {label!r}'}: {reason}.")
    return tables


def _summary(tables: Mapping[str, pd.DataFrame]) -> str:
    if not tables:
        return "nothing was tested"
    genes = tables["genes"]
    found = genes.get("symbol", genes["feature"])[genes["q_value"] <= FALSE_DISCOVERY_RATE]
    counts, lead = f"{found.nunique():,} of {genes['feature'].nunique():,} genes", ""
    if (pathways := tables.get("pathways")) is not None:
        found = pathways["pathway"][differs(pathways)]
        counts = f"{found.nunique():,} of {pathways['pathway'].nunique():,} pathways and {counts}"
    if len(found) and "class" not in genes:
        lead = f"; first is {found.iloc[0]}"
    return f"{counts} differ, at a false discovery rate of {FALSE_DISCOVERY_RATE:.0%}{lead}"
