"""What the sections of a report draw on."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import Any

import pandas as pd

from pathsieve import registry
from pathsieve.base.voice import current_voice
from pathsieve.comparison.names import short_names
from pathsieve.comparison.plan import NOTES
from pathsieve.comparison.results import NothingToScore, gather
from pathsieve.comparison.scoring import Scores
from pathsieve.comparison.verdict import Verdict, assay_of, verdict_of
from pathsieve.data import Dataset, StepRecord
from pathsieve.declarations.commands import Declaration
from pathsieve.declare import Tool
from pathsieve.recipes import label_of, recipe_of
from pathsieve.reporting.wording import uncapitalized


@dataclass(frozen=True, eq=False)
class Evidence:
    """What a tool's section is given: the tool's record, and the dataset that holds its results."""

    tool: Tool
    record: StepRecord
    data: Dataset

    @property
    def said(self) -> str:
        """The tool's own summary, as a sentence."""
        summary = self.record.summary
        return summary and f"{summary[0].upper()}{summary[1:]}".rstrip(".") + "."

    @property
    def declarations(self) -> list[Declaration]:
        """The tool, and the method that it was asked to use."""
        return [each for each in (self.tool, self.tool.chosen_method(self.record.options)) if each]

    @property
    def method(self) -> str:
        """The first clause of the chosen method's summary, or of the tool's, to go inside a sentence."""
        return uncapitalized(re.split(r"[,:;.](?: |$)", self.declarations[-1].summary)[0])

    @property
    def follows_selection(self) -> bool:
        """An earlier step chose by the outcome, so this one's tests no longer keep their error rates."""
        earlier = takewhile(lambda record: record is not self.record, self.data.steps)
        return any(record.steers_by_outcome for record in earlier)

    def table(self, name: str) -> pd.DataFrame:
        """The named table, or an empty one."""
        return self.data.tables.get(name, pd.DataFrame())


class Analysis:
    """All the datasets of one report."""

    def __init__(self, datasets: Sequence[Dataset], scores: Scores | None = None) -> None:
        # Beside a model's own held-out results, its predictions of other cohorts are validations, not rivals.
        own = [data for data in datasets if not _is_predicted(data)]
        is_tested = any(len(data.tables.get("predictions", ())) for data in own)
        self.datasets = own if is_tested else list(datasets)
        self.predicted = [data for data in datasets if is_tested and _is_predicted(data)]
        self.scores, self.unscored = (scores, "") if scores else scores_of(self.datasets)

    @cached_property
    def verdict(self) -> Verdict | None:
        return verdict_of(self.scores, assay_of(self.datasets[0])) if self.scores else None

    @cached_property
    def names(self) -> dict[str, str]:
        return short_names(self.scores.results.fits) if self.scores else {}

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
    def compared(self) -> Dataset | None:
        """The output of a comparison, which holds the cohort as it was before any recipe."""
        same = (data for data in self.datasets if data.design.outcome == self.main.design.outcome)
        return next((data for data in same if "fits" in data.tables), None)

    @property
    def options(self) -> Mapping[str, Any]:
        """Those of the comparison."""
        return self.compared.steps[-1].options if self.compared and self.compared.steps else {}

    @property
    def notes(self) -> list[str]:
        """What the comparison decided for the user."""
        table = self.compared.tables.get(NOTES) if self.compared else None
        return [] if table is None else [current_voice().worded(note, "") for note in table["note"]]

    @cached_property
    def cohort(self) -> Dataset:
        return (self.compared or self.main).real

    @cached_property
    def evidence(self) -> list[Evidence]:
        """For each installed tool that ran, in the order of the steps; the main dataset's by preference."""
        installed, found = registry.names(registry.TOOLS), list[Evidence]()
        for data in [self.main, *self.datasets]:
            told = {each.tool.name for each in found}
            records = [
                record for record in data.steps if record.tool in installed and record.tool not in told
            ]
            found += [Evidence(registry.tool(record.tool), record, data) for record in records]
        return found


def scores_of(datasets: Sequence[Dataset]) -> tuple[Scores | None, str]:
    """The scores, or why there are none."""
    try:
        scores = Scores(gather(datasets))
        scores.predictions  # noqa: B018 - raises if nothing can be scored
    except NothingToScore as error:
        return None, str(error)
    return scores, ""


def _is_predicted(data: Dataset) -> bool:
    return "fits" in data.tables and not data.tables["fits"]["train_groups"].any()
