"""Decide what a comparison runs: which recipes and baselines, on which splits."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from pathsieve import recipes
from pathsieve.base.arrays import Mask
from pathsieve.base.context import Context
from pathsieve.comparison import other_studies, presets
from pathsieve.comparison.confounding import confounding, warnings_of
from pathsieve.comparison.leave_out import held_out_levels
from pathsieve.data import Dataset
from pathsieve.errors import UserError
from pathsieve.folds import outer_folds, outer_split
from pathsieve.recipes import Recipe, Step
from pathsieve.steps import require_unlearned

BASELINE = "baseline: "  # how their labels start
# These baselines are the first recipe on some of the assays, and no plain model that it should beat.
OF_ASSAYS = (f"{BASELINE}only ", f"{BASELINE}without ")
NOTES = "comparison-notes"


@dataclass(frozen=True)
class Contender:
    label: str
    recipe: Recipe
    name: str = ""  # of a preset
    uses_covariates: bool = True
    assays: tuple[str, ...] | None = None  # all by default

    def start_from(self, data: Dataset) -> Dataset:
        """The dataset with only what this contender may use."""
        if not self.uses_covariates:
            data = replace(data, design=replace(data.design, covariates=()))
        if self.assays is not None:
            allowed = data.features["eligible"] & data.features["assay"].isin(self.assays)
            data = replace(
                data, features=data.features.assign(eligible=allowed, candidate=allowed, selected=allowed)
            )
        return data


@dataclass(frozen=True, eq=False)
class Split:
    repeat: int
    fold: int
    test: Mask
    left_out: str = ""  # the study or batch that it holds out, if it is one


@dataclass(frozen=True, eq=False)
class Comparison:
    cohort: Dataset
    recipes: list[Contender]
    baselines: list[Contender]
    splits: list[Split]
    notes: list[str]  # what was decided for the user, in sentences
    studies: dict[str, Dataset]  # to validate in, by name
    confounded: pd.DataFrame  # the batch columns that predict the outcome by themselves

    @property
    def contenders(self) -> list[Contender]:
        return self.recipes + self.baselines

    def on(self, data: Dataset) -> Dataset:
        """The whole dataset as the comparison sees its cohort: with the horizon, on the shared features."""
        return replace(data, design=self.cohort.design, features=self.cohort.features)


def comparison_for(
    data: Dataset,
    context: Context,
    *,
    steps: Sequence[str] | None = None,
    recipe: Sequence[Path] | None = None,
    preset: Sequence[str] | None = None,
    gene_sets: Any = None,
    folds: int | None = None,
    test_fraction: float | None = None,
    repeats: int | None = None,
    leave_out: str | None = None,
    validate: Sequence[Path | Dataset] | None = None,
    horizon: float | None = None,
    baselines: bool = True,
) -> Comparison:
    """Takes the options of `comparison.options`. Samples that an earlier split held out take no part."""
    require_unlearned(data, "Start from the imported file, and put that step in the recipe.")
    if held_out := len(data.held_out.samples):
        context.warn(f"The {held_out:,} samples that `split` held out take no part in the comparison.")
    cohort = data.with_horizon(horizon).training
    if leave_out is None:
        splits = splits_for(cohort, folds, test_fraction, repeats, context.seed)
    elif folds or test_fraction or repeats:
        raise UserError("--leave-out makes its own splits. Leave out --folds, --test-fraction and --repeats.")
    else:
        if cohort.design.group == leave_out:  # a single training study could not be folded for tuning
            cohort = replace(cohort, design=replace(cohort.design, group=None))
        levels = held_out_levels(cohort, leave_out).items()
        splits = [Split(1, fold, test, level) for fold, (level, test) in enumerate(levels, start=1)]

    notes = []
    if studies := other_studies.opened(validate or (), cohort, context):
        cohort = other_studies.on_shared_features(cohort, studies)
        if (shared := len(cohort.candidates)) < len(data.candidates):
            notes.append(
                f"Only the {shared:,} of {len(data.candidates):,} features that all cohorts have were used."
            )

    given = [("", each) for text in steps or () for each in recipes.parse(text, context.permitted_files)]
    given += [("", each) for path in recipe or () for each in recipes.read(path, context.permitted_files)]
    named = []
    for name in preset or (() if given else ("default",)):
        own, decided = presets.preset(name, cohort, bool(gene_sets))
        named.append((name, own))
        notes += decided
    contenders = _contenders(named + given, cohort, gene_sets)
    notes += _unused_layers(cohort, contenders)
    for note in (notes := list(dict.fromkeys(notes))):
        context.say(note)
    batches = [step.options.get("batch") for each in contenders for step in each.recipe]
    confounded = confounding(cohort, leave_out, *batches)
    for warning in warnings_of(confounded[confounded["column"] != leave_out]):
        context.warn(warning)
    plain = _baselines(cohort, contenders[0].recipe) if baselines else []
    return Comparison(cohort, contenders, plain, splits, notes, studies, confounded)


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


def _contenders(wanted: Sequence[tuple[str, Recipe]], data: Dataset, gene_sets: Any) -> list[Contender]:
    contenders: list[Contender] = []
    for name, recipe in wanted:
        recipe = recipes.remaining(tuple(with_gene_sets(step, gene_sets) for step in recipe), data)
        recipes.check(recipe, data)
        if all(recipe != other.recipe for other in contenders):
            label = recipes.label_of([*recipes.recipe_of(data), *recipe])
            namesakes = sum(
                other.label.startswith(label + " #") or other.label == label for other in contenders
            )
            contenders.append(Contender(f"{label} #{namesakes + 1}" if namesakes else label, recipe, name))
    return contenders


def with_gene_sets(step: Step, gene_sets: Any) -> Step:
    """A step that attaches gene sets, and names none, takes these."""
    takes_them = "gene_sets" in step.effects.makes and "gene_sets" in step.options
    if not takes_them or step.options["gene_sets"] or step.options.get("regions"):
        return step
    return replace(step, options=step.tool.bind({**step.options, "gene_sets": gene_sets}))


def _baselines(data: Dataset, like: Recipe) -> list[Contender]:
    no_features = presets.baseline(None, like, data)
    baselines = [Contender(f"{BASELINE}covariates only", no_features)] if data.design.covariates else []
    if data.kind.has_free_scale:
        baselines.append(Contender(f"{BASELINE}training mean", no_features, uses_covariates=False))
    elif not baselines:
        baselines.append(Contender(f"{BASELINE}no covariates or features", no_features))
    baselines += [
        Contender(BASELINE + model, presets.baseline(model, like, data)) for model in ("ridge", "lasso")
    ]
    only, without = OF_ASSAYS
    assays = [name for name, each in data.assays.items() if data.features["eligible"].iloc[each].any()]
    if len(assays) > 1:
        baselines += [Contender(only + name, like, assays=(name,)) for name in assays]
    if len(assays) > 2:
        baselines += [
            Contender(without + name, like, assays=tuple(other for other in assays if other != name))
            for name in assays
        ]
    return baselines


def _unused_layers(data: Dataset, contenders: Sequence[Contender]) -> list[str]:
    needed = {
        need for each in contenders for step in each.recipe for need in step.tool.needs_with(step.options)
    }
    return [
        f"The {layer.replace('_', '-')} data were not used. To use them, import them as an assay."
        for layer in data.matrix.layers
        if layer not in needed
    ]
