"""`simulate`: the papers' simulations, with their truth."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal

from pathsieve.declarations.citations import COPY_NUMBER, OGS_GXE, OGS_GXG
from pathsieve.declare import Context, Option, Table, tool
from pathsieve.errors import UserError

if TYPE_CHECKING:
    from pathsieve.data import Dataset

_GENE_ENVIRONMENT = ("gxe-1", "gxe-2")
_PATHWAYS = (*_GENE_ENVIRONMENT, "gxg-1", "gxg-2")
_COPY_NUMBER = {"design": ("copy-number",)}


@tool(
    gives="simulated cohort",
    then="Give it to `run`.",
    example="simulate --design gxe-1 --imbalance 70:30 --seed 1",
    reads="nothing",
    citations=(OGS_GXE, OGS_GXG, COPY_NUMBER),
    tables=(Table("truth", "the pathways, genes and interactions that were planted", is_shown=False),),
)
def simulate(
    context: Context,
    *,
    design: Annotated[
        Literal[
            "gxe-1",
            "gxe-2",
            "gxg-1",
            "gxg-2",
            "copy-number",
            "genotypes",
            "survival",
            "classes",
            "assays",
            "noise",
        ],
        Option(
            "gxe: a binary outcome with gene-environment interactions. gxg: a continuous one with gene-gene "
            "interactions. In simulation 1 pathways vary in size, and in 2 they do not. copy-number: driver "
            "genes that follow copy number. genotypes: a case-control study of SNPs in LD, with missing "
            "calls and an X chromosome. survival: years to an event that two pathways, age and stage "
            "predict. classes: four subtypes of unequal size, three marked by a pathway. assays: a "
            "binary outcome that genes and proteins predict, beside an assay of noise. "
            "noise: nothing predicts the outcome."
        ),
    ] = "gxe-1",
    samples: Annotated[
        int | None,
        Option(
            "Training and test samples together. By default the paper's 400, 120 for copy-number, "
            "and 1,116 for genotypes.",
            minimum=10,
            maximum=1_000_000,
        ),
    ] = None,
    imbalance: Annotated[
        str | None,
        Option(
            "Class sizes, as 60:40, 70:30 or 80:20; noise and genotypes take any ratio. By default 60:40 "
            "for gxe-1, and otherwise 80:20.",
            label="Class sizes",
            only_for={"design": (*_GENE_ENVIRONMENT, "genotypes", "noise")},
        ),
    ] = None,
    strength: Annotated[
        float,
        Option(
            "Multiplies every true coefficient. The papers' weaker variants are 0.5.",
            label="Strength of the effects",
            minimum=0,
            maximum=1000,
            exclusive=True,
            only_for={"design": (*_PATHWAYS, "copy-number", "genotypes", "survival", "classes", "assays")},
        ),
    ] = 1.0,
    interactions: Annotated[
        bool,
        Option(
            "Give the outcome its six interactions, or main effects only.",
            label="Include interactions",
            only_for={"design": _PATHWAYS},
        ),
    ] = True,
    features: Annotated[
        int | None,
        Option(
            "Number of genes. By default 500, but 150 for copy-number, whose paper also has 500. "
            "For genotypes, the number of SNPs: 3,000 by default.",
            minimum=5,
            maximum=1_000_000,
            only_for={"design": ("copy-number", "genotypes", "survival", "classes", "assays", "noise")},
        ),
    ] = None,
    outcome_type: Annotated[
        Literal["binary", "continuous", "survival", "multiclass"],
        Option("The kind of outcome.", only_for={"design": ("noise",)}),
    ] = "binary",
    correlation: Annotated[
        float,
        Option(
            "Correlation of neighbouring genes. The paper has 0.5 and 0.9.",
            label="Correlation of neighbouring genes",
            minimum=0,
            maximum=0.999,
            only_for=_COPY_NUMBER,
        ),
    ] = 0.5,
    driver_fraction: Annotated[
        float,
        Option(
            "Share of genes that follow copy number and affect the outcome. The paper has 0.1, 0.25, 0.5.",
            label="Share of driver genes",
            minimum=0,
            maximum=1,
            exclusive=True,
            only_for=_COPY_NUMBER,
        ),
    ] = 0.1,
    cis_only: Annotated[
        bool,
        Option(
            "Let each driver follow its own copy number, not the sum over all drivers that the paper prints.",
            label="Drivers follow only their own copy number",
            advanced=True,
            only_for=_COPY_NUMBER,
        ),
    ] = False,
    spread: Annotated[
        float | None,
        Option(
            "Standard deviation of the genes' logarithms, the paper's c. By default it gives --imbalance.",
            label="Spread of the genes",
            minimum=0,
            maximum=10,
            exclusive=True,
            advanced=True,
            only_for={"design": _GENE_ENVIRONMENT},
        ),
    ] = None,
) -> Dataset:
    """Simulate a cohort whose truth is known.

    The file has its study design and pathways attached, so it is ready for `split` or `cross-validate`.
    Each --seed gives a fresh replicate. The true terms are stored as the table `truth`, which no method
    reads; `evaluate` reports how many of them were recovered.
    """
    from pathsieve.base import memory

    from . import designs
    from .imbalance import minority_share, spread_for

    if design == "genotypes":
        from .genotypes import genotypes

        share = minority_share(imbalance or "80:20")
        return genotypes(context, samples or 1116, features or 3000, case_fraction=share, strength=strength)

    paper_samples, paper_test = (120, 20) if design == "copy-number" else (400, 100)
    rng, rows = context.rng, samples or paper_samples
    pathways = designs.PATHWAY_DESIGNS.get(design)
    if pathways and features:
        raise UserError(f"{design} has {pathways.gene_count} genes. Leave out --features.")
    genes = pathways.gene_count if pathways else features or (150 if design == "copy-number" else 500)
    memory.require(
        32 * rows * genes, f"{rows:,} samples by {genes:,} genes", "Lower --samples or --features."
    )

    if pathways and design in _GENE_ENVIRONMENT:
        spread = spread or spread_for(design, imbalance)
        cohort = designs.gene_environment(
            rng, pathways, rows, spread=spread, strength=strength, interactions=interactions
        )
    elif pathways:
        cohort = designs.gene_gene(rng, pathways, rows, strength=strength, interactions=interactions)
    elif design == "copy-number":
        cohort = designs.copy_number(
            rng,
            rows,
            genes,
            correlation=correlation,
            driver_fraction=driver_fraction,
            strength=strength,
            cis_only=cis_only,
        )
    elif design in designs.PLANTED:
        cohort = designs.PLANTED[design](rng, rows, genes, strength=strength)
    else:
        cases = minority_share(imbalance or "80:20")
        cohort = designs.noise(rng, rows, genes, outcome_type=outcome_type, case_fraction=cases)

    data = cohort.dataset(prefix=f"S{context.seed}-")
    classes = f" ({data.kind.tally(data.y, data.design)})" if data.kind.has_classes else ""
    split = f"; --test-fraction {paper_test / paper_samples:.3g} matches the paper" * (
        design not in ("survival", "noise")
    )
    context.say(
        f"{design}: {rows:,} samples{classes}, {genes:,} genes, {len(cohort.pathways):,} pathways{split}"
    )
    return data
