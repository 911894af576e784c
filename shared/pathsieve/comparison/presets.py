"""The recipes that have names: the default, each paper's, and the baselines'. Only here are tools named."""

from __future__ import annotations

import shlex
from collections.abc import Sequence

from pathsieve import recipes
from pathsieve.data import Dataset
from pathsieve.data.scales import normalizations
from pathsieve.errors import UserError
from pathsieve.recipes import Recipe, Step
from pathsieve.steps.gene_set_sources import has_pathways

# A step, or a choice of steps of which the first that suits the dataset is taken. "" leaves it out.
Choice = str | tuple[str, ...]

_SCREEN = ("pathway-map", "ogs-screen --form published")
_BALANCE = ("resample --method smote-tomek", "")
_PAPERS: dict[str, Sequence[Choice]] = {
    "ogs-gxe": (
        "impute",
        "prefilter --top 3000",
        *_SCREEN,
        ("skat-test --interactions gxe", ""),
        _BALANCE,
        "fit-model --model ridge",
    ),
    "ogs-gxg": (
        "impute",
        "prefilter --method kendall --top 1000",
        *_SCREEN,
        "skat-test --interactions gxg",
        ("fit-model --model gridge-adaptive-lasso", "fit-model --model adaptive-lasso"),
    ),
    "drivers": (
        "impute",
        "prefilter --method variance --top 500",
        "copy-number-score",
        "fit-model --model random-elastic-net",
    ),
    "gwas": ("snp-qc", "impute", "clump", ("resample --method smote", ""), "fit-model --model ridge"),
    "pathifier": (
        "impute",
        "pathway-map",
        "pathifier --reference auto --stability off",
        ("fit-model --model extra-trees", "fit-model --model ridge"),
    ),
}
_NORMALIZED = {
    "tmm": "The values are raw counts, so they were scaled by TMM and logged, less barely expressed genes.",
    "log2": "The values are not on a log scale, so their logarithm was taken.",
    "auto": "Assays that were not on a log scale were put on one, raw counts after scaling by TMM.",
}


def preset(name: str, data: Dataset, sets_are_given: bool) -> tuple[Recipe, list[str]]:
    """The recipe as it suits this dataset, and sentences on what was decided."""
    choices, notes = (_PAPERS[name], []) if name in _PAPERS else _default(data, sets_are_given)
    if normalization := normalization_for(data):
        choices = (f"normalize --method {normalization}", *choices)
        notes.insert(0, _NORMALIZED[normalization if len(data.assays) == 1 else "auto"])
    recipe: list[Step] = []
    has = data.has
    for choice in choices:
        offered = [_step(text) for text in ((choice,) if isinstance(choice, str) else choice)]
        # If none suits, the last stays, for the recipe's check to say why.
        step = next((step for step in offered if step is None or _suits(step, has, data)), offered[-1])
        if step is not None:
            recipe.append(step)
            has = step.effects.on(has)
    return tuple(recipe), notes


def normalization_for(data: Dataset) -> str | None:
    """The `normalize --method` that this dataset needs before any other step, if it needs one."""
    methods = set() if "log_scale" in data.has else set(normalizations(data.matrix, data.assays).values())
    return "auto" if len(methods) > 1 else next(iter(methods), None)


def baseline(model: str | None, like: Recipe, data: Dataset) -> Recipe:
    """A plain model on all features, or with no `model` on none, prepared as in another recipe."""
    steps = [step for step in like if "prepares" in step.effects.roles]
    if all("no_gaps" not in step.effects.makes for step in steps):
        steps.insert(0, Step.of("impute"))
    if model is None:
        return (*steps, Step.of("prefilter", method="variance", top=0), Step.of("fit-model"))
    if barred := [name for step in like for name in step.options.get("exclude") or ()]:
        steps.append(Step.of("prefilter", method="variance", top=len(data.features), exclude=barred))
    return (*steps, Step.of("fit-model", model=model))


def _default(data: Dataset, sets_are_given: bool) -> tuple[Sequence[Choice], list[str]]:
    blend = "fit-model --model blend"
    if data.matrix.holds_genotypes:
        note = (
            "The features are genotypes, so they went through quality control, and no pathways were tested."
        )
        return ("snp-qc", "impute", "clump", blend), [note]
    if sets_are_given or has_pathways(data):
        return ("impute", "pathway-map", "pathway-test", blend), []
    note = "The features do not match the human gene sets, so no pathways were tested."
    return ("impute", "pathway-test", blend), [note]


def _step(text: str) -> Step | None:
    return recipes.parse_command(shlex.split(text)) if text else None


def _suits(step: Step, has: set[str], data: Dataset) -> bool:
    try:
        step.tool.check(step.options, has, data.design.kind)
    except UserError:
        return False
    return True
