"""Apply a fitted chain to a new cohort."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal

from pathsieve.declare import Context, Option, tool

if TYPE_CHECKING:
    from pathsieve.data import Dataset


@tool(
    example="predict --model fitted.h5ad",
    takes="The new samples, as `import` gave them.",
    makes=("predictions",),
    takes_title="cohort",
    shows_table="predictions",
    gives="samples with predictions",
    then="Open the table of predictions. If the outcomes are known, give the dataset to `evaluate` or "
    "`report`.",
    uses_seed=False,
)
def predict(
    data: Dataset,
    context: Context,
    *,
    model: Annotated[
        Dataset,
        Option(
            "The output of `fit-model` or `share`.",
            label="Fitted model",
            formats=("h5ad",),
            takes_title="fitted model",
        ),
    ],
    missing: Annotated[
        Literal["stop", "fill"],
        Option(
            "When the cohort lacks a feature or covariate that the model needs, or has a category that "
            "training had not: stop, or fill in the typical training value, which weakens the predictions.",
            label="Missing features",
        ),
    ] = "stop",
    align: Annotated[
        Literal["cohort", "none"] | None,
        Option(
            "For a cohort on another scale, which by default stops the command. cohort gives each feature "
            "the training's mean and spread; it needs 20 samples, and assumes a like mix of cases. none "
            "takes the values as they are.",
            label="Align to the training cohort",
        ),
    ] = None,
) -> Dataset:
    """Apply a fitted chain to a new cohort.

    Genes are matched across symbols, Ensembl and Entrez ids, and genotypes by allele. Every step uses
    what it learned in training, so a sample gets the same prediction alone as in a cohort, unless that
    is aligned or is a new batch. It stops if the values or a covariate are plainly on another scale.
    Samples that the model was trained on are flagged, and `evaluate` leaves them out.

    Writes the table `predictions`.
    """
    from pathsieve_tools.predict.predicting import predicted

    return predicted(data.real, model, missing == "fill", align, context)
