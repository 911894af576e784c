"""Score held-out predictions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal

from pathsieve.comparison.options import NADEAU_BENGIO
from pathsieve.declare import Context, Option, tool

if TYPE_CHECKING:
    import pandas as pd

    from pathsieve.data import Dataset


@tool(
    gives="metrics",
    example="split | impute | prefilter --top 200 | fit-model | evaluate",
    takes="Outputs of `cross-validate`, `predict`, or `fit-model` after `split`.",
    example_shows="auc",
    reads="datasets",
    writes="table",
    citations=(NADEAU_BENGIO,),
)
def evaluate(
    datasets: list[Dataset],
    context: Context,
    *,
    table: Annotated[
        Literal["metrics", "differences", "fits", "selections"],
        Option(
            "The metrics; paired differences from the baselines and the best recipe; each fit's time, size "
            "and errors; or how often each pathway, feature and interaction was chosen."
        ),
    ] = "metrics",
) -> pd.DataFrame:
    """Score held-out predictions, from one file or many.

    Takes the output of `fit-model` (after `split`), `cross-validate` or `predict`. Only real samples
    that the model never saw are scored. Each metric is a mean over splits, with a 95% interval that
    allows for groups and for overlapping training sets. An undefined metric is empty, with the reason
    in `note`. For simulated data it adds how much of the truth was recovered, and how much of the
    selection is false.
    """
    from pathsieve.comparison.names import with_short_names
    from pathsieve.comparison.results import gather, selection_frequencies
    from pathsieve.comparison.scoring import Scores
    from pathsieve.comparison.verdict import assay_of, verdict_of

    results = gather(datasets)
    if table == "fits":
        return with_short_names(results.fits, results.fits)
    if table == "selections":
        return with_short_names(selection_frequencies(results), results.fits)
    scores = Scores(results)
    context.say(verdict_of(scores, assay_of(datasets[0])).said)
    return with_short_names(scores.table if table == "metrics" else scores.differences, results.fits)
