"""`import`: users' files to a dataset."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from pathsieve.declare import Context, NamedFile, Option, Table, tool

if TYPE_CHECKING:
    from pathsieve.data import Dataset

_TABLES = ("tabular", "csv", "txt", "xlsx", "h5ad", "data")


def _column(help: str, advanced: bool = False, label: str = "") -> Option:
    return Option(help, label=label, column_of="clinical", advanced=advanced)


@tool(
    name="import",
    reads="nothing",
    makes=("imported",),
    tables=(
        Table(
            "sample-flow",
            "How many samples the files held, and why some were left out.",
            True,
            is_shown=False,
        ),
    ),
    gives="imported cohort",
    then="Give it to `run`, or to `predict` if these are new samples.",
    uses_seed=False,
    example="pathsieve import --expression expression.tsv.gz --clinical clinical.tsv "
    "--outcome tissue --positive tumor --covariates age,bmi --group patient",
)
def import_data(
    context: Context,
    *,
    expression: Annotated[
        list[Path] | None,
        Option(
            "Expression values: a table, workbook, h5ad, GCT, GEO series matrix or SOFT file, or a GDC "
            "archive. Several files, such as salmon's or STAR's for each sample, are put together as more "
            "samples; they must be on one scale.",
            label="Expression values",
            repeatable=True,
            formats=_TABLES,
        ),
    ] = None,
    genotypes: Annotated[
        list[Path] | None,
        Option(
            "Genotypes, in place of expression: PLINK .bed, .pgen or .raw, VCF or BCF; calls or imputed "
            "dosages. Several files, such as one for each chromosome, are put together as more variants.",
            repeatable=True,
            formats=("vcf", "data"),
        ),
    ] = None,
    assay: Annotated[
        list[NamedFile] | None,
        Option(
            "Another kind of measurement of the same samples to predict from, as NAME=FILE: "
            "protein=protein.tsv. A sample that lacks it stays, with gaps that `impute` fills.",
            label="Further assays",
            repeatable=True,
            formats=_TABLES,
        ),
    ] = None,
    copy_number: Annotated[
        Path | None,
        Option(
            "Copy number by gene, for `copy-number-score`. To predict from it, give it to --assay.",
            formats=_TABLES,
        ),
    ] = None,
    clinical: Annotated[
        list[Path] | None,
        Option(
            "What is known of the samples or patients: a table, workbook, CLS or GEO file.",
            label="Clinical table",
            repeatable=True,
            formats=_TABLES,
        ),
    ] = None,
    outcome: Annotated[
        str | None,
        _column(
            "The column to predict. Without an outcome, the file is for `predict`.", label="Outcome column"
        ),
    ] = None,
    positive: Annotated[
        str | None,
        Option(
            "The class to detect, by default the rarer of two. Of more than two, it is set against the "
            "rest; leave it out to tell all classes apart. With --event, the label of an event.",
            label="Positive class",
        ),
    ] = None,
    time: Annotated[
        list[str] | None,
        _column(
            "The column of follow-up times, for a survival outcome. Name two if the time to the event and "
            "the time to the last contact are kept apart, as in days_to_death,days_to_last_follow_up.",
            label="Follow-up time column",
        ),
    ] = None,
    event: Annotated[
        str | None,
        _column(
            "The column that tells an event (1, yes, dead) from censoring (0, no, alive).",
            label="Event column",
        ),
    ] = None,
    covariates: Annotated[list[str] | None, _column("Clinical columns to use beside the features.")] = None,
    group: Annotated[
        str | None,
        _column(
            "The column whose samples must stay in one fold. By default the patient, where a barcode, a "
            "column or near-identical values tell it; `none` turns that off.",
            label="Patient or group column",
        ),
    ] = None,
    where: Annotated[
        list[str] | None,
        Option(
            "Keep only the samples with this value, as COLUMN=VALUE, or without it, as COLUMN!=VALUE. Repeat "
            "it for more values of one column, or for more columns.",
            label="Keep only samples where",
            repeatable=True,
        ),
    ] = None,
    platform: Annotated[
        Path | None,
        Option(
            "A table from probes or ids to genes: a GEO platform, a chip file or your own.",
            label="Probe-to-gene table",
            formats=_TABLES,
        ),
    ] = None,
    symbol_column: Annotated[
        str | None,
        Option(
            "The column of the matrix or platform that names the genes. By default one called Hugo_Symbol, "
            "Gene Symbol or the like.",
            label="Column of gene names",
            advanced=True,
        ),
    ] = None,
    duplicates: Annotated[
        Literal["mean", "sum", "first", "error"],
        Option(
            "What to do with rows that name the same gene.", label="Rows for the same gene", advanced=True
        ),
    ] = "mean",
    orientation: Annotated[
        Literal["auto", "genes-in-rows", "samples-in-rows"],
        Option(
            "How a table lies. `auto` goes by the names that match the clinical table.",
            label="Layout of the tables",
            advanced=True,
        ),
    ] = "auto",
    sample_column: Annotated[
        str | None,
        _column(
            "The column of sample names. By default the one that matches best.",
            True,
            label="Column of sample names",
        ),
    ] = None,
    outcome_type: Annotated[
        Literal["auto", "binary", "multiclass", "continuous"],
        Option(
            "`auto` takes words as classes and measurements as continuous. A few whole numbers may be "
            "either, so say which.",
            advanced=True,
        ),
    ] = "auto",
    categorical: Annotated[
        list[str] | None,
        _column(
            "Columns whose values are categories just as written, numbers too.",
            True,
            label="Columns to treat as categories",
        ),
    ] = None,
    missing: Annotated[
        list[str] | None,
        Option(
            "More spellings of a missing clinical value, such as unknown or -9.",
            label="Spellings of a missing value",
            advanced=True,
        ),
    ] = None,
    not_missing: Annotated[
        list[float] | None,
        Option(
            "Numbers that are real values, though they look like a code for missing, such as -9 or 999.",
            label="Codes that are real values",
            advanced=True,
        ),
    ] = None,
    measure: Annotated[
        str | None,
        Option(
            "Which measure to read, where a file has several for each sample: TPM, or LFQ intensity. By "
            "default counts, or normalised intensities.",
            label="Measure to read",
            advanced=True,
        ),
    ] = None,
    layer: Annotated[
        str | None,
        Option(
            "Which values of an h5ad file to read: X, raw or the name of a layer. By default X.",
            label="Layer of an h5ad file",
            advanced=True,
        ),
    ] = None,
    encoding: Annotated[
        str,
        Option(
            "How the text files are encoded. Excel on Windows writes windows-1252 for 'CSV', and utf-16 "
            "for 'Unicode Text'.",
            label="Encoding of the text files",
            advanced=True,
        ),
    ] = "utf-8",
    clinical_encoding: Annotated[
        str | None,
        Option(
            "How the clinical tables are encoded, if not as the other files.",
            label="Encoding of the clinical tables alone",
            advanced=True,
        ),
    ] = None,
    keep: Annotated[
        Path | None,
        Option(
            "Keep only the samples listed in this file, one a line.",
            label="List of samples to keep",
            advanced=True,
            formats=("txt",),
        ),
    ] = None,
    prefer_normal: Annotated[
        bool,
        Option(
            "Of a patient with tumour and normal samples, keep only the normal.",
            label="Keep the normal sample of each pair",
            advanced=True,
        ),
    ] = False,
    bim: Annotated[
        list[Path] | None,
        Option(
            "The .bim or .pvar file, if not beside the genotypes; one for each genotype file.",
            label="PLINK .bim or .pvar file",
            repeatable=True,
            advanced=True,
            formats=("txt",),
        ),
    ] = None,
    fam: Annotated[
        Path | None,
        Option(
            "The .fam or .psam file, if not beside the genotypes.",
            label="PLINK .fam or .psam file",
            advanced=True,
            formats=("txt",),
        ),
    ] = None,
    variant_names: Annotated[
        Literal["id", "position"],
        Option("Name variants by their ids, or as chromosome:position:allele:allele.", advanced=True),
    ] = "id",
    autosomes: Annotated[
        int | None,
        Option(
            "How many autosomes the species has, such as 29 for cattle. The next four numbers then mean X, "
            "Y, XY and MT, as in PLINK. By default the files tell, or else 22.",
            minimum=1,
            advanced=True,
        ),
    ] = None,
    keep_failed_variants: Annotated[
        bool, Option("Keep the variants that the FILTER column marks as failed.", advanced=True)
    ] = False,
) -> Dataset:
    """Turn expression, genotype and clinical files into a dataset.

    Files are taken as the portals give them, gzipped or not, and are told apart by content. Samples are
    matched to the clinical table by name or TCGA barcode; those with no outcome are dropped. Whatever is
    dropped, merged or renamed is counted in a warning. Samples of one person are kept in one fold, and a
    survival outcome takes one tumour sample for each patient.
    """
    options = dict(locals())
    from pathsieve_tools.import_data.assemble import assemble
    from pathsieve_tools.import_data.request import Request

    return assemble(Request(**options))
