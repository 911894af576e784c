"""Quality control of genotypes, and principal components as covariates."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pathsieve.declarations.citations import GWAS_RESAMPLING
from pathsieve.declare import Citation, Context, Option, Table, step

if TYPE_CHECKING:
    from pathsieve.data import Dataset
    from pathsieve.steps import Learned


def _share(text: str, label: str = "") -> Option:
    return Option(text, label=label, minimum=0, maximum=1)


@step(
    example="simulate --design genotypes --samples 300 --features 300 | split | snp-qc --components 2",
    needs=("genotypes",),
    makes=lambda options: ("checked_genotypes", "no_gaps", *["covariates"] * bool(options["components"])),
    citations=(
        GWAS_RESAMPLING,
        Citation(
            "Wigginton JE, Cutler DJ, Abecasis GR (2005). A note on exact tests of Hardy-Weinberg "
            "equilibrium. American Journal of Human Genetics 76, 887-893.",
            "10.1086/429864",
        ),
        Citation(
            "Lee S, Zou F, Wright FA (2010). Convergence and prediction of principal component scores in "
            "high-dimensional settings. Annals of Statistics 38, 3605-3629.",
            "10.1214/10-AOS821",
        ),
    ),
    tables=(
        Table("qc", "how many SNPs and samples failed each check"),
        Table("removed-samples", "the samples that failed, and why"),
        Table("components", "the principal components that were added as covariates"),
    ),
)
def snp_qc(
    train: Dataset,
    context: Context,
    *,
    sample_call_rate: Annotated[
        float, _share("The least share of SNPs that a sample must have called.")
    ] = 0.95,
    call_rate: Annotated[
        float, _share("The least share of samples in which a SNP must be called.", "SNP call rate")
    ] = 0.95,
    rare_call_rate: Annotated[
        float, _share("The least call rate of a SNP with a minor allele frequency under 5%.")
    ] = 0.99,
    maf: Annotated[
        float,
        Option(
            "The least minor allele frequency. Use 0 before set tests of rare variants.",
            label="Minor allele frequency",
            minimum=0,
            maximum=0.5,
        ),
    ] = 0.01,
    hwe: Annotated[
        float,
        _share(
            "SNPs with an exact Hardy-Weinberg p-value below this fail; 0 turns the test off.",
            "Hardy-Weinberg p-value",
        ),
    ] = 1e-6,
    hwe_samples: Annotated[
        Literal["all", "controls"],
        Option(
            "Whose genotypes enter the Hardy-Weinberg test. PLINK takes controls; that uses the outcome, "
            "so every inner fold must then redo this step.",
            label="Hardy-Weinberg samples",
            advanced=True,
        ),
    ] = "all",
    imputation_r2: Annotated[
        float,
        _share(
            "For imputed dosages, the least share of a true genotype's variance that they must have; "
            "0 keeps poorly imputed SNPs too.",
            "Imputation quality (r2)",
        ),
    ] = 0.3,
    heterozygosity_sd: Annotated[
        float,
        Option(
            "Samples fail if their heterozygosity is more standard deviations than this from the mean; "
            "0 turns the check off.",
            label="Heterozygosity limit (SD)",
            minimum=0,
        ),
    ] = 3.0,
    sex_check: Annotated[
        bool, Option("Fail samples whose X chromosome shows the other sex.", label="Check the reported sex")
    ] = True,
    sex_column: Annotated[
        str | None,
        Option(
            "The clinical column with the reported sex: male and female, M and F, or 1 and 2. By default "
            "the sex in the .fam file.",
            advanced=True,
        ),
    ] = None,
    components: Annotated[
        int,
        Option(
            "How many principal components become covariates.",
            label="Principal components",
            minimum=0,
            maximum=100,
        ),
    ] = 4,
    prune_r2: Annotated[
        float,
        Option(
            "The most LD between neighbouring SNPs that the components are computed from.",
            label="Pruning threshold (r2)",
            minimum=0.01,
            maximum=1,
            advanced=True,
        ),
    ] = 0.2,
) -> Learned:
    """Filter samples and SNPs by quality, and add principal components as covariates.

    The checks run in this order: sample call rate, sex, SNP call rate, Hardy-Weinberg equilibrium,
    minor allele frequency, imputation quality, heterozygosity. Training samples that fail are removed.
    Held-out and new samples are only flagged, in the sample column `qc_failure`. A missing call then
    reads as the SNP's training mean.

    Writes the covariates `snp_pc1`, `snp_pc2` and so on; the feature columns `candidate`, `call_rate`,
    `maf`, `hwe_p` and `qc_failure`; and the tables `qc`, `removed-samples` and `components`.
    """
    from pathsieve_tools.snp_qc.control import Limits, learn

    limits = Limits(
        sample_call_rate,
        call_rate,
        rare_call_rate,
        maf,
        hwe,
        hwe_samples,
        heterozygosity_sd,
        sex_check,
        imputation_r2,
    )
    return learn(train, context, limits, sex_column, components, prune_r2)


@snp_qc.applies
def _flag_and_project(data: Dataset, state: Mapping[str, Any]) -> Dataset:
    from pathsieve_tools.snp_qc.applying import apply

    return apply(data, state)


snp_qc.reports("pathsieve_tools.snp_qc.section:section")
