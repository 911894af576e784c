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
        int,
        Option(
            "How many features to keep, of each assay if there are several.",
            label="Features to keep",
            minimum=0,
            always_spelled=True,
        ),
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
    Each assay is filtered by itself. With many classes, each is scored against the rest and they take
    turns to choose, so that a rare or subtle class gets its share of the features.

    Writes the feature columns `candidate` and `filter_score`.
    """
    import numpy as np
    import pandas as pd

    from pathsieve.base.parallel import thread_map
    from pathsieve.outcomes import BINARY
    from pathsieve.steps import Learned

    real, candidates = train.real, np.setdiff1d(train.candidates, train.columns(exclude or []))
    scorer = registry.load(FILTERS, method)
    uses_outcome = "outcome" in scorer.needs_with(method_options)
    # By name, so that random tie-breaking does not depend on the order of the rows.
    order = np.argsort(real.samples.index)
    y, kind = real.y[order] if uses_outcome else None, real.design.kind
    contrasts = [y]
    if uses_outcome and real.design.classes:
        contrasts, kind = [1.0 * (y == code) for code in np.unique(real.y)], BINARY

    def score(task: tuple[Any, Any]) -> Floats:
        columns, rng = task
        values = real.values(columns)[order].T.copy()
        scores = [scorer.function(values, each, kind, rng, **method_options) for each in contrasts]
        return np.where(values.max(axis=1) > values.min(axis=1), scores, np.nan)

    scores = np.full((len(contrasts), len(train.features)), np.nan)
    if top and len(candidates):
        tasks = np.array_split(
            candidates, min(len(candidates) * len(order) // _CELLS_PER_TASK + 1, len(candidates))
        )
        seeded = zip(tasks, context.rng.spawn(len(tasks)), strict=True)
        scores[:, candidates] = np.hstack(thread_map(score, seeded, context.threads))
    best, kept = scores.max(axis=0), np.zeros(len(train.features), bool)
    for columns in train.assays.values():
        scored = columns[~np.isnan(best[columns])]
        in_turns = np.argsort(-scores[:, scored], kind="stable").T.ravel()
        kept[scored[pd.unique(in_turns)[:top]]] = True
    shares = ", ".join(f"{kept[columns].sum():,} {name}" for name, columns in train.assays.items())
    return Learned(
        f"kept {kept.sum():,} of {len(candidates):,} features by {method}"
        + f": {shares}" * (len(train.assays) > 1),
        "outcome" if uses_outcome else "features",
        features={"candidate": kept, "filter_score": best},
    )


prefilter.reports("pathsieve_tools.prefilter.section:section")
