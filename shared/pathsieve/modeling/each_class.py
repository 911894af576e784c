"""Answer a question about two classes for each of many: that class against the rest."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from pathsieve.data import Dataset
from pathsieve.outcomes import BINARY


def contrasted_classes(data: Dataset) -> tuple[str, ...]:
    """The classes to set against the rest. Any other kind of outcome is one question, with no label."""
    return data.design.classes or ("",)


def against_rest(data: Dataset, label: str) -> Dataset:
    if not label:
        return data
    design = replace(data.design, kind=BINARY, positive=label, negative=f"not {label}", classes=())
    return replace(data, design=design)


def stacked(answers: Mapping[str, Mapping[str, pd.DataFrame]]) -> dict[str, pd.DataFrame]:
    """Each class's tables as one set, with the first column `class`."""
    if "" in answers:
        return dict(answers[""])
    names = dict.fromkeys(name for tables in answers.values() for name in tables)
    return {
        name: pd.concat({label: own[name] for label, own in answers.items() if name in own}, names=["class"])
        .reset_index("class")
        .reset_index(drop=True)
        for name in names
    }
