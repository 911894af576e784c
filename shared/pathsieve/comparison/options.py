"""The options that `cross-validate` and `run` share."""

from pathlib import Path
from typing import Annotated, Literal

from pathsieve.declarations.options import INPUT
from pathsieve.declare import Citation, Option

NADEAU_BENGIO = Citation(
    "Nadeau C, Bengio Y (2003). Inference for the generalization error. Machine Learning 52, 239-281.",
    "10.1023/A:1024068626366",
)

StepsOption = Annotated[
    list[str] | None,
    Option(
        "A recipe as the text of a pipe, with braces for alternatives: "
        "'impute | prefilter | fit-model --model {ridge,lasso}'.",
        label="Recipe as text",
        repeatable=True,
    ),
]
RecipeOption = Annotated[
    list[Path] | None,
    Option(
        "A fitted dataset whose steps are to be repeated, or a text file of recipes.",
        label="Recipe from a fitted dataset or a file",
        repeatable=True,
        formats=("h5ad", "txt"),
    ),
]
PresetOption = Annotated[
    list[Literal["default", "ogs-gxe", "ogs-gxg", "drivers", "gwas", "pathifier"]] | None,
    Option(
        "A ready recipe. The default one is used when no recipe is given; name it too, to set it beside "
        "others. The rest follow the papers: pathways and their interactions with covariates (ogs-gxe), "
        "pairs of genes (ogs-gxg), copy-number drivers, case-control genotypes (gwas), and pathway scores.",
        label="Ready recipes",
        repeatable=True,
    ),
]
FoldsOption = Annotated[
    int | None, Option("Number of folds; 5 unless a test fraction is given.", minimum=2, maximum=1000)
]
TestFractionOption = Annotated[
    float | None,
    Option("Instead of folds, hold out this share in each repeat.", minimum=0, maximum=1, exclusive=True),
]
RepeatsOption = Annotated[
    int | None,
    Option("Times to split afresh; 1 with folds and 10 with a test fraction.", minimum=1, maximum=1000),
]
LeaveOutOption = Annotated[
    str | None,
    Option(
        "For pooled studies, instead of folds: the clinical column that names each sample's study or batch. "
        "Each is held out in turn, so a model gains nothing by recognising it.",
        label="Leave out one study at a time",
        advanced=True,
        column_of=INPUT,
    ),
]
ValidateOption = Annotated[
    list[Path] | None,
    Option(
        "Another study, imported with the same outcome. Models use only the features that all cohorts "
        "share, and `run` scores them in each study, aligned if it is on another scale.",
        label="Validation cohorts",
        repeatable=True,
        formats=("h5ad",),
        takes_title="cohort",
    ),
]
HorizonOption = Annotated[
    float | None,
    Option(
        "For survival, the time at which each patient's chance of surviving is given, in the unit of the "
        "follow-up times. By default a round time near the median follow-up.",
        minimum=0,
        exclusive=True,
    ),
]
BaselinesOption = Annotated[
    bool,
    Option(
        "Also score the covariates alone, plain ridge and lasso on all features, and each assay by itself.",
        label="Compare with baselines",
    ),
]
