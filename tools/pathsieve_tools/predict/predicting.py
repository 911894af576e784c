"""Make a dataset of a new cohort's predictions."""

from dataclasses import replace

from pathsieve import recipes
from pathsieve.comparison.new_cohort import Align, applied
from pathsieve.comparison.results import digest_of
from pathsieve.data import Dataset
from pathsieve.declare import Context
from pathsieve.errors import UserError


def predicted(cohort: Dataset, fitted: Dataset, fill: bool, align: Align, context: Context) -> Dataset:
    if "model" not in fitted.has:
        raise UserError("--model: this file holds no fitted model. Give the output of `fit-model`.")
    if cohort.samples.empty:
        raise UserError(
            "The input holds no samples. Give the new cohort as input, and the fitted file with --model."
        )
    result = applied(cohort, fitted, fill, align, context)
    data = result.data
    # The comment keeps each cohort's results apart from other cohorts' and from the cross-validation's.
    note = f"on {'aligned ' if result.aligned else ''}cohort {digest_of(data)[:6]}"
    tables = result.tables(f"{recipes.label_of(recipes.recipe_of(fitted))} # {note}")

    said = f"predicted {len(data.samples):,} samples"
    if data.kind.has_positive_class:
        calls = tables["predictions"]["predicted"] == data.design.positive
        said += f", {calls.sum():,} of them as {data.design.positive!r}"
    if result.aligned:
        said += ", after aligning the cohort to training, which assumes a like mix of cases"
    context.say(said)
    shown = {name: fitted.tables[name] for name in ("coefficients", "importances") if name in fitted.tables}
    kept = cohort.take(cohort.samples.index.isin(data.samples.index))
    return replace(kept, samples=data.samples, design=data.design, tables={**shown, **tables})
