"""What a report is made of, whatever it is printed on."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from pathsieve.comparison.verdict import Answer
from pathsieve.declare import Citation
from pathsieve.reporting.wording import shown

# Tools that answer one of these share a place on the first screen, where the later step speaks first.
WHICH_PATHWAYS = "Which pathways are involved, and how surely?"
WHICH_VARIANTS = "Which variants are involved, and how surely?"
FALSE_DISCOVERY_RATE = 0.05


@dataclass(frozen=True, eq=False)
class Figure:
    name: str  # of its files: `figures/NAME.svg`, and `rows` as `figures/NAME.tsv`
    title: str
    caption: str
    rows: pd.DataFrame
    draw: Callable[[Any, pd.DataFrame], object]  # given matplotlib axes and `rows`
    height: float = 2.6  # inches
    wide: bool = False


@dataclass(frozen=True, eq=False)
class Table:
    title: str
    rows: pd.DataFrame
    most: int = 25
    folded: bool = False  # a detail, which the page shows on request and the PDF leaves out

    @property
    def cells(self) -> list[list[str]]:
        return [[shown(value) for value in row] for row in self.rows.head(self.most).itertuples(index=False)]

    @property
    def caption(self) -> str:
        cut = f" (first {self.most} of {len(self.rows):,})" if len(self.rows) > self.most else ""
        return self.title + cut


@dataclass(frozen=True)
class Section:
    """One without a title only adds its `methods` to the report."""

    title: str = ""
    text: Sequence[str] = ()
    figures: Sequence[Figure] = ()
    tables: Sequence[Table] = ()
    methods: str = ""  # sentences for the methods paragraph, which adds the tool's citations
    answer: Answer | None = None  # for the first screen: only a finding whose errors are controlled
    uncited: Sequence[Citation] = ()  # those of the tool's citations that this run made no use of
    points: Sequence[str] = ()
    code: str = ""


@dataclass(frozen=True)
class Document:
    title: str
    cohort: str
    headline: str
    answers: list[list[Answer]]  # by question
    sections: list[Section]

    @property
    def figures(self) -> list[Figure]:
        return [figure for section in self.sections for figure in section.figures]
