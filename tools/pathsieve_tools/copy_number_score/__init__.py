"""Penalty weights from the effect of copy number on expression."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal

from pathsieve.declarations.citations import COPY_NUMBER
from pathsieve.declare import Context, Option, Table, step
from pathsieve.errors import UserError, examples

if TYPE_CHECKING:
    from pathsieve.data import Dataset
    from pathsieve.steps import Learned

_FOLDS = 5
_FEWEST_SAMPLES = 10


@step(
    example="simulate --design copy-number | copy-number-score --effect both",
    needs=("copy_number", "log_scale"),
    citations=(COPY_NUMBER,),
    tables=(Table("copy-number-scores", "how strongly each gene's copy number drives expression"),),
)
def copy_number_score(
    train: Dataset,
    context: Context,
    *,
    effect: Annotated[
        Literal["both", "cis", "trans"],
        Option(
            "What sets a gene's weight: all copy numbers (both), its own (cis), or what the others add to "
            "its own (trans).",
            label="Copy numbers that count",
        ),
    ] = "both",
    residuals: Annotated[
        Literal["held-out", "fitted"],
        Option(
            "Judge the lasso on held-out samples or, as the paper does, on those that it was fitted to, "
            "which gives some genes a high score by chance.",
            label="Samples that judge the fit",
            advanced=True,
        ),
    ] = "held-out",
    min_weight: Annotated[
        float,
        Option(
            "The weight of the gene with the highest score.",
            label="Smallest weight",
            minimum=0,
            exclusive=True,
            advanced=True,
        ),
    ] = 0.5,
    max_weight: Annotated[
        float,
        Option(
            "The weight of the gene with the lowest score.",
            label="Largest weight",
            minimum=0,
            exclusive=True,
            advanced=True,
        ),
    ] = 1.5,
    max_predictors: Annotated[
        int,
        Option(
            "With more candidate genes than this, their copy numbers are thinned to this many that are "
            "least alike. A gene's own is always used.",
            label="Most copy numbers to use",
            minimum=1,
            advanced=True,
        ),
    ] = 2000,
) -> Learned:
    """Favour the genes whose expression follows copy number.

    A gene's score is the share of its variance that copy number explains in the real training samples.
    A high score lowers its L1 penalty in every lasso-like model of `fit-model`.

    Writes the feature columns `copy_number_score` and `l1_weight`, and the table `copy-number-scores`.
    """
    import numpy as np
    import pandas as pd

    from pathsieve.stats.partition import partition
    from pathsieve.stats.scaling import mean_filled, standardized
    from pathsieve.steps import Learned
    from pathsieve_tools.copy_number_score.scores import both_effects, l1_weights

    if min_weight > max_weight:
        raise UserError(f"--min-weight ({min_weight:g}) cannot exceed --max-weight ({max_weight:g}).")
    candidates = train.candidates
    copies = train.real.matrix.read(candidates, "copy_number")
    has_copies = ~np.isnan(copies).all(axis=1)
    rows = train.real.take(has_copies)
    if (patients := len(np.unique(rows.groups))) < _FEWEST_SAMPLES:
        raise UserError(
            f"Scores need {_FEWEST_SAMPLES} independent training samples with copy numbers for the "
            f"{len(candidates):,} candidate genes, and there are {patients}. Check `import --copy-number`."
        )
    copies = standardized(mean_filled(copies[has_copies])).T
    expression = standardized(rows.values(candidates)).T
    scored = copies.any(axis=1)
    if not scored.any():
        raise UserError("No candidate gene's copy number varies among the training samples.")
    copies, expression = (np.ascontiguousarray(table[scored]) for table in (copies, expression))
    genes = candidates[scored]

    correlation = np.einsum("ij,ij->i", expression, copies) / len(rows.samples)
    scores = {"cis": correlation**2}
    if effect != "cis":
        folds = partition(
            np.zeros(len(rows.samples), int), rows.groups, np.full(_FOLDS, 1 / _FOLDS), context.rng
        )
        shares = both_effects(expression, copies, folds, max_predictors, context.threads, context.progress)
        both = shares[:, 0 if residuals == "held-out" else 1]
        scores |= {"trans": np.maximum(both - scores["cis"], 0), "both": both}
    weights = l1_weights(scores[effect], min_weight, max_weight)

    names = train.features.index
    table = pd.DataFrame(
        {
            "feature": names[genes],
            "score": scores[effect],
            "l1_weight": weights,
            **scores,
            "correlation": correlation,
        }
    ).sort_values("score", ascending=False, kind="stable", ignore_index=True)
    by_feature = table.set_index("feature").reindex(names)
    unscored = f"; {(~scored).sum():,} with no varying copy number get the median weight" * (not scored.all())
    return Learned(
        f"scored {len(genes):,} genes on {len(rows.samples):,} samples by {effect} effects, led by "
        f"{examples(table['feature'].head(3))}{unscored}",
        "features",
        features={
            "copy_number_score": by_feature["score"],
            "l1_weight": by_feature["l1_weight"].fillna(np.median(weights)),
        },
        tables={"copy-number-scores": table},
    )


copy_number_score.reports("pathsieve_tools.copy_number_score.section:section")
