"""Bring each assay of a new cohort to the scale that a model works on, or refuse it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.base.context import Context
from pathsieve.comparison.new_cohort import alignment
from pathsieve.comparison.new_cohort.features import Matched
from pathsieve.data import Dataset, Matrix, scales
from pathsieve.errors import UserError

# What to do about another scale: align every assay, align those that differ, go on, or stop.
Align = Literal["cohort", "where needed", "none"] | None
_FEWEST_TO_TELL_A_SCALE = 200
_REMEDY = (
    "Process it as the training's values were, or pass --align cohort, which assumes that the cohort has a "
    "like mix of cases."
)


@dataclass(frozen=True, eq=False)
class Scaling:
    imported: pd.DataFrame  # the training's features, as they were before any step
    rescaled: Mapping[str, Any] | None  # and after the last step that rescales them
    is_by_rank: bool
    training: Matrix | None  # the training rows of those features, unless the file is without them

    def applied(
        self,
        data: Dataset,
        cohort: Dataset,
        match: Matched,
        rescale: Callable[[Dataset], Dataset],
        align: Align,
        context: Context,
    ) -> tuple[Dataset, list[str]]:
        """Rescale `data`, the cohort in the training's order, and name the assays that were aligned."""
        shared = {name: kept for name, each in data.assays.items() if len(kept := each[~match.absent[each]])}
        clashes = {name: self._clash(cohort, match.source[each], each) for name, each in shared.items()}
        gaps = np.isnan(data.matrix.read())
        result = rescale(self._stood_in_for(data, [data.assays[name] for name in shared if clashes[name]]))
        aligned = []
        for name, columns in shared.items():
            block = result.matrix.read(columns)
            block[gaps[:, columns]] = np.nan
            mean, sd = self._target("mean")[columns], self._target("sd")[columns]
            is_comparable = self.rescaled is not None or not self.is_by_rank
            differs = clashes[name] or (
                alignment.difference(block, mean, sd, self.training, columns) if is_comparable else ""
            )
            whose = f"This cohort's {name} assay" if len(data.assays) > 1 else "This cohort"
            if align == "cohort" or (differs and align == "where needed"):
                source = match.source[columns]
                if clashes[name] or (alignment.is_unlogged(cohort, source) and not self.is_by_rank):
                    block = alignment.logarithms(cohort, source)
                result = _with_columns(result, columns, alignment.aligned(block, mean, sd))
                aligned.append(name)
            elif clashes[name] or (differs and align is None):
                override = (
                    "" if clashes[name] else " If its patients truly differ so much, pass --align none."
                )
                raise UserError(f"{whose} is on another scale: {differs}. {_REMEDY}{override}")
            elif differs:
                context.warn(f"{whose} differs much from training: {differs}.")
        if any(clashes.values()):  # what the steps noted of each sample is of the stand-in values
            result = replace(result, samples=result.samples[data.samples.columns])
        return result, aligned

    def filled(self, data: Dataset, lacking: Mask, keep_gaps: bool) -> Dataset:
        """With the training's means for the features that the cohort lacks."""
        values = data.matrix.read()
        np.copyto(values, self._target("mean"), where=lacking if keep_gaps else lacking | np.isnan(values))
        return data.with_values(values)

    def _target(self, name: str) -> Floats:
        return np.asarray((self.imported if self.rescaled is None else self.rescaled)[name])

    def _clash(self, cohort: Dataset, source: Ints, columns: Ints) -> str:
        """In words, if one side has logarithms and the other has not."""
        is_enough = len(cohort.samples) * len(source) >= _FEWEST_TO_TELL_A_SCALE
        if self.is_by_rank or "scale" not in self.imported or not is_enough:
            return ""
        own, trained = alignment.scale_of(cohort, source), self.imported["scale"].iloc[columns[0]]
        if "logged" in (own, trained) and {own, trained} & scales.NORMALIZATIONS.keys():
            return f"it holds {scales.WORDS[own]}, and the model takes {scales.WORDS[trained]}"
        return ""

    def _stood_in_for(self, data: Dataset, assays: list[Ints]) -> Dataset:
        """The training's means in place of values that the steps would refuse. Aligning replaces them."""
        for columns in assays:
            data = _with_columns(data, columns, self.imported["mean"].to_numpy()[columns])
        return data


def _with_columns(data: Dataset, columns: Ints, block: Floats) -> Dataset:
    values = data.matrix.read()
    values[:, columns] = block
    return data.with_values(values)
