"""Test each SNP for association, and keep one from each block of linked hits."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from pathsieve.declarations.citations import GWAS_RESAMPLING
from pathsieve.declare import Citation, Context, Option, Table, step

if TYPE_CHECKING:
    from pathsieve.data import Dataset
    from pathsieve.steps import Learned


@step(
    example="simulate --design genotypes --samples 300 --features 300 | split | snp-qc | clump --p1 0.0001",
    needs=("genotypes", "outcome"),
    citations=(
        GWAS_RESAMPLING,
        Citation(
            "Dey R, Schmidt EM, Abecasis GR, Lee S (2017). A fast and accurate algorithm to test for binary "
            "phenotypes and its application to PheWAS. American Journal of Human Genetics 101, 37-49.",
            "10.1016/j.ajhg.2017.05.014",
        ),
        Citation(
            "Chang CC and others (2015). Second-generation PLINK: rising to the challenge of larger and "
            "richer datasets. GigaScience 4, 7.",
            "10.1186/s13742-015-0047-8",
        ),
    ),
    tables=(
        Table("association", "each SNP's effect on the outcome, and its p-value"),
        Table("clumps", "each lead SNP, with the linked SNPs that it stands for"),
    ),
)
def clump(
    train: Dataset,
    context: Context,
    *,
    p1: Annotated[
        float,
        Option("The largest p-value of an index SNP.", label="Index p-value", minimum=1e-300, maximum=1),
    ] = 0.0001,
    p2: Annotated[
        float,
        Option(
            "The largest p-value at which a clumped SNP is listed. It does not change which SNPs are kept.",
            label="Member p-value",
            minimum=0,
            maximum=1,
        ),
    ] = 0.01,
    r2: Annotated[
        float,
        Option(
            "The least LD with the index SNP, from haplotype frequencies, at which a SNP joins its clump.",
            label="LD threshold (r2)",
            minimum=0,
            maximum=1,
        ),
    ] = 0.5,
    kb: Annotated[
        float,
        Option(
            "A clump takes SNPs that are less than this many kilobases from its index SNP.",
            label="Window (kb)",
            minimum=0.001,
            maximum=1_000_000,
        ),
    ] = 250.0,
) -> Learned:
    """Test each SNP for association, and keep one from each block of linked hits.

    The test is adjusted for the covariates, and uses the real training samples, one from each group.
    For a binary outcome it is a score test with saddlepoint tails, which stays calibrated when cases
    are few; for many classes, the same for each against the rest; for a continuous outcome, the t-test;
    and for survival, a test of the hazard ratio. Clumps are formed as PLINK 1.9 forms them, and only
    their index SNPs stay candidates. If no SNP passes, models get the covariates alone.

    Writes the feature columns `candidate`, `p_value` and `log10_p`, and the tables `association`
    and `clumps`.
    """
    from pathsieve_tools.clump.results import associate_and_clump

    return associate_and_clump(train, context, p1=p1, p2=p2, r2=r2, kb=kb)


clump.reports("pathsieve_tools.clump.section:section")
