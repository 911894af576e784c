"""Numbers, lists and directions as a report's sentences give them."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from pathsieve.data import Dataset, Design


def direction_in_words(direction: str, design: Design, label: str | None = None) -> str:
    """`up` as "higher in tumor". With many classes, `label` is the one that was set against the rest."""
    assert design.kind is not None
    if direction not in ("up", "down"):
        return "no clear direction" + (f" in {label}" if label else "")
    if design.kind.is_censored:
        return f"higher with {'shorter' if direction == 'up' else 'longer'} survival"
    where = f"in {label or design.positive}" if design.kind.has_classes else f"as {design.outcome} rises"
    return f"{'higher' if direction == 'up' else 'lower'} {where}"


def shown(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if pd.isna(value):
        return ""
    if isinstance(value, int | np.integer):
        return f"{value:,}"
    if isinstance(value, float | np.floating):
        size = abs(float(value))
        return f"{value:,.0f}" if 1e3 <= size < 1e12 else f"{value + 0.0:.{2 if size < 0.01 else 3}g}"
    return str(value)


def listed(names: Iterable[object], most: int = 6, link: str = "and") -> str:
    """`A, B and C`, or `A, B and 4 more`."""
    words = [str(name) for name in names]
    if len(words) > most + 1:
        words[most:] = [f"{len(words) - most:,} more"]
    return f" {link} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def uncapitalized(text: str) -> str:
    """Abbreviations and names, as in "SMOTE" and "Kendall's tau", keep their capitals."""
    return text[0].lower() + text[1:] if re.match(r"[A-Z][a-z-]*(?: |$)", text) else text


def outcome_groups(data: Dataset) -> pd.Series:
    """Each sample's class; for other outcomes, its status or its half."""
    design = data.design
    if design.kind is None or design.labels or design.outcome not in data.samples:
        return data.classes
    if design.kind.is_censored:
        names = np.where(data.y[:, 1] == 1, "event", "censored")
    else:
        middle = np.nanmedian(data.y) if np.isfinite(data.y).any() else np.nan
        names = np.where(data.y > middle, f"above {shown(middle)}", f"up to {shown(middle)}")
    return pd.Series(names, data.samples.index).where(data.samples[design.outcome].notna(), "unknown")
