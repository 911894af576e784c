"""Put any samples on the scale that was learned."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from pathsieve.base.arrays import Floats
from pathsieve.data import Dataset
from pathsieve.data.counts import library_sizes, require_countable
from pathsieve.stats import tmm
from pathsieve_tools.normalize import batches


def rescaled(data: Dataset, state: Mapping[str, Any]) -> Dataset:
    # Files of format 1 have one assay, and its rule is the whole state.
    parts = [part for part in state.get("parts", [state]) if part["method"] != "none"]
    if not parts:
        return data
    values = data.matrix.read()
    notes: dict[str, Floats] = {}
    for part in parts:
        assay, method = part.get("assay"), part["method"]
        columns = data.assays[assay] if len(data.assays) > 1 else slice(None)
        block = values[:, columns]
        if method in ("log2", "cpm", "tmm"):
            require_countable(block, data, columns, method)
        if method == "log2":
            block += part["pseudocount"]
            np.log2(block, out=block)
        elif method == "cpm":
            block /= tmm.totals(block)[:, None] / 1e6
        elif method == "tmm":
            sizes, factors = library_sizes(block, part, state.get("private", {}).get(assay))
            tmm.to_log_cpm(block, sizes * factors, part["mean_library"])
            prefix = f"{assay}_" if len(data.assays) > 1 else ""
            notes |= {f"{prefix}library_size": sizes, f"{prefix}tmm_factor": factors}
        elif method == "batch":
            batches.correct(block, data.samples, part)
        elif method == "rank":
            _rank_rows(block)
        else:
            block -= part["center"]
            block /= part["scale"]
        values[:, columns] = block
    # A clinical column of that name may be a covariate, and stays.
    notes = {name: column for name, column in notes.items() if name not in data.samples}
    return replace(data.with_values(values), samples=data.samples.assign(**notes))


def _rank_rows(values: Floats) -> None:
    """Replace each row by its mid-ranks over the number of values that it has."""
    for row in values:
        present = ~np.isnan(row)
        _, level, counts = np.unique(row[present], return_inverse=True, return_counts=True)
        row[present] = (np.cumsum(counts) - (counts - 1) / 2)[level] / len(level)
