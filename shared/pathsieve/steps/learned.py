"""What a step hands back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from pathsieve.data import GeneSets
from pathsieve.data.record import Basis
from pathsieve.sampling import Synthetic


@dataclass(frozen=True, eq=False)
class Learned:
    """All that a step returns. Stored values are JSON values, arrays, data frames, and dicts of them."""

    summary: str  # one line: what the step did
    basis: Basis
    state: Mapping[str, Any] = field(default_factory=dict)  # handed to the step's `applies` function
    inputs: Sequence[str] = ()  # features that a new cohort must have, since `applies` derives from them
    chosen: Mapping[str, Any] = field(default_factory=dict)  # comes back as `context.chosen` in replays
    tables: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    keeps_rows: bool = False  # `state` holds patients' own values, so it cannot be shared
    # Marks on this dataset, which a new cohort does not need:
    features: Mapping[str, Any] = field(default_factory=dict)  # columns to set, one value a feature
    gene_sets: GeneSets | None = None
    interactions: Sequence[tuple[str, str]] = ()  # pairs to add
    synthetic: Synthetic | None = None
    excluded: Sequence[str] = ()  # training samples to leave out of fitting
    removed: Sequence[str] = ()  # training samples to drop altogether, for failing quality control
