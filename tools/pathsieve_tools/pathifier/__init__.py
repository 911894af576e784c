"""`pathifier`: replace genes by one score a pathway."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pathsieve.declarations.citations import AEGAN_PATHIFIER
from pathsieve.declare import Citation, Context, Option, Table, step

if TYPE_CHECKING:
    from pathsieve.data import Dataset
    from pathsieve.steps import Learned

_CURVE = {"method": ("curve",)}
_PATHIFIER = Citation(
    "Drier, Sheffer and Domany (2013). Pathway-based personalized analysis of cancer. PNAS 110:6388.",
    "10.1073/pnas.1219651110",
)
_PRINCIPAL_CURVES = Citation(
    "Hastie and Stuetzle (1989). Principal curves. JASA 84:502.", "10.1080/01621459.1989.10478797"
)


@step(
    example="split | pathway-map --gene-sets go_cc.gmt --max-size 8 | pathifier --reference normal",
    needs=("gene_sets", "log_scale"),
    removes=("gene_sets", "genotypes", "copy_number"),
    citations=(_PATHIFIER, _PRINCIPAL_CURVES, AEGAN_PATHIFIER),
    tables=(
        Table("pathway-scores", "how well each pathway's score tells the samples apart"),
        Table("skipped-pathways", "the pathways that got no score, and why"),
        Table("pathway-curves", "the leading pathways' curves and samples, for drawing"),
    ),
)
def pathifier(
    train: Dataset,
    context: Context,
    *,
    method: Annotated[
        Literal["curve", "mean"],
        Option(
            "curve: a sample's place, from 0 to 1, along a principal curve that starts at the reference "
            "class. mean: the mean of the pathway's standardised genes."
        ),
    ] = "curve",
    reference: Annotated[
        str | None,
        Option(
            "The class that deregulation is measured from: a label of the outcome, COLUMN=LABEL for another "
            "clinical column, or none. It can be left out if a class has a name like normal or control, "
            "or if the outcome has no classes. auto takes such a class, or else the negative one.",
            label="Reference class",
            only_for=_CURVE,
        ),
    ] = None,
    zero: Annotated[
        Literal["end", "centroid"],
        Option(
            "Measure from the curve's end, as R does, or both ways from the reference class's centroid.",
            label="Zero of the score",
            only_for=_CURVE,
        ),
    ] = "end",
    stability: Annotated[
        Literal["fast", "exhaustive", "off"],
        Option(
            "The search for noisy components to drop. fast refits coarse curves and abandons candidates "
            "that fall behind. exhaustive refits every candidate on every subsample, as R does.",
            label="Search for noisy components",
            only_for=_CURVE,
        ),
    ] = "fast",
    attempts: Annotated[
        int,
        Option(
            "Subsamples on which stability is measured.",
            label="Subsamples for stability",
            minimum=2,
            maximum=1000,
            advanced=True,
            only_for=_CURVE,
        ),
    ] = 100,
    min_sd: Annotated[
        float | Literal["auto"],
        Option(
            "A floor on the reference class's SD, by which each gene is divided. auto is half the genes' "
            "median SD, and so suits any scale. R's is 0.4, for log2 microarrays.",
            label="Floor on a gene's SD",
            minimum=1e-12,
            advanced=True,
            only_for=_CURVE,
        ),
    ] = "auto",
    min_expression: Annotated[
        float | None,
        Option(
            "Raise lower values to this one. By default none is raised. R's is 4, for log2 microarrays.",
            label="Floor on expression",
            advanced=True,
            only_for=_CURVE,
        ),
    ] = None,
    vertices: Annotated[
        int,
        Option(
            "Most vertices in a curve. R has one for each sample.",
            label="Most vertices",
            minimum=16,
            maximum=5000,
            advanced=True,
            only_for=_CURVE,
        ),
    ] = 128,
) -> Learned:
    """Replace the genes by one score for each pathway.

    Scaling, components and curves are learned from the training rows and then frozen, so a held-out
    or new sample gets the same score alone as in a batch. After a screen, only the pathways that it
    selected are scored.

    Writes the tables `pathway-scores`, `skipped-pathways` and, for curves, `pathway-curves`.
    """
    from pathsieve_tools.pathifier.learning import CurveOptions, learn_curves, learn_means

    if method == "mean":
        return learn_means(train, context)
    options = CurveOptions(reference, zero, stability, attempts, min_sd, min_expression, vertices)
    return learn_curves(train, context, options)


@pathifier.applies
def _score(data: Dataset, state: Mapping[str, Any]) -> Dataset:
    from pathsieve_tools.pathifier.scoring import score_dataset

    return score_dataset(data, state)


pathifier.reports("pathsieve_tools.pathifier.section:section")
