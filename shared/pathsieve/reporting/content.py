"""What a report is made of, whatever it is printed on."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

_MOST_ROWS = 25


@dataclass(frozen=True)
class Figure:
    title: str
    caption: str
    draw: Callable[[Any], object]  # given matplotlib axes
    height: float = 3.2  # inches
    wide: bool = False


@dataclass(frozen=True)
class Table:
    title: str
    rows: pd.DataFrame
    most: int = _MOST_ROWS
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
    title: str
    text: Sequence[str] = ()
    figures: Sequence[Figure] = ()
    tables: Sequence[Table] = ()
    points: Sequence[str] = ()
    code: str = ""


@dataclass(frozen=True)
class Document:
    title: str
    headline: str
    summary: list[str]
    sections: list[Section]


def shown(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if pd.isna(value):
        return ""
    if isinstance(value, int | np.integer):
        return f"{value:,}"
    if isinstance(value, float | np.floating):
        return f"{value:,.0f}" if 1e3 <= abs(float(value)) < 1e12 else f"{value + 0.0:.3g}"
    return str(value)
