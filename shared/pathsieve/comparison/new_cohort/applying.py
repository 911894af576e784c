"""Pass a matched cohort through the stored steps.

The chain is cut at its last rescaling of the imported features. There, on the scale that the model
works on, the cohort is compared with training, aligned to it, and given what it lacks.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from pathsieve import registry
from pathsieve.base.arrays import Mask
from pathsieve.base.context import Context
from pathsieve.comparison.new_cohort import covariates, features, overlap
from pathsieve.comparison.new_cohort.outcome import outcome_columns
from pathsieve.comparison.new_cohort.scaling import Align, Scaling
from pathsieve.comparison.results import Tables, split_tables
from pathsieve.data import Dataset, StepRecord, profiles
from pathsieve.data.batches import unseen_batches
from pathsieve.errors import UserError, examples


@dataclass(frozen=True, eq=False)
class Applied:
    data: Dataset  # after the chain, with its table of predictions
    in_training: Mask
    aligned: list[str]  # assays

    def tables(self, label: str) -> Tables:
        """As held-out results."""
        tables = split_tables(self.data, {"recipe": label, "repeat": 1, "fold": 1})
        tables["predictions"]["in_training"] = self.in_training
        return tables


def applied(cohort: Dataset, fitted: Dataset, fill: bool, align: Align, context: Context) -> Applied:
    """With `fill`, what the cohort lacks takes its typical training value, and blank samples are left out."""
    require_as_imported(cohort, fitted)
    pending = _applying_steps(fitted)
    cut = max((i + 1 for i, record in enumerate(pending) if profiles.AFTER_STEP in record.state), default=0)
    trained = fitted.tables[profiles.FEATURES].set_index("feature").rename_axis(None)
    imputes = "no_gaps" in fitted.has
    reading = pending[cut:] if align in ("cohort", "where needed") else pending
    needed = trained.index.isin([name for record in reading for name in record.inputs])

    match = features.matched(cohort, trained)
    features.require_present(match, trained, needed, cohort, fill, context)
    data = _as_in_training(cohort, fitted, trained, match, fill, context)
    if (blank := features.blank_samples(match, trained, needed, data.assays)).any():
        lack = (
            f"The samples {examples(data.samples.index[blank])} lack most of the values that the model reads"
        )
        if not fill or blank.all():
            raise UserError(f"{lack}. Remove them, or pass --missing fill to predict the others.")
        context.warn(f"{lack}, and get no prediction.")
        cohort, data = cohort.take(~blank), data.take(~blank)
    if not (fill or imputes):
        features.require_complete(match, trained, needed)

    train, keeps_features = fitted.training.real, fitted.features.index.equals(trained.index)
    aligned: list[str] = []
    if match.alleles:
        data = _through(pending, replace(data, matrix=replace(data.matrix, fill=trained["mean"].to_numpy())))
    else:
        rescaled = pending[cut - 1].state[profiles.AFTER_STEP] if cut else None
        scaling = Scaling(trained, rescaled, "ranks" in fitted.has, train.matrix if keeps_features else None)
        data, aligned = scaling.applied(data, cohort, match, partial(_through, pending[:cut]), align, context)
        # `impute` gives a gap the same value whatever other samples there are, so it has the first say.
        will_impute = any("no_gaps" in record.makes for record in pending[cut:])
        data = _through(pending[cut:], scaling.filled(data, match.source < 0, keep_gaps=will_impute))
    _tell_doubts(data, fitted, context)
    measured = np.flatnonzero(~match.absent) if keeps_features else None
    seen = overlap.seen_in_training(data, train, measured, context)
    return Applied(replace(data, steps=fitted.steps), seen, aligned)


def require_as_imported(cohort: Dataset, training: Dataset) -> None:
    pending = _applying_steps(training)
    for past in cohort.steps:
        is_repeated = any((past.tool, past.options) == (record.tool, record.options) for record in pending)
        if is_repeated or past.basis != "nothing" or "predictions" in past.makes:
            raise UserError(
                f"This cohort has been through `{past.tool}` already. Give the file as imported: the "
                "model's own steps are applied to it."
            )


def _as_in_training(
    cohort: Dataset,
    fitted: Dataset,
    trained: pd.DataFrame,
    match: features.Matched,
    fill: bool,
    context: Context,
) -> Dataset:
    profile = fitted.tables[profiles.COVARIATES]
    imputes = "no_gaps" in fitted.has and "checked_genotypes" not in fitted.has
    samples = covariates.matched(cohort.samples, profile, fill, imputes, context)
    samples = samples.assign(**outcome_columns(cohort, fitted, context), split="test", excluded=False)
    group = cohort.design.group or (fitted.design.group if fitted.design.group in samples else None)
    design = replace(fitted.design, covariates=tuple(profile["covariate"].unique()), group=group)
    table = cohort.features.reset_index(drop=True).reindex(match.source).set_axis(trained.index)
    table = table.drop(columns=["assay", "gene"], errors="ignore").join(trained.filter(["assay", "gene"]))
    return Dataset(match.matrix, samples, table.assign(eligible=True, candidate=True, selected=True), design)


def _applying_steps(data: Dataset) -> list[StepRecord]:
    return [record for record in data.steps if registry.tool(record.tool).apply]


def _through(steps: Sequence[StepRecord], data: Dataset) -> Dataset:
    for record in steps:
        data = registry.tool(record.tool).apply(data, record.state)  # type: ignore[misc]
    return data


def _tell_doubts(data: Dataset, fitted: Dataset, context: Context) -> None:
    names = data.samples.index
    if "checked_genotypes" in fitted.has and (failed := names[data.samples["qc_failure"] != ""]).size:
        context.warn(
            f"{len(failed):,} samples fail quality control ({examples(failed, 3)}), so their predictions are "
            "in doubt. The sample column `qc_failure` has the reasons."
        )
    if unseen := unseen_batches(data, fitted):
        context.warn(
            f"Training never saw the batches {examples(unseen)}. One of 10 or more samples is corrected by "
            "its own means, which assumes a like mix of cases."
        )
