"""Choose the rows to hold out."""

from __future__ import annotations

import numpy as np

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.base.context import random_stream
from pathsieve.data import Dataset
from pathsieve.errors import UserError
from pathsieve.stats.partition import partition


def outer_folds(data: Dataset, count: int, seed: int, repeat: int) -> list[Mask]:
    """The held-out rows of each of `count` folds."""
    most, scarcest = most_folds(data)
    if count > most:
        remedy = f"Use --folds {most} or fewer." if most >= 2 else "That is too few to test a model."
        raise UserError(f"{count} folds each need a share of the {scarcest}. {remedy}{_other_choices(data)}")
    parts = parts_of(data, np.full(count, 1 / count), seed, f"split {repeat}")
    return [parts == fold for fold in range(count)]


def outer_split(data: Dataset, test_fraction: float, seed: int, repeat: int) -> Mask:
    """The held-out rows of one split."""
    test = parts_of(data, np.array([test_fraction, 1 - test_fraction]), seed, f"split {repeat}") == 0
    for side, rows, change in (("test", test, "Raise"), ("training", ~test, "Lower")):
        if most_folds(data.take(rows))[0] == 0:
            raise UserError(
                f"The {side} side would get none of the {most_folds(data)[1]}. {change} --test-fraction."
            )
    return test


def most_folds(data: Dataset) -> tuple[int, str]:
    """How many folds can each get some of every class, and what sets that limit, in words."""
    design = data.design
    unit = f"{design.group} groups" if design.group else "samples"
    kinds = data.kind.essential_rows(data.y, design, unit)
    count, what = min((len(np.unique(data.groups[rows])), what) for what, rows in kinds.items())
    return count, f"{count:,} {what}"


def _other_choices(data: Dataset) -> str:
    return (
        " You can also merge that class with another in the clinical table, leave it out with "
        "`import --where`, or set one class against the rest with `import --positive`."
    ) * bool(data.design.classes)


def parts_of(data: Dataset, shares: Floats, seed: int, purpose: str) -> Ints:
    strata = data.kind.strata(data.y, round(1 / shares.min()))
    return partition(strata, data.groups, shares, random_stream(seed, purpose, data.samples.index))
