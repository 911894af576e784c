"""The ready-made analyses of Galaxy and Nextflow: which tools they join, and whose options they show."""

from dataclasses import dataclass

from pathsieve.declarations.wording import PipelineWording


@dataclass(frozen=True)
class JoinedForm:
    """One Galaxy form for a tool that reads files and the tool that takes its dataset."""

    name: str
    summary: str
    tools: tuple[str, str]
    in_view: tuple[str, ...]  # the usual choices; the other options are folded away


ANALYSE = JoinedForm(
    "analyse",
    "Go from your files to a report of pathways and a tested predictor. Start here.",
    ("import", "run"),
    ("expression", "clinical", "outcome", "positive", "time", "event", "covariates", "gene_sets", "validate"),
)

# Their options are the pipeline's parameters: those of the cohort, of the comparison and of the grid.
NEXTFLOW_STAGES = ("import", "run", "plan")
NEXTFLOW_ANALYSES = ("enrich", "survival")
NEXTFLOW_WORDING = PipelineWording(
    dict.fromkeys((*NEXTFLOW_STAGES, "cross-validate"), "") | {name: f"{name}." for name in NEXTFLOW_ANALYSES}
)
