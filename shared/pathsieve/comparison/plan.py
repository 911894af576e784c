"""Decide what a comparison runs: which recipes and baselines, on which splits."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pathsieve import recipes
from pathsieve.base.arrays import Mask
from pathsieve.base.context import Context
from pathsieve.data import Dataset
from pathsieve.declare import Attachment
from pathsieve.errors import UserError
from pathsieve.folds import outer_folds, outer_split
from pathsieve.recipes import Recipe, Step
from pathsieve.steps import require_unlearned

BASELINE = "baseline: "  # how their labels start


@dataclass(frozen=True)
class Contender:
    label: str
    recipe: Recipe
    uses_covariates: bool = True


@dataclass(frozen=True, eq=False)
class Split:
    repeat: int
    fold: int
    test: Mask


def cohort_of(data: Dataset, context: Context) -> Dataset:
    """The rows that a comparison may use: those that no earlier `split` has held out."""
    require_unlearned(data, "Start from the imported file, and put that step in the recipe.")
    if held_out := len(data.held_out.samples):
        context.warn(f"The {held_out:,} samples that `split` held out take no part in the comparison.")
    return data.training


def contenders_for(
    data: Dataset,
    steps: Sequence[str] | None,
    files: Sequence[Path] | None,
    gene_sets: Attachment | None,
    context: Context,
) -> list[Contender]:
    given = [recipe for text in steps or () for recipe in recipes.parse(text, context.permitted_files)]
    given += [recipe for path in files or () for recipe in recipes.read(path, context.permitted_files)]
    contenders: list[Contender] = []
    for recipe in given or [default_recipe(data, gene_sets)]:
        recipe = recipes.remaining(tuple(_with_gene_sets(step, gene_sets, data) for step in recipe), data)
        recipes.check(recipe, data)
        if all(recipe != other.recipe for other in contenders):
            label = recipes.label_of([*recipes.recipe_of(data), *recipe])
            namesakes = sum(
                other.label.startswith(label + " #") or other.label == label for other in contenders
            )
            contenders.append(Contender(f"{label} #{namesakes + 1}" if namesakes else label, recipe))
    return contenders


def default_recipe(data: Dataset, gene_sets: Attachment | None) -> Recipe:
    if gene_sets is None and data.gene_sets is None:
        raise UserError(
            "Give a recipe with --steps or --recipe, or gene sets for the default one with --gene-sets."
        )
    mapping = "pathway-map | " if gene_sets else ""
    interactions = "skat-test --interactions gxe | " if data.design.covariates else ""
    return recipes.parse(f"impute | prefilter --top 3000 | {mapping}ogs-screen | {interactions}fit-model")[0]


def baselines_for(data: Dataset, like: Recipe) -> list[Contender]:
    """Plain models on data that is filled and scaled as in the recipe `like`."""
    prepare = tuple(step for step in like if "prepares" in step.effects.roles)
    if all("no_gaps" not in step.effects.makes for step in prepare):
        prepare = (Step.of("impute"), *prepare)
    if barred := [name for step in like for name in step.options.get("exclude") or ()]:
        prepare += (Step.of("prefilter", method="variance", top=len(data.features), exclude=barred),)
    no_features = (*prepare, Step.of("prefilter", method="variance", top=0), Step.of("fit-model"))
    baselines = [Contender(f"{BASELINE}covariates only", no_features)] if data.design.covariates else []
    if data.kind.has_free_scale:
        baselines.append(Contender(f"{BASELINE}training mean", no_features, uses_covariates=False))
    elif not baselines:
        baselines.append(Contender(f"{BASELINE}no covariates or features", no_features))
    for model in ("ridge", "lasso"):
        baselines.append(Contender(f"{BASELINE}{model}", (*prepare, Step.of("fit-model", model=model))))
    return baselines


def splits_for(
    data: Dataset, folds: int | None, test_fraction: float | None, repeats: int | None, seed: int
) -> list[Split]:
    if test_fraction is None:
        return [
            Split(repeat, fold, test)
            for repeat in range(1, (repeats or 1) + 1)
            for fold, test in enumerate(outer_folds(data, folds or 5, seed, repeat), start=1)
        ]
    if folds is not None:
        raise UserError("Give either --folds or --test-fraction.")
    repeated = range(1, (repeats or 10) + 1)
    return [Split(repeat, 1, outer_split(data, test_fraction, seed, repeat)) for repeat in repeated]


def _with_gene_sets(step: Step, gene_sets: Attachment | None, data: Dataset) -> Step:
    if (
        "gene_sets" not in step.effects.makes
        or step.options.get("gene_sets", True)
        or step.options.get("regions")
    ):
        return step
    if gene_sets is None and data.gene_sets is None:
        raise UserError("The recipe's pathway-map step names no gene sets. Add --gene-sets FILE.")
    return replace(step, options={**step.options, "gene_sets": gene_sets})
