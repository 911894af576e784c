"""One pass over the features: each one's test, and what the pathways' tests need of it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri_exp

from pathsieve.base import memory
from pathsieve.base.arrays import Floats, Ints
from pathsieve.modeling.nulls import UntestableError
from pathsieve.stats.scaling import moments
from pathsieve_tools.pathway_test.contrasts import Contrast

_VALUES_AT_ONCE = 2**17


@dataclass(frozen=True)
class Genes:
    """The candidates that still vary once the covariates are removed."""

    columns: Ints
    table: pd.DataFrame  # in the order of `columns`
    z: Floats  # the normal score that has each one's direction and p-value
    standardized: Floats  # genes by samples, in single precision; no rows unless they were asked for
    whitened: Floats  # likewise


def tested_genes(contrast: Contrast, *, keep_values: bool) -> Genes:
    data = contrast.data
    samples, room = len(data.samples), len(data.candidates) * keep_values
    memory.require(
        8 * samples * room,
        f"testing {room:,} features of {samples:,} samples",
        "Keep fewer features first, with `prefilter --method variance`.",
    )
    standardized = np.empty((room, samples), np.float32)
    whitened = np.empty((room, len(contrast.residuals)), np.float32)
    columns, spreads, regressed, count = [], [], [], 0
    pieces = len(data.candidates) // max(_VALUES_AT_ONCE // samples, 64) + 1
    for part in np.array_split(data.candidates, pieces):
        values = data.values(part)
        means, deviations = moments(values)
        values -= means
        values /= deviations
        left = contrast.whiten(values)
        if not (varies := np.einsum("ij,ij->j", left, left) > 1e-9).all():
            part, deviations = part[varies], deviations[varies]
            values, left = values[:, varies], left[:, varies]
        if keep_values:
            standardized[count : count + len(part)], whitened[count : count + len(part)] = values.T, left.T
        columns.append(part)
        spreads.append(deviations)
        regressed.append(contrast.regress(values, left))
        count += len(part)
    if not count:
        raise UntestableError("no feature varies")

    tested = np.concatenate(columns)
    assays: list[Ints] = [np.flatnonzero(np.isin(tested, own)) for own in data.assays.values()]
    estimates = contrast.estimates(np.hstack(regressed), np.concatenate(spreads), assays)
    z = np.nan_to_num(-np.sign(estimates.statistics) * ndtri_exp(estimates.log_p() - np.log(2)))
    table = estimates.table()
    table.insert(0, "feature", data.features.index[tested])
    return Genes(tested, table, z, standardized[:count], whitened[:count])
