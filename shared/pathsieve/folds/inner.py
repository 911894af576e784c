"""Folds of the training rows, in which the chain is replayed."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from pathsieve import registry
from pathsieve.base.context import Context
from pathsieve.base.parallel import thread_map
from pathsieve.data import Dataset, StepRecord
from pathsieve.errors import UserError
from pathsieve.folds.outer import most_folds, parts_of
from pathsieve.steps import run_step

INNER_FOLDS = 5


def inner_folds(
    train: Dataset, context: Context, count: int = INNER_FOLDS, *, samplers_only: bool = False
) -> list[Dataset]:
    """Fold the real training rows, and redo in each fold what earlier steps learned from the outcome.

    Fit on `fold.training.fitting` and validate on `fold.held_out`. Each fold has its own selected
    features and synthetic rows; with `samplers_only`, the features stay as they are in `train`.
    There are fewer than `count` folds when a class is too small. All who ask share the same folds.
    """
    key = ("inner folds", context.seed, count, samplers_only)
    if key not in train.memo:
        most, scarcest = most_folds(train.real)
        if most < 2:
            raise UserError(f"Tuning needs at least two inner folds, and training has only {scarcest}.")
        count = min(count, most)
        start, records = _rewound(train, samplers_only)
        parts = parts_of(start, np.full(count, 1 / count), context.seed, "inner folds")
        folds = [start.holding_out(parts == fold) for fold in range(count)]
        train.memo[key] = thread_map(lambda fold: _replayed(fold, records, context), folds, context.threads)
    return train.memo[key]


def _rewound(train: Dataset, samplers_only: bool) -> tuple[Dataset, list[StepRecord]]:
    """The real rows as they stood before the outcome was used, and the steps to run again."""
    first = next((i for i, record in enumerate(train.steps) if record.steers_by_outcome), len(train.steps))
    later = (record for record in train.steps[first:] if "describes" not in record.roles)
    records = [record for record in later if registry.tool(record.tool).is_step]
    start = replace(train.real, samples=train.real.samples.assign(excluded=False))
    if samplers_only:
        return start, [record for record in records if "resampling" in record.makes]
    if start.raw is not None:
        raw = start.raw
        start = replace(start, matrix=raw.matrix, features=raw.features, gene_sets=raw.gene_sets, raw=None)
    eligible = start.features["eligible"]
    features = start.features.assign(candidate=eligible, selected=eligible)
    return replace(start, features=features, interactions=(), steps=train.steps[:first], tables={}), records


def _replayed(fold: Dataset, records: list[StepRecord], outer: Context) -> Dataset:
    for record in records:
        tool = registry.tool(record.tool)
        context = outer.for_step(record.tool, record.seed, threads=1, is_replay=True, chosen=record.chosen)
        try:
            fold = run_step(tool, fold, tool.bind(record.options, outer.permitted_files), context)
        except UserError as error:
            raise UserError(f"While redoing `{record.tool}` in an inner fold: {error}") from error
    return fold
