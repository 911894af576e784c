"""What the sections of a report draw on."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from pathsieve import registry
from pathsieve.comparison.plan import BASELINE
from pathsieve.comparison.results import NothingToScore, gather
from pathsieve.comparison.scoring import Scores
from pathsieve.comparison.verdict import Verdict, verdict_of
from pathsieve.data import Dataset, StepRecord
from pathsieve.declare import Tool
from pathsieve.recipes import label_of, recipe_of


@dataclass(eq=False)
class Analysis:
    """All the datasets of one report."""

    datasets: Sequence[Dataset]
    unscored: str = ""  # why there are no scores

    @cached_property
    def scores(self) -> Scores | None:
        try:
            scores = Scores(gather(self.datasets))
            scores.predictions  # noqa: B018 - raises if nothing can be scored
        except NothingToScore as error:
            self.unscored = str(error)
            return None
        return scores

    @cached_property
    def verdict(self) -> Verdict | None:
        return verdict_of(self.scores) if self.scores else None

    @cached_property
    def names(self) -> dict[str, str]:
        """A short name for each recipe: the words in which it differs from the others."""
        recipes = self.scores.recipes if self.scores else []
        own = [recipe for recipe in recipes if not recipe.startswith(BASELINE)]
        short = _differences([recipe.split(" | ") for recipe in own])
        numbered = {
            recipe: f"{number}. {name}"
            for number, (recipe, name) in enumerate(zip(own, short, strict=True), 1)
        }
        return {
            recipe: numbered.get(recipe, recipe) if len(own) > 1 or recipe not in own else "the recipe"
            for recipe in recipes
        }

    @cached_property
    def main(self) -> Dataset:
        """The dataset whose own findings are shown: by preference, the best recipe fitted on most samples."""

        def merit(data: Dataset) -> tuple[bool, bool, bool, int]:
            is_best = self.verdict is not None and self.verdict.recipe == label_of(recipe_of(data))
            return "model" in data.has, data.held_out.samples.empty, is_best, len(data.steps)

        # The title and the cohort's size must be those of the outcome that the verdict is about.
        scored = {data.design.outcome for data in self.datasets if "predictions" in data.tables}
        return max(self.datasets, key=lambda data: (data.design.outcome in scored, merit(data)))

    @cached_property
    def evidence(self) -> list[Evidence]:
        """For each installed tool that ran, in the order of the steps; the main dataset's by preference."""
        found: dict[str, Evidence] = {}
        for data in [self.main, *self.datasets]:
            for name, record in {record.tool: record for record in data.steps}.items():
                if name in registry.names(registry.TOOLS):
                    found.setdefault(name, Evidence(registry.tool(name), record, data, self))
        return list(found.values())


@dataclass(frozen=True, eq=False)
class Evidence:
    """What a tool's section is given: the tool's record, and the dataset that holds its results."""

    tool: Tool
    record: StepRecord
    data: Dataset
    analysis: Analysis

    @property
    def said(self) -> str:
        """The tool's own summary, as a sentence."""
        summary = self.record.summary
        return summary and f"{summary[0].upper()}{summary[1:]}".rstrip(".") + "."

    def table(self, name: str) -> pd.DataFrame:
        """The named table, or an empty one."""
        return self.data.tables.get(name, pd.DataFrame())


def _differences(recipes: list[list[str]]) -> list[str]:
    """Each recipe without the steps that all share at its start and at its end."""
    for end in (0, -1):
        while len(recipes) > 1 and all(len(steps) > 1 and steps[end] == recipes[0][end] for steps in recipes):
            recipes = [steps[1:] if end == 0 else steps[:-1] for steps in recipes]
    if all(len(steps) == len(recipes[0]) for steps in recipes) and len(recipes) > 1:
        varies = [len(set(column)) > 1 for column in zip(*recipes, strict=True)]
        recipes = [[step for step, keep in zip(steps, varies, strict=True) if keep] for steps in recipes]
    return [", ".join(map(_plain, steps)) for steps in recipes]


def _plain(step: str) -> str:
    step = step.replace("resample --method none", "no resampling")
    return re.sub(r"^(fit-model|resample) --\w+ | --method(?= )|(?<= )--", "", step)
