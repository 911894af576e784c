"""From an assay's raw counts to log counts per million, by a rule learned on some samples."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats, Ints
from pathsieve.data.dataset import Dataset
from pathsieve.errors import UserError, examples
from pathsieve.stats import tmm

_ROWS_FOR_AVERAGE = 30


def learn_log_cpm(
    data: Dataset, columns: Ints, min_count: float = 10, min_share: float = 0.1
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The rule, and apart from it the reference, which holds one patient's counts.

    The rule has the average sample for a reference, to fall back on when that patient's is withheld.
    """
    counts = data.matrix.read(columns)
    require_countable(counts, data.samples.index, data.features.index[columns], "tmm")
    counts = counts[~np.isnan(counts).all(axis=1)]
    expressed = tmm.expressed(counts, min_count, min_share)
    if not expressed.any():
        raise UserError(
            f"No gene has {min_count:g} reads in {min_share:.0%} of the samples. "
            "Lower --min-count or --min-share."
        )
    counts = counts[:, expressed]
    sizes, reference = np.nansum(counts, axis=1), counts[tmm.reference_row(counts)].copy()
    factors = tmm.factors(counts, reference)
    typical = float(np.exp(np.nanmean(np.log(factors))))
    factors /= typical
    average = np.nanmean(sizes) * (np.nan_to_num(1 / (sizes * factors)) @ np.nan_to_num(counts)) / len(counts)
    some = slice(None, None, len(counts) // _ROWS_FOR_AVERAGE + 1)
    typical_by_average = float(np.exp(np.nanmean(np.log(tmm.factors(counts[some], average) / factors[some]))))
    rule = {
        "expressed": expressed,
        "mean_library": float(np.nanmean(sizes * factors)),
        "reference": {"counts": average, "typical_factor": typical_by_average},
    }
    return rule, {"counts": reference, "typical_factor": typical}


def library_sizes(
    counts: Floats, rule: Mapping[str, Any], reference: Mapping[str, Any] | None
) -> tuple[Floats, Floats]:
    """Each sample's reads of the expressed genes, and its TMM factor."""
    reference, counts = reference or rule["reference"], counts[:, rule["expressed"]]
    return np.nansum(counts, axis=1), tmm.factors(counts, reference["counts"]) / reference["typical_factor"]


def require_countable(values: Floats, samples: pd.Index, features: pd.Index, method: str) -> None:
    if (negative := (values < 0).any(axis=0)).any():
        raise UserError(
            f"{method} needs values of 0 or more, and {examples(features[negative], 3)} have negative ones. "
            "These data are probably normalised already: leave this step out."
        )
    if method != "log2" and (empty := (values == 0).any(axis=1) & ~(values > 0).any(axis=1)).any():
        raise UserError(f"The samples {examples(samples[empty])} have no counts. Remove them.")
