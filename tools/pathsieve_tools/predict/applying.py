"""Pass a matched cohort through the stored steps, and note the samples that the model has seen."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pathsieve import recipes, registry
from pathsieve.base.arrays import Mask
from pathsieve.comparison.results import digest_of, split_tables
from pathsieve.data import Dataset
from pathsieve.declare import Context
from pathsieve.errors import UserError, examples
from pathsieve_tools.predict import clinical, features

_FEATURES_COMPARED = 300
_FEWEST_TO_TELL_SAMPLES_APART = 30


def predicted(cohort: Dataset, fitted: Dataset, fill: bool, context: Context) -> Dataset:
    if "model" not in fitted.has:
        raise UserError("--model: this file holds no fitted model. Give the output of `fit-model`.")
    if cohort.samples.empty:
        raise UserError(
            "The input holds no samples. Give the new cohort as input, and the fitted file with --model."
        )
    pending = [record for record in fitted.steps if registry.tool(record.tool).apply]
    for past in cohort.steps:
        is_repeated = any((past.tool, past.options) == (record.tool, record.options) for record in pending)
        if is_repeated or past.basis != "nothing" or "predictions" in past.makes:
            raise UserError(
                f"This cohort has been through `{past.tool}` already. Give `predict` the file as imported: "
                "it applies the model's own steps."
            )

    imputes = "no_gaps" in fitted.has and "checked_genotypes" not in fitted.has
    samples, design = clinical.matched(cohort, fitted, fill, imputes, context)
    needed = {name for record in pending for name in record.inputs}
    matrix, table = features.matched(cohort, fitted, needed, fill, imputes, context)
    features.check_scale(cohort, fitted, context)
    data = Dataset(matrix, samples.assign(split="test", excluded=False), table, design)
    for record in pending:
        data = registry.tool(record.tool).apply(data, record.state)  # type: ignore[misc]
    if (
        "checked_genotypes" in fitted.has
        and (failed := data.samples.index[data.samples["qc_failure"] != ""]).size
    ):
        context.warn(
            f"{len(failed):,} samples fail quality control ({examples(failed, 3)}), so their predictions are "
            "in doubt. The sample column `qc_failure` has the reasons."
        )

    # The comment keeps each cohort's results apart from other cohorts' and from the cross-validation's.
    label = f"{recipes.label_of(recipes.recipe_of(fitted))} # on cohort {digest_of(data)[:6]}"
    tables = split_tables(replace(data, steps=fitted.steps), {"recipe": label, "repeat": 1, "fold": 1})
    tables["predictions"]["in_training"] = _seen_in_training(data, fitted.training.real, context)
    calls = tables["predictions"]["predicted"] == design.positive
    context.say(
        f"predicted {len(calls):,} samples"
        + (f", {calls.sum():,} of them as {design.positive!r}" if design.kind == "binary" else "")
    )
    shown = {name: fitted.tables[name] for name in ("coefficients", "importances") if name in fitted.tables}
    return replace(cohort, samples=data.samples, design=data.design, tables={**shown, **tables})


def _seen_in_training(data: Dataset, train: Dataset, context: Context) -> Mask:
    """Samples with the very values of a training sample. Two cohorts may well both have an 'S1'."""
    same_name = data.samples.index.isin(train.samples.index)
    count = len(data.features)
    columns = np.unique(np.linspace(0, count - 1, _FEATURES_COMPARED if count else 0).astype(int))
    helping = data.design.covariates if count < _FEWEST_TO_TELL_SAMPLES_APART else ()
    numbers = data.samples[list(helping)].select_dtypes("number").columns
    new, old = (
        np.hstack([each.matrix.read(columns), each.samples[numbers].to_numpy(float)])
        for each in (data, train)
    )
    # Features that the cohort lacks were filled with one value, and tell nothing.
    varies = np.ptp(np.nan_to_num(new), axis=0) > 0 if len(new) > 1 else np.ones(new.shape[1], bool)
    seen = _row_digests(new[:, varies]).isin(_row_digests(old[:, varies])).to_numpy()
    if varies.sum() < _FEWEST_TO_TELL_SAMPLES_APART:
        seen = seen & same_name
    names = data.samples.index
    if seen.any():
        context.warn(
            f"{seen.sum():,} samples were in the training data ({examples(names[seen], 3)}); `evaluate` "
            "will leave them out."
        )
    if (namesakes := same_name & ~seen).any():
        context.warn(
            f"{namesakes.sum():,} samples have other values but the same names as training samples "
            f"({examples(names[namesakes], 3)}). If they are the same, scores on them are too good."
        )
    if data.design.group and (related := np.isin(data.groups, train.groups) & ~seen & ~same_name).any():
        context.warn(
            f"{related.sum():,} samples share a {data.design.group} with training samples "
            f"({examples(names[related], 3)}), so scores on them may be too good."
        )
    return seen


def _row_digests(values: np.ndarray) -> pd.Series:
    return pd.Series([row.tobytes() for row in np.nan_to_num(values).round(6) + 0.0], dtype=object)
