"""Fill gaps in covariates and features."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pathsieve.declare import Citation, Context, Option, step

if TYPE_CHECKING:
    from pathsieve.data import Dataset
    from pathsieve.steps import Learned


@step(
    example="split | impute --method median",
    makes=("no_gaps",),
    roles=("prepares",),
    citations=(
        Citation(
            "Bühlmann P (2006). Boosting for high-dimensional linear models. "
            "Annals of Statistics 34, 559-583.",
            "10.1214/009053606000000092",
            only_for=("method", "boosting"),
        ),
    ),
)
def impute(
    train: Dataset,
    context: Context,
    *,
    method: Annotated[
        Literal["median", "boosting"],
        Option(
            "For covariates: the training median or commonest level, or a prediction by sparse boosting "
            "from the other covariates and the most variable features."
        ),
    ] = "median",
) -> Learned:
    """Fill gaps in covariates and features.

    A missing feature value becomes that feature's training median, and a missing genotype the mean
    dosage. An assay that some samples lack altogether is filled with its means. The outcome is never
    used, and no sample is dropped.
    """
    from pathsieve.errors import examples
    from pathsieve.steps import Learned
    from pathsieve_tools.impute import boosting, typical

    real = train.real
    fill, feature_gaps = typical.feature_values(real.matrix)
    fill = typical.with_assay_means(fill, real)
    if (empty := real.features.index[feature_gaps == len(real.samples)]).size:
        context.warn(f"No training sample has a value for {examples(empty)}; they are set to 0.")
    state: dict[str, Any] = {"features": fill, "covariates": typical.covariate_values(real), "boosted": []}
    if method == "boosting":
        state["boosted"] = boosting.learn(real, _fill(real, state))

    gaps = real.samples[list(real.design.covariates)].isna().sum()
    named = ", ".join(f"{name} {count:,}" for name, count in gaps.items() if count)
    return Learned(
        f"filled {gaps.sum():,.0f} covariate gaps{f' ({named})' if named else ''} and "
        f"{feature_gaps.sum():,} feature gaps in the training samples, by {method}",
        "features",
        state=state,
        inputs=[name for model in state["boosted"] for name in model["features"]],
    )


@impute.applies
def _fill(data: Dataset, state: Mapping[str, Any]) -> Dataset:
    from pathsieve_tools.impute import boosting, typical

    filled = typical.fill(data, state["features"], state["covariates"])
    return boosting.refine(data, filled, state["boosted"])


impute.reports("pathsieve_tools.impute.section:section")
