"""From an imported cohort to a folder of results."""

from __future__ import annotations

import shutil
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pathsieve.comparison import options
from pathsieve.declarations.gene_sets import GeneSetsOption
from pathsieve.declare import Context, Option, Table, tool
from pathsieve.errors import UserError

if TYPE_CHECKING:
    from pathsieve.data import Dataset


@tool(
    takes_title="cohort",
    then="Open the report. The fitted model is for `predict`.",
    example="run --folds 3",
    takes="The output of `import` or `simulate`, before any step has learned from it.",
    example_shows="default",
    writes="folder",
    outputs={
        "report.html": "report (web page)",
        "report.pdf": "report (PDF)",
        "pathways.tsv": "pathways",
        "validation.tsv": "validation",
        "metrics.tsv": "metrics",
        "model.h5ad": "fitted model",
        "cross-validation.h5ad": "cross-validation",
        "*.tsv": "more tables",
        "figures/*.svg": "figures",
    },
    outputs_with={"validation.tsv": "validate"},
    needs=("outcome",),
    citations=(options.NADEAU_BENGIO,),
    tables=(
        Table("validation", "each recipe's metrics in each validation cohort", is_shown=False),
        Table("validation-predictions", "the predictions for the validation cohorts", is_shown=False),
        Table(
            "validation-cohorts", "each validation cohort's size, and whether it was aligned", is_shown=False
        ),
    ),
)
def run(
    data: Dataset,
    context: Context,
    *,
    gene_sets: GeneSetsOption = None,
    validate: options.ValidateOption = None,
    preset: options.PresetOption = None,
    steps: options.StepsOption = None,
    recipe: options.RecipeOption = None,
    folds: options.FoldsOption = None,
    test_fraction: options.TestFractionOption = None,
    repeats: options.RepeatsOption = None,
    leave_out: options.LeaveOutOption = None,
    horizon: options.HorizonOption = None,
    baselines: options.BaselinesOption = True,
    scored: Annotated[
        list[Path] | None,
        Option(
            "Take the held-out results from these files, which the tasks of a cluster made with `fit-model` "
            "or `cross-validate --only-split`. A fit that none of them holds counts as failed.",
            label="Results made elsewhere",
            repeatable=True,
            for_clusters=True,
            advanced=True,
            formats=("h5ad",),
        ),
    ] = None,
) -> dict[str, Any]:
    """Compare recipes, fit the best on all samples, and write a report and tables.

    With no recipe given, it tests the Hallmark and Reactome pathways and fits the blended model, after
    normalising raw counts or checking genotypes: `impute | pathway-map | pathway-test | fit-model --model
    blend`. Start with `report.html`; `model.h5ad` is for `predict`. An interrupted run resumes
    from its finished splits when it is given the same folder again.

    With --validate, the best recipe is still chosen by the folds alone. It and the baselines are then
    scored in each other study, in `validation.tsv`.
    """
    given = {name: value for name, value in locals().items() if name not in ("data", "context", "scored")}
    from pathsieve.comparison import collect, crossval, plan, validation
    from pathsieve.comparison.names import with_short_names
    from pathsieve.comparison.results import gather, selection_frequencies
    from pathsieve.comparison.scoring import Scores
    from pathsieve.comparison.verdict import verdict_of
    from pathsieve.data.gene_names import with_symbols
    from pathsieve.reporting.files import report_files
    from pathsieve.results.tables import declared_tables, table_names, table_of
    from pathsieve.steps import recorded

    comparison = plan.comparison_for(data, context, **given)
    data = comparison.on(data)
    checkpoints = context.output and context.output / ".finished-splits"
    compared = data.with_tables(
        collect.collected(comparison, context, scored)
        if scored
        else crossval.cross_validate(comparison, context, checkpoints)
    )

    scores = Scores(gather([compared]))
    verdict = verdict_of(scores)
    best = next(contender for contender in comparison.contenders if contender.label == verdict.recipe)
    final = data
    for step in best.recipe:
        try:
            final = crossval.apply_step(step, final, replace(context, shows="nothing"))
        except UserError as error:
            raise UserError(
                f"Fitting the best recipe on all samples failed in {step.tool.name}: {error}"
            ) from error

    validated = validation.validated(comparison, best, final, context)
    compared = recorded(compared.with_tables(validated), run, given, context)

    present = table_names(final)
    results = {
        "metrics.tsv": scores.table,
        "differences.tsv": scores.differences,
        "validation.tsv": validated.get(validation.METRICS),
        "validation-predictions.tsv": validated.get(validation.PREDICTIONS),
        "left-out.tsv": validation.by_left_out_study(scores.results),
        "fits.tsv": scores.results.fits,
        "predictions.tsv": scores.results.predictions,
        "selections.tsv": with_symbols(selection_frequencies(scores.results), "name", data.features),
    }
    files = {
        # A test set that `split` held out is scored apart, by `evaluate model.h5ad`.
        **report_files([compared, final.training], context, scores),
        **{
            name: None if table is None else with_short_names(table, scores.results.fits)
            for name, table in results.items()
        },
        **{
            f"{name}.tsv": table_of(final, name) if name in present else None
            for name, table in declared_tables().items()
            if table.is_result
        },
        "model.h5ad": final,
        "cross-validation.h5ad": compared,
    }
    if checkpoints:
        context.after_output = lambda: shutil.rmtree(checkpoints, ignore_errors=True)
    return files
