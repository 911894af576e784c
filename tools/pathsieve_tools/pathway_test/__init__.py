"""The `pathway-test` command."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from pathsieve.declare import Citation, Context, Option, Table, step

if TYPE_CHECKING:
    from pathsieve.data import Dataset
    from pathsieve.steps import Learned


@step(
    example="impute | pathway-map --gene-sets go_cc.gmt | pathway-test",
    needs=("outcome", "log_scale"),
    roles=("describes",),
    shows_table="pathways",
    then="Open the table of pathways, or give the dataset to `fit-model` or `report`.",
    tables=(
        Table(
            "genes",
            "each gene's adjusted difference or log hazard ratio, with its p-value",
            is_summary=True,
            is_result=True,
        ),
        Table(
            "pathway-interactions",
            "whether a pathway's effect depends on a covariate",
            is_summary=True,
            is_result=True,
        ),
    ),
    citations=(
        Citation(
            "Smyth GK (2004). Linear models and empirical Bayes methods for assessing differential "
            "expression in microarray experiments. Statistical Applications in Genetics and Molecular "
            "Biology 3, article 3.",
            "10.2202/1544-6115.1027",
        ),
        Citation(
            "Wu D, Smyth GK (2012). Camera: a competitive gene set test accounting for inter-gene "
            "correlation. Nucleic Acids Research 40, e133.",
            "10.1093/nar/gks461",
        ),
    ),
)
def pathway_test(
    train: Dataset,
    context: Context,
    *,
    overlap: Annotated[
        float,
        Option(
            "A pathway joins the cluster of a stronger one if they share this much of their genes.",
            label="Overlap of near-duplicate pathways",
            minimum=0.05,
            maximum=1,
            advanced=True,
        ),
    ] = 0.5,
) -> Learned:
    """Find the pathways and genes that differ with the outcome.

    Every test is adjusted for the covariates, and uses real training samples. In the table `pathways`,
    `p_value` asks whether a pathway's genes go up or down together, `mixed_p` whether they change in
    any direction, and `competitive_p` whether they change more than other genes do. Near-duplicate
    pathways share a `cluster`, and the best of each cluster comes first.

    The table `genes` tests each gene, and is written without gene sets too. `pathway-interactions` asks
    whether a pathway's effect depends on a covariate. With many classes, each is set against the rest.

    Nothing is selected, and a later model is not changed.
    """
    from pathsieve_tools.pathway_test.analysis import analyse

    return analyse(train, context, overlap)


pathway_test.reports("pathsieve_tools.pathway_test.section:section")
