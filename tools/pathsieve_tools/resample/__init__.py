"""`resample`: balance the training rows."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

from pathsieve import registry
from pathsieve.declare import SAMPLERS, Context, Option, step

if TYPE_CHECKING:
    from pathsieve.data import Dataset
    from pathsieve.steps import Learned


@step(
    example="split | impute | prefilter --top 200 | resample --method smote-tomek",
    needs=("outcome",),
    makes=("resampling",),
)
def resample(
    train: Dataset,
    context: Context,
    *,
    method: Annotated[str, Option("How to balance the classes.", methods=SAMPLERS)] = "smote-tomek",
    **options: Any,
) -> Learned:
    """Balance the classes among the training rows.

    Over-samplers add rows marked `synthetic`, each a known mix of real parents. Under-samplers mark
    rows `excluded`, which leaves them out of fitting. Held-out rows are never touched, and p-values,
    the prevalence and every score come from real rows only. Distances are Euclidean, over the
    standardised selected features and covariates. With many classes, over-samplers bring every class
    up to the largest, and under-samplers thin all but the smallest.
    """
    return registry.load(SAMPLERS, method).function(train, context, **options)


resample.reports("pathsieve_tools.resample.section:section")
