"""A dataset's rows as the arrays that a model learns from."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from pathsieve.data import Dataset, Pathways
from pathsieve.modeling import Part
from pathsieve.modeling.nulls import independent_samples
from pathsieve.modeling.terms import Terms


def part_of(terms: Terms, data: Dataset) -> Part:
    count, first = len(terms.center), len(terms.covariates)
    features, columns = slice(first, first + len(terms.features)), data.columns(terms.features)
    weights, assays = np.ones(count), None
    if "l1_weight" in data.features:
        weights[features] = data.features["l1_weight"].fillna(1).to_numpy()[columns]
    if len(data.assays) > 1:
        assays = np.full(count, -1)
        assays[features] = pd.factorize(data.features["assay"])[0][columns]
    return Part(
        read=partial(terms.matrix, data),
        y=data.y,
        is_real=~data.samples["synthetic"].to_numpy(),
        names=terms.names,
        is_covariate=np.arange(count) < first,
        l1_weights=weights,
        interactions=len(terms.pairs),
        assays=assays,
        assay_names=() if assays is None else list(data.assays),
        samples=data.samples.index,
        spreads=terms.scale,
        kept_share=len(terms.features) / max(data.features["eligible"].sum(), 1),
        read_independent=lambda: data.samples.index.isin(independent_samples(data).samples.index),
        read_pathways=partial(_pathways, terms, data),
    )


def _pathways(terms: Terms, data: Dataset) -> Pathways | None:
    """The pathways that a screen left, among the features that the model gets."""
    if data.gene_sets is None:
        return None
    pathways = data.pathways if data.selected_pathways is None else data.selected_pathways
    place = np.full(len(data.features), -1)
    place[data.columns(terms.features)] = len(terms.covariates) + np.arange(len(terms.features))
    members = [places[places >= 0] for places in map(place.take, pathways.members)]
    present = [name for name, places in zip(pathways.names, members, strict=True) if len(places)]
    return replace(pathways, members=members).named(present)
