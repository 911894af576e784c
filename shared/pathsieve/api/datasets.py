"""Datasets to and from AnnData objects and files."""

from __future__ import annotations

import os
from dataclasses import fields
from typing import Any

import pandas as pd
from anndata import AnnData

from pathsieve import data, registry
from pathsieve.api.calling import call
from pathsieve.declarations.wording import PYTHON
from pathsieve.results.tables import table_names, table_of
from pathsieve.storage import annotated, h5ad


class Dataset(data.Dataset):
    """A cohort with all that steps have learned about it. `tables` holds the results by name."""

    @classmethod
    def of(cls, source: data.Dataset | AnnData) -> Dataset:
        if isinstance(source, AnnData):
            return from_anndata(source)
        if not isinstance(source, data.Dataset):
            raise TypeError(f"Give a dataset or an AnnData, not a {type(source).__name__}. See from_anndata.")
        return cls(**{field.name: getattr(source, field.name) for field in fields(source)})

    def table(self, name: str) -> pd.DataFrame:
        """One of `tables`, or "features", "samples", "matrix" or "network"."""
        with PYTHON.speaking("export"):
            return table_of(self, name)

    def to_anndata(self) -> AnnData:
        """A copy that holds everything, so that `from_anndata` gives the dataset back."""
        return to_anndata(self)

    def write(self, path: str | os.PathLike[str]) -> None:
        """Save it as an .h5ad file, which the commands read."""
        h5ad.write(self, path)

    def __repr__(self) -> str:
        return (
            f"Dataset of {len(self.samples):,} samples by {len(self.features):,} features\n"
            f"    outcome: {self.design.outcome}\n"
            f"    steps: {', '.join(record.tool for record in self.steps)}\n"
            f"    tables: {', '.join(table_names(self))}"
        )


def from_anndata(
    adata: AnnData,
    *,
    outcome: str | None = None,
    positive: str | None = None,
    time: str | None = None,
    event: str | None = None,
    covariates: list[str] | None = None,
    group: str | None = None,
    layer: str | None = None,
    **options: Any,
) -> Dataset:
    """A dataset from an AnnData with samples in rows, checked as `pathsieve import` checks a file.

    `outcome` (or `time` and `event`), `covariates` and `group` name columns of `obs`, and `positive` a class.
    The values are `X`, or else the `layer`, which may be "raw". Further options are those of `tl.import_`.
    All else that the AnnData holds comes back from `to_anndata`.

    With no option, an AnnData that pathsieve made keeps its design, steps and results.
    """
    design = {"outcome": outcome, "positive": positive, "time": time, "event": event, "group": group}
    options |= {**design, "covariates": covariates, "layer": layer}
    if "pathsieve" in adata.uns and all(value is None for value in options.values()):
        with PYTHON.speaking("import"):
            return Dataset.of(annotated.from_anndata(adata.copy(), "The AnnData"))
    return Dataset.of(call(registry.tool("import"), [], {**options, "expression": adata}))


def to_anndata(dataset: data.Dataset) -> AnnData:
    """A copy that holds everything, so that `from_anndata` gives the dataset back."""
    return annotated.to_anndata(dataset).copy()


def read(path: str | os.PathLike[str]) -> Dataset:
    """Open an .h5ad file that pathsieve wrote."""
    with PYTHON.speaking("import"):
        return Dataset.of(h5ad.read(path))
