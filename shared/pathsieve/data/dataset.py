"""A cohort with everything that steps have learned about it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike, NDArray

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.data.extras import Extras
from pathsieve.data.gene_names import gene_numbers
from pathsieve.data.gene_sets import GeneSets, Pathways
from pathsieve.data.matrix import Matrix
from pathsieve.data.record import StepRecord
from pathsieve.data.scales import normalizations
from pathsieve.errors import UserError, examples
from pathsieve.outcomes import Design, Outcome
from pathsieve.stats.survival import default_horizon

RESERVED_COLUMNS = ("split", "synthetic", "excluded", "parents")


@dataclass(frozen=True, eq=False)
class Raw:
    """The features as they were when the outcome was first used, kept once a step replaces them."""

    matrix: Matrix
    features: pd.DataFrame
    gene_sets: GeneSets | None


@dataclass(frozen=True, eq=False)
class Dataset:
    """Nothing here is changed in place: `dataclasses.replace` and the methods make new datasets.

    `samples` is the clinical table plus `split`, `synthetic` and `excluded`; synthetic rows come last.
    `features` has annotations and scores, plus three nested marks: `eligible` (left by the filters that
    ran before the outcome was used), `candidate` (left by all filters) and `selected` (what a model gets).
    """

    matrix: Matrix
    samples: pd.DataFrame
    features: pd.DataFrame
    design: Design
    gene_sets: GeneSets | None = None
    interactions: tuple[tuple[str, str], ...] = ()  # (feature, feature or covariate column)
    steps: tuple[StepRecord, ...] = ()
    tables: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    raw: Raw | None = None
    extras: Extras | None = None

    @classmethod
    def create(
        cls,
        values: NDArray[Any],
        samples: pd.DataFrame,
        features: pd.DataFrame,
        design: Design,
        layers: Mapping[str, NDArray[Any]] | None = None,
        **fields: Any,
    ) -> Dataset:
        """Start a dataset from samples-by-features values and two tables indexed by unique names."""
        if taken := samples.columns.intersection(RESERVED_COLUMNS).tolist():
            raise UserError(f"pathsieve needs the column names {examples(taken)} for itself. Rename them.")
        samples = samples.assign(split="train", synthetic=False, excluded=False).rename_axis(None)
        matrix = Matrix.of(values, layers, variants="counted_allele" in features)
        return cls(matrix, samples, _unmarked(features), design, **fields)

    # Rows

    @cached_property
    def training(self) -> Dataset:
        """Every row that is not held out, synthetic and excluded ones too."""
        return self.take(self.samples["split"] != "test")

    @cached_property
    def for_learning(self) -> Dataset:
        """The training rows in a copy that holds nothing of any other row. This is what a step gets."""
        train = self.samples["split"].to_numpy() != "test"
        raw = self.raw and replace(self.raw, matrix=self.raw.matrix.apart(train))
        held_out = self.samples.index[~train]
        tables = {
            name: table[~table["sample"].isin(held_out)] if "sample" in table else table
            for name, table in self.tables.items()
        }
        matrix, samples = self.matrix.apart(train), self.samples[train]
        return replace(self, matrix=matrix, samples=samples, raw=raw, tables=tables, extras=None)

    @cached_property
    def held_out(self) -> Dataset:
        return self.take(self.samples["split"] == "test")

    @cached_property
    def real(self) -> Dataset:
        """The rows that count for p-values, prevalence and validation."""
        return self.take(~self.samples["synthetic"])

    @cached_property
    def fitting(self) -> Dataset:
        """The rows that a sampler left for fitting: synthetic ones in, excluded ones out."""
        return self.take(~self.samples["excluded"])

    @cached_property
    def memo(self) -> dict[Any, Any]:
        """Results that alternatives sharing this very dataset may share too. Never saved."""
        return {}

    def take(self, rows: Mask | pd.Series) -> Dataset:
        keep = np.asarray(rows, dtype=bool)
        raw = self.raw and replace(self.raw, matrix=self.raw.matrix.take(keep))
        return replace(self, matrix=self.matrix.take(keep), samples=self.samples[keep], raw=raw)

    def holding_out(self, rows: Mask) -> Dataset:
        return replace(
            self.with_horizon(), samples=self.samples.assign(split=np.where(rows, "test", "train"))
        )

    def with_horizon(self, horizon: float | None = None) -> Dataset:
        """Settle the time at which survival is predicted, so that every split of these rows has the same."""
        if horizon is not None and not self.kind.is_censored:
            raise UserError(f"--horizon is for survival, and this outcome is {self.kind}. Leave it out.")
        if self.design.kind is None or not self.kind.is_censored:
            return self
        horizon = horizon or self.design.horizon or default_horizon(*self.real.y.T)
        return replace(self, design=replace(self.design, horizon=horizon))

    @property
    def kind(self) -> Outcome:
        """The kind of outcome, for code that cannot do without one."""
        if self.design.kind is None:
            raise UserError("This file has no outcome. Name one with `import --outcome`.")
        return self.design.kind

    @cached_property
    def y(self) -> Floats:
        """The outcome: a class's code, a number, or for survival two columns, time and event."""
        return self.kind.coded(self.samples, self.design)

    @property
    def classes(self) -> pd.Series:
        """Each row's class by name, for display; one class for all if the outcome has none."""
        names = self.design.named(self.y) if self.design.labels else "samples"
        return pd.Series(names, self.samples.index, dtype=object).where(pd.notna, "unknown")

    @cached_property
    def groups(self) -> NDArray[np.str_]:
        """Each row's group. A row with none is a group of its own."""
        own = np.array(self.samples.index, dtype=str)
        if self.design.group is None:
            return own
        named = self.samples[self.design.group]
        return np.where(named.isna(), own, np.array(named.astype(str), dtype=str))

    # Features

    @property
    def candidates(self) -> Ints:
        return np.flatnonzero(self.features["candidate"])

    @property
    def selected(self) -> Ints:
        return np.flatnonzero(self.features["selected"])

    @cached_property
    def assays(self) -> dict[str, Ints]:
        """Each assay's column numbers."""
        if "assay" not in self.features:
            return {"expression": np.arange(len(self.features))}
        codes, names = pd.factorize(self.features["assay"])
        return {name: np.flatnonzero(codes == code) for code, name in enumerate(names)}

    def columns(self, names: Any) -> Ints:
        """The column numbers of named features."""
        found = self.features.index.get_indexer(names)
        if (found < 0).any():
            raise UserError(f"The file has no feature {examples(np.asarray(names)[found < 0])}.")
        return found

    def values(self, columns: Ints | None = None) -> Floats:
        """A fresh float array of these columns. Gaps are an error; `matrix.read` gives them as NaN."""
        return self._complete(columns, self.matrix.read(columns))

    def blocks(
        self, columns: Ints | None = None, dtype: DTypeLike = np.float64
    ) -> Iterator[tuple[Ints, Floats]]:
        """As `values`, in blocks of `(some columns, their values)`, for data too wide to hold."""
        for part, block in self.matrix.blocks(columns, dtype=dtype):
            yield part, self._complete(part, block)

    def with_values(self, values: Floats) -> Dataset:
        """New values for the same rows and features."""
        layers = {name: self.matrix.read(layer=name) for name in self.matrix.layers}
        return replace(self, matrix=Matrix.of(values, layers))

    def with_features(self, values: Floats, features: pd.DataFrame) -> Dataset:
        """Other features, such as pathway scores, for the same rows."""
        matrix = Matrix.of(values)
        return replace(self, matrix=matrix, features=_unmarked(features), gene_sets=None, interactions=())

    @cached_property
    def pathways(self) -> Pathways:
        """The gene sets as they stand among the candidates: within the size limits, and distinct."""
        if self.gene_sets is None:
            raise UserError("This file has no gene sets. Put `pathway-map` first.")
        return self.gene_sets.among(self.features["candidate"].to_numpy(), gene_numbers(self.features))

    @property
    def unfiltered(self) -> Dataset:
        """With every candidate that there was before a filter used the outcome."""
        return replace(self, features=self.features.assign(candidate=self.features["eligible"]))

    @property
    def selected_pathways(self) -> Pathways | None:
        """The pathways that a screen chose, or None if none has run."""
        table = self.tables.get("pathways")
        if table is None or "selected" not in table or self.gene_sets is None:
            return None
        return self.pathways.named(table["pathway"][table["selected"]])

    # History

    @cached_property
    def has(self) -> set[str]:
        """What the dataset offers, in the words that tools use for `needs` and `makes`."""
        offers = {
            "outcome": self.design.outcome is not None,
            "two_classes": self.design.positive is not None,
            "covariates": bool(self.design.covariates),
            "gene_sets": self.gene_sets is not None,
            "genotypes": self.matrix.holds_genotypes,
            "log_scale": not normalizations(self.training.matrix, self.assays),
        }
        has = {name for name, present in offers.items() if present} | set(self.matrix.layers)
        for record in self.steps:
            has = record.on(has)
        return has

    @property
    def outcome_was_used(self) -> bool:
        return any(record.steers_by_outcome for record in self.steps)

    def made_by(self, word: str) -> StepRecord | None:
        """The last command that made something, such as "model"."""
        return next((record for record in reversed(self.steps) if word in record.makes), None)

    def last_step(self, tool: str) -> StepRecord | None:
        return next((record for record in reversed(self.steps) if record.tool == tool), None)

    def with_tables(self, tables: Mapping[str, pd.DataFrame]) -> Dataset:
        return replace(self, tables={**self.tables, **tables})

    def _complete(self, columns: Ints | None, values: Floats) -> Floats:
        if np.isnan(values.sum()):
            names = self.features.index if columns is None else self.features.index[columns]
            raise UserError(
                f"Values are missing for the features {examples(names[np.isnan(values).any(axis=0)], 3)}. "
                "Put `impute` before this step."
            )
        return values


def _unmarked(features: pd.DataFrame) -> pd.DataFrame:
    return features.assign(eligible=True, candidate=True, selected=True).rename_axis(None)
