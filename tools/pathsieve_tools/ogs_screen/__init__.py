"""Select pathways by overlapping group screening."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal

from pathsieve.declarations.citations import OGS_GXE
from pathsieve.declare import Citation, Context, Option, Table, step

if TYPE_CHECKING:
    from pathsieve.data import Dataset
    from pathsieve.steps import Learned


@step(
    example="split | impute | prefilter --top 500 | pathway-map --gene-sets go_cc.gmt | ogs-screen",
    needs=("outcome", "gene_sets", "log_scale"),
    makes=("group_screen",),
    citations=(
        OGS_GXE,
        Citation(
            "Zeng Y, Breheny P (2016). Overlapping group logistic regression with applications to genetic "
            "pathway selection. Cancer Informatics 15:179-187.",
            "10.4137/CIN.S40043",
        ),
    ),
    tables=(Table("selection-path", "the screen's cross-validated loss at each penalty", is_summary=True),),
)
def ogs_screen(
    train: Dataset,
    context: Context,
    *,
    form: Annotated[
        Literal["standard", "published"],
        Option(
            "The standard screen redoes an earlier filter in each fold, and lets a pathway enter through "
            "the mean of its genes. The published one does neither: it favours small pathways, and after "
            "a filter that used the outcome it selects some even from noise.",
            label="Form of the screen",
        ),
    ] = "standard",
    penalty: Annotated[
        Literal["lasso", "mcp"],
        Option(
            "The group lasso suits a signal spread over many pathways. Group MCP keeps fewer, and does "
            "better when a few hold all the signal.",
            label="Group penalty",
        ),
    ] = "lasso",
    rule: Annotated[
        Literal["min", "1se"],
        Option(
            "Take the penalty with the least cross-validated loss, or the largest within one standard "
            "error of it, which keeps fewer pathways.",
            label="Rule for choosing the penalty",
        ),
    ] = "min",
    folds: Annotated[
        int, Option("Folds for choosing the penalty.", minimum=2, maximum=100, advanced=True)
    ] = 10,
) -> Learned:
    """Select the pathways that predict the outcome.

    Fits the latent overlapping group lasso (or group MCP) to the candidate features, adjusted for the
    covariates. The penalty is chosen by cross-validation on real samples, with any earlier filter or
    sampler done again in each fold. The features of the chosen pathways become `selected`. If no pathway
    improves the prediction, none is selected, and a later model uses the covariates alone. With many
    classes, each is screened against the rest, and a model gets the pathways of all.

    Writes the tables `pathways` and `selection-path`.
    """
    from pathsieve.modeling.screening import Screen

    return Screen(train, context, form, penalty, rule, folds).run()


ogs_screen.reports("pathsieve_tools.ogs_screen.section:section")
