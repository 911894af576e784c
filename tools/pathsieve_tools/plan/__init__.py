"""`plan`: a comparison as tasks that a cluster can run side by side."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal

from pathsieve.declare import MODELS, SAMPLERS, Context, Option, tool

if TYPE_CHECKING:
    from pathsieve.data import Dataset


def _of(step: str, *set_elsewhere: str, note: str = "") -> Option:
    return Option(f"Options of `{step}` in the grid. {note}".strip(), options_of=(step, *set_elsewhere))


@tool(
    example="plan --models ridge,lasso",
    example_shows="only_split",
    writes="text",
    needs=("outcome",),
    for_clusters=True,
)
def plan(
    data: Dataset,
    context: Context,
    *,
    comparison: Annotated[
        str, Option("Options of `cross-validate`.", options_of=("cross-validate",), for_clusters=True)
    ] = "{}",
    order: Annotated[
        Literal["screen-first", "balance-first", "both"] | None,
        Option(
            "Whether the grid screens pathways before it balances the classes, or after. By default both."
        ),
    ] = None,
    samplers: Annotated[
        list[str] | None,
        Option("The grid's ways to balance classes. By default none and smote-tomek.", methods=SAMPLERS),
    ] = None,
    models: Annotated[
        list[str] | None, Option("The grid's models. By default ridge.", methods=MODELS)
    ] = None,
    impute: Annotated[str | None, _of("impute")] = None,
    normalize: Annotated[str | None, _of("normalize", note="It runs only if one is given.")] = None,
    prefilter: Annotated[str | None, _of("prefilter")] = None,
    pathway_map: Annotated[str | None, _of("pathway-map", "gene_sets")] = None,
    ogs_screen: Annotated[str | None, _of("ogs-screen")] = None,
    skat_test: Annotated[
        str | None, _of("skat-test", note="It runs if one is given, or there are covariates.")
    ] = None,
    skip_skat_test: Annotated[bool, Option("Leave `skat-test` out of the grid.")] = False,
    resample: Annotated[str | None, _of("resample", "method")] = None,
    fit_model: Annotated[str | None, _of("fit-model", "model")] = None,
) -> str:
    """List the tasks of a comparison for a cluster: each recipe in each split.

    The list is JSON. Each of its `tasks` has an `id`, and `options` that replace those of the comparison
    for one job of `cross-validate`. `gather` replaces them for the last job, `run --scored`. Other
    commands' options are given as JSON objects, as in `--options-file`.

    Any option besides the comparison adds a grid of recipes: every order, sampler and model, around
    `ogs-screen`. The Nextflow pipeline runs this plan.
    """
    import json

    from pathsieve_tools.plan.grid import Grid
    from pathsieve_tools.plan.tasks import planned

    steps = {"impute": impute, "normalize": normalize, "prefilter": prefilter, "pathway-map": pathway_map}
    steps |= {"ogs-screen": ogs_screen, "skat-test": skat_test, "resample": resample, "fit-model": fit_model}
    grid = Grid(order, samplers, models, skip_skat_test, {name: text for name, text in steps.items() if text})
    result = planned(data, comparison, grid.recipes(data) if grid.is_wanted else [], context)
    context.say(f"planned {len(result['tasks']):,} tasks")
    return json.dumps(result, indent=2) + "\n"
