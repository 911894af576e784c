"""What `pathifier` tells users and the report. These figures describe the real training rows."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.data import Dataset, Pathways

if TYPE_CHECKING:
    from pathsieve_tools.pathifier.pathway import PathwayFit

_CURVES_DRAWN = 6


def deregulation(scores: Floats, is_reference: Mask) -> dict[str, Floats]:
    """Each pathway's mean score in the reference class and in the rest, and their gap in SDs of the score."""
    if is_reference.all() or not is_reference.any():
        inside = outside = np.full(len(scores), np.nan)
    else:
        inside, outside = scores[:, is_reference].mean(axis=1), scores[:, ~is_reference].mean(axis=1)
    gap = (outside - inside) / np.maximum(scores.std(axis=1), 1e-12)
    return {"deregulation": gap, "reference_mean": inside, "other_mean": outside}


def most_deregulated(gaps: Floats, count: int | None = _CURVES_DRAWN) -> Ints:
    return np.argsort(-np.abs(gaps), kind="stable")[:count]


def ranked(table: pd.DataFrame) -> pd.DataFrame:
    return table.iloc[most_deregulated(table["deregulation"].to_numpy(), None)].reset_index(drop=True)


def skipped(data: Dataset, pathways: Pathways, reasons: dict[int, str]) -> pd.DataFrame:
    """Every attached set that has no score, with the reason."""
    sets = data.gene_sets
    assert sets is not None
    limits = f"{sets.min_size} to {sets.max_size}" if sets.max_size else f"{sets.min_size} or more"
    sizes = sets.membership.T @ data.features["candidate"].to_numpy(int)
    why = {
        name: "not selected by the screen"
        if sets.min_size <= size <= (sets.max_size or size)
        else f"it has {size} candidate genes, and pathway-map asks for {limits}"
        for name, size in zip(sets.names, sizes.tolist(), strict=True)
    }
    for i, first_name in enumerate(pathways.names):
        why |= dict.fromkeys([first_name, *pathways.aliases[i]], reasons.get(i, ""))
    return pd.DataFrame([item for item in why.items() if item[1]], columns=["pathway", "reason"])


def curves(drawings: list[tuple[str, PathwayFit, Floats]], samples: pd.Index) -> pd.DataFrame:
    """Some pathways' samples, then their curves' vertices in order, in the first two components."""
    records = []
    for name, fit, genes in drawings:
        points = zip(samples, *fit.scorer.coordinates(genes)[:2], fit.scores, strict=False)
        records += [(name, "sample", *point) for point in points]
        records += [(name, "curve", "", x, y, np.nan) for x, y in fit.scorer.vertices[:, :2].tolist()]
    return pd.DataFrame(records, columns=["pathway", "kind", "sample", "x", "y", "score"])
