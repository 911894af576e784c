"""Strip a fitted file of its patients."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from pathsieve import registry
from pathsieve.declare import Context, tool
from pathsieve.errors import UserError

if TYPE_CHECKING:
    from pathsieve.data import Dataset

_SUMMARY_TABLES = ("coefficients", "importances", "pathways", "set-tests", "selection-path", "tuning")


@tool(
    example="impute | prefilter --top 200 | fit-model | share",
    takes="The output of `fit-model`.",
    needs=("model",),
    uses_seed=False,
)
def share(data: Dataset, context: Context) -> Dataset:
    """Make a copy of a fitted file that holds no patient's row, for others to `predict` with.

    The copy keeps the recipe, what each step learned, and summaries such as the coefficients and
    each feature's mean. It is refused for a model that is itself made of patients' rows, such as
    k-NN or a radial SVM.
    """
    import numpy as np

    from pathsieve.data import RESERVED_COLUMNS, Matrix, profiles

    model = data.last_step("fit-model")
    assert model is not None
    if model.state["keeps_rows"]:
        raise UserError(
            f"This {model.state['model']} model predicts by comparing with stored training samples, so it "
            "cannot be shared without them. Fit a linear model, such as ridge, or a tree model instead."
        )
    design = data.design
    used = [design.outcome, design.event, design.group, *design.covariates, *RESERVED_COLUMNS]
    # Messages, tuning notes and the import's file names can all name samples.
    steps = [
        replace(record, warnings=(), chosen={}) for record in data.steps if registry.tool(record.tool).is_step
    ]
    kept = (*_SUMMARY_TABLES, profiles.FEATURES, profiles.COVARIATES)
    context.say(f"left out all {len(data.real.samples):,} samples")
    return replace(
        data,
        matrix=Matrix.of(np.zeros((0, len(data.features)), data.matrix.values.dtype)),
        samples=data.samples.iloc[:0].filter([name for name in used if name]),
        steps=tuple(steps),
        tables={name: table for name, table in data.tables.items() if name in kept},
        raw=None,
    )
