"""Keep the features with the highest scores."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

from pathsieve import registry
from pathsieve.declare import FILTERS, Context, Option, step

if TYPE_CHECKING:
    from pathsieve.base.arrays import Floats
    from pathsieve.data import Dataset
    from pathsieve.steps import Learned

_CELLS_PER_TASK = 2**17


@step(example="split | prefilter --method mi --top 500", needs=("log_scale",))
def prefilter(
    train: Dataset,
    context: Context,
    *,
    method: Annotated[str, Option("How features are scored.", methods=FILTERS)] = "correlation",
    top: Annotated[
        int, Option("How many features to keep.", label="Features to keep", minimum=0, always_spelled=True)
    ] = 3000,
    exclude: Annotated[
        list[str] | None,
        Option(
            "Features never to keep, such as those that define the outcome.",
            label="Features to leave out",
            advanced=True,
        ),
    ] = None,
    **method_options: Any,
) -> Learned:
    """Keep the features with the highest scores.

    Scores come from the real training samples. No column is deleted, because inner folds filter
    again; a constant feature is never kept. With a top of 0, models get the covariates alone.

    Writes the feature columns `candidate` and `filter_score`.
    """
    import numpy as np

    from pathsieve.base.parallel import thread_map
    from pathsieve.steps import Learned

    real, candidates = train.real, np.setdiff1d(train.candidates, train.columns(exclude or []))
    scorer = registry.load(FILTERS, method)
    uses_outcome = "outcome" in scorer.needs_with(method_options)
    # By name, so that random tie-breaking does not depend on the order of the rows.
    order = np.argsort(real.samples.index)
    y = real.y[order] if uses_outcome else None

    def score(task: tuple[Any, Any]) -> Floats:
        columns, rng = task
        values = real.values(columns)[order].T.copy()
        scores = scorer.function(values, y, real.design.kind, rng, **method_options)
        return np.where(values.max(axis=1) > values.min(axis=1), scores, np.nan)

    scores = np.full(len(train.features), np.nan)
    if top and len(candidates):
        tasks = np.array_split(
            candidates, min(len(candidates) * len(order) // _CELLS_PER_TASK + 1, len(candidates))
        )
        seeded = zip(tasks, context.rng.spawn(len(tasks)), strict=True)
        scores[candidates] = np.concatenate(thread_map(score, seeded, context.threads))
    ranked = np.argsort(-scores, kind="stable")[: min(top, np.count_nonzero(~np.isnan(scores)))]
    kept = np.zeros(len(scores), bool)
    kept[ranked] = True
    return Learned(
        f"kept {len(ranked):,} of {len(candidates):,} features by {method}",
        "outcome" if uses_outcome else "features",
        features={"candidate": kept, "filter_score": scores},
    )
