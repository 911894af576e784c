"""The `skat-test` command."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal

from pathsieve.declarations.citations import OGS_GXE
from pathsieve.declare import Citation, Context, Option, Table, step

if TYPE_CHECKING:
    from pathsieve.data import Dataset
    from pathsieve.steps import Learned

CITATIONS = (
    OGS_GXE,
    Citation(
        "Wu, Lee, Cai, Li, Boehnke and Lin (2011). Rare-variant association testing for sequencing data "
        "with the sequence kernel association test. American Journal of Human Genetics 89, 82-93.",
        "10.1016/j.ajhg.2011.05.029",
    ),
    Citation(
        "Lee, Wu and Lin (2012). Optimal tests for rare variant effects in sequencing association studies. "
        "Biostatistics 13, 762-775.",
        "10.1093/biostatistics/kxs014",
    ),
)


@step(
    example="impute | pathway-map --gene-sets go_cc.gmt | skat-test --interactions none",
    needs=lambda options: (
        "outcome",
        "gene_sets",
        "log_scale",
        *["covariates"] * (options["interactions"] == "gxe"),
    ),
    outcomes=("binary", "continuous", "survival"),
    citations=CITATIONS,
    tables=(
        Table(
            "set-tests",
            "each tested set's p-value, and whether it was selected",
            is_summary=True,
            is_result=True,
        ),
    ),
)
def skat_test(
    train: Dataset,
    context: Context,
    *,
    interactions: Annotated[
        Literal["gxe", "gxg", "none"],
        Option(
            "What is tested: gxe, each set's genes times the covariates; gxg, pairs of genes; none, the "
            "genes themselves.",
            label="What to test",
        ),
    ] = "gxe",
    null: Annotated[
        Literal["main-effects", "covariates"],
        Option(
            "What interactions are tested against. With covariates alone, as first published, main effects "
            "pass for interactions, so the result is a joint test of both.",
            label="Null model",
            only_for={"interactions": ("gxe", "gxg")},
        ),
    ] = "main-effects",
    weights: Annotated[
        Literal["auto", "flat", "beta", "frequency"],
        Option(
            "Weights within a set: flat; beta, the Beta(1, 25) density at each term's share of the set's "
            "variance; frequency, that density at the minor allele frequency. auto is frequency for "
            "genotypes and otherwise flat."
        ),
    ] = "auto",
    test: Annotated[
        Literal["skat", "burden", "skat-o"],
        Option(
            "skat suits effects in both directions, burden effects in one, and skat-o finds the best mix.",
            only_for={"interactions": ("none",)},
        ),
    ] = "skat",
    permutations: Annotated[
        int,
        Option(
            "A set is selected if its p-value is below the median, over this many permutations, of the "
            "smallest p-value among the sets.",
            minimum=1,
            maximum=100_000,
            advanced=True,
        ),
    ] = 100,
    select_on: Annotated[
        Literal["real", "balanced"],
        Option(
            "After `resample`, select sets on the real samples, or as published on the balanced ones, "
            "which passes most sets even when none has an effect.",
            label="Samples to select on",
            advanced=True,
            only_for={"interactions": ("gxe", "none")},
        ),
    ] = "real",
    iterate: Annotated[
        bool,
        Option(
            "Choose single pairs on the residuals and screen the pathways again until nothing changes; a "
            "whole set must then beat 95% of the permutations. Otherwise make the published single pass.",
            label="Iterate the screen",
            only_for={"interactions": ("gxg",)},
        ),
    ] = True,
    exact_sets: Annotated[
        int,
        Option(
            "This many of the most promising sets get p-values, as does any that could be selected. "
            "The rest get a lower bound, which is far cheaper.",
            label="Sets given exact p-values",
            minimum=0,
            advanced=True,
            only_for={"interactions": ("gxg",)},
        ),
    ] = 500,
) -> Learned:
    """Test gene sets, or their interactions, and select those that stand out.

    Tests the pathways that a screen selected, or every set if no screen has run. Selected interaction sets
    give the model their pairs; with `--interactions none`, the selected sets' genes become the selected
    features. Results go in the table `set-tests`.

    With `--interactions gxg`, a set holds the pairs within a selected pathway, or between it and any other
    pathway. Only real samples are used, and the pairs that were found singly go in the table `pairs`.

    P-values come from real training samples, one from each group. A test that main effects can pass gives
    no p-values once an earlier step has chosen features by the outcome.
    """
    from pathsieve_tools.skat_test.pathway_tests import Settings, select_pathways

    settings = Settings(interactions, null, weights, test, permutations, select_on)
    if interactions == "gxg":
        from pathsieve_tools.skat_test.gene_gene import select_gene_pairs

        return select_gene_pairs(train, context, settings, iterated=iterate, exact_sets=exact_sets)
    return select_pathways(train, context, settings)


skat_test.reports("pathsieve_tools.skat_test.section:section")
