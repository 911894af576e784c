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
    uses_seed=False,
)
def predict(
    data: Dataset,
    context: Context,
    *,
    model: Annotated[
        Dataset, Option("The output of `fit-model` or `share`.", label="Fitted model", formats=("h5ad",))
    ],
    missing: Annotated[
        Literal["stop", "fill"],
        Option(
            "When the cohort lacks a feature or covariate that the model needs: stop, or fill in its "
            "typical training value, which weakens the predictions.",
            label="Missing features",
        ),
    ] = "stop",
) -> Dataset:
    """Apply a fitted chain to a new cohort.

    Features are matched by name, and genotypes by allele too. Every step uses what it learned in
    training, so a sample gets the same prediction alone as in a batch. It warns if the cohort is
    plainly on another scale, or shares samples with the training rows; `evaluate` leaves those out.

    Writes the table `predictions`.
    """
    from pathsieve_tools.predict.applying import predicted

    return predicted(data.real, model, missing == "fill", context)
