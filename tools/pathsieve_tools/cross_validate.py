"""Refit recipes in every fold."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from pathsieve.comparison import options
from pathsieve.declarations.gene_sets import GeneSetsOption
from pathsieve.declare import Context, Option, Table, tool
from pathsieve.errors import UserError

if TYPE_CHECKING:
    from pathsieve.data import Dataset


@tool(
    takes_title="cohort",
    gives="cross-validation",
    then="Give it to `report` or `evaluate`.",
    example="cross-validate --steps 'impute | prefilter --top 200 | fit-model --model {ridge,lasso}'",
    takes="The output of `import` or `simulate`, before any step has learned from it.",
    needs=("outcome",),
    citations=(options.NADEAU_BENGIO,),
    tables=(
        Table("comparison-notes", "what was decided for you, such as a normalisation", is_shown=False),
        Table("confounding", "the batches or studies that predict the outcome by themselves", is_shown=False),
        Table("fits", "each fit's time, size, warnings and errors", is_shown=False),
        Table("selections", "the pathways, features and interactions that each fit used", is_shown=False),
    ),
)
def cross_validate(
    data: Dataset,
    context: Context,
    *,
    preset: options.PresetOption = None,
    steps: options.StepsOption = None,
    recipe: options.RecipeOption = None,
    gene_sets: GeneSetsOption = None,
    folds: options.FoldsOption = None,
    test_fraction: options.TestFractionOption = None,
    repeats: options.RepeatsOption = None,
    leave_out: options.LeaveOutOption = None,
    validate: options.ValidateOption = None,
    horizon: options.HorizonOption = None,
    baselines: options.BaselinesOption = True,
    only_split: Annotated[
        int | None,
        Option(
            "Run just this split, counted from 1 over all repeats, as one task on a cluster.",
            label="Run only this split",
            minimum=1,
            for_clusters=True,
            advanced=True,
        ),
    ] = None,
    only_baselines: Annotated[
        bool,
        Option(
            "Run just the baselines of these recipes.",
            label="Run only the baselines",
            for_clusters=True,
            advanced=True,
        ),
    ] = False,
) -> Dataset:
    """Compare recipes by refitting each of them in every fold.

    All recipes get the same stratified, grouped splits, and first steps that they share are done once.
    A recipe that fails in a split is reported and costs nothing else. Pass the result to `evaluate`
    or `report`, which also merge the files of separate splits.

    Writes the tables `predictions`, `fits` and `selections`.
    """
    given = dict(locals())
    from pathsieve.comparison import crossval, plan

    del given["only_split"], given["only_baselines"]
    given["baselines"] = baselines or only_baselines
    comparison = plan.comparison_for(**given)
    if only_baselines:
        comparison = replace(comparison, recipes=[])
    if only_split is not None:
        if only_split > len(comparison.splits):
            raise UserError(f"--only-split must be from 1 to {len(comparison.splits)}, the number of splits.")
        comparison = replace(comparison, splits=[comparison.splits[only_split - 1]])

    tables = crossval.cross_validate(comparison, context, is_one_task=only_split is not None)
    times = tables["fits"].groupby("recipe", sort=False)["seconds"].mean().dropna()
    context.say(
        f"fitted {len(comparison.contenders)} recipes in {len(comparison.splits)} splits of "
        f"{len(comparison.cohort.samples):,} samples; seconds a fit: "
        f"{', '.join(f'{seconds:.2g}' for seconds in times)}"
    )
    return comparison.on(data).with_tables(tables)
