"""AnnData files from other programs."""

import io
import warnings
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from pathsieve.base.arrays import Floats
from pathsieve.data.extras import Extras
from pathsieve.errors import UserError, examples, suggestion
from pathsieve.readers.assay import Assay
from pathsieve.readers.table import check_cells, distinct_names
from pathsieve.readers.text import Warn

HDF5_MAGIC = b"\x89HDF\r\n\x1a\n"
_MOST_CODES = 30


def read_annotated(content: bytes, source: str) -> Any:
    """The AnnData in a file."""
    import anndata
    import h5py

    try:
        with h5py.File(io.BytesIO(content)) as file:
            for stored in [file.get("X"), *file.get("layers", {}).values()]:
                if isinstance(stored, h5py.Dataset) and stored.ndim == 2:
                    check_cells(stored.shape[0], stored.shape[1], source)
        with warnings.catch_warnings(action="ignore"):  # of repeated names, which are dealt with later
            return anndata.read_h5ad(io.BytesIO(content))  # type: ignore[arg-type]  # h5py takes a stream
    except (UserError, MemoryError):
        raise
    except Exception as error:  # h5py and anndata raise many types for a damaged file
        raise UserError(
            f"{source} is not a readable h5ad file ({error}). Write it again with anndata."
        ) from error


def annotated_samples(adata: Any, source: str) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """`obs` as text, and those of its columns that are categories named by numbers."""
    if "pathsieve" in adata.uns:
        # Importing it would erase the record of what steps have learned from its samples.
        raise UserError(
            f"{source} is already a pathsieve dataset. Give it straight to the next command, "
            "or import the tables that `export` writes from it."
        )
    if {"synthetic", "parents"} <= set(adata.obs) and adata.obs["synthetic"].eq(True).any():
        raise UserError(
            f"{source} holds rows that `resample` made up, which would count as patients. "
            "Start from the file as it was before that step."
        )
    return _as_text(adata.obs), _coded(adata.obs)


def annotated_assay(adata: Any, source: str, layer: str | None, warn: Warn) -> Assay:
    """The values of `X`, `raw` or a layer, with `obs` and `var`. All else is carried along unread."""
    samples, categorical = annotated_samples(adata, source)
    tables = {"X": adata.X, **adata.layers, "raw": None if adata.raw is None else adata.raw.X}
    tables = {name: values for name, values in tables.items() if name is not None and values is not None}
    layer = layer or _usual_layer(tables, source, warn)
    if layer not in tables:
        raise UserError(f"--layer: {source} has no {layer!r}. {suggestion(layer, tables)}")
    features = _as_text(adata.raw.var if layer == "raw" else adata.var)
    check_cells(len(samples), len(features), source)
    extras = Extras.of(adata, {"raw": ["X"]} if layer == "raw" else {"layers": [layer]})
    assay = Assay(source, _dense(tables[layer], source), samples, features, categorical, extras=extras)
    if assay.values.shape != (len(samples), len(features)) or not assay.values.size:
        raise UserError(
            f"{source}: {layer} is empty or does not fit obs and var. Write it again with anndata."
        )
    for row, column in np.argwhere(np.isinf(assay.values))[:1]:
        raise UserError(
            f"{source}: {assay.features.index[column]!r} is infinite for {assay.samples.index[row]!r}. "
            "Correct it, or set it to NaN if it is missing."
        )
    return assay


def _usual_layer(tables: dict[str, Any], source: str, warn: Warn) -> str:
    if not tables:
        raise UserError(f"{source} holds no values: it has no X, layers or raw. Give it to --clinical.")
    if "X" not in tables:
        if len(tables) > 1:
            raise UserError(f"{source} has no X. Name one of {examples(tables, 20)} with --layer.")
        return next(iter(tables))
    if "raw" in tables and (width := tables["X"].shape[1]) < (every := tables["raw"].shape[1]):
        some = _dense(tables["X"][:, :200], source)
        if np.median(np.abs(some.mean(axis=0)) - 0.01 * some.std(axis=0)) < 0:
            raise UserError(
                f"{source} has {width:,} scaled genes in X, as for clustering, and all {every:,} in raw. "
                "Add --layer raw to use all of them, or --layer X."
            )
        warn(f"{source}: read the {width:,} genes of X. --layer raw reads all {every:,}.")
    return "X"


def _dense(values: Any, source: str) -> Floats:
    """A copy, so that the caller's own AnnData is never changed."""
    try:
        values = values.to_memory() if hasattr(values, "to_memory") else values
        if sparse.issparse(values):
            values.check_format()
            return values.toarray().astype(float, copy=False)
        return np.array(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise UserError(f"{source} does not hold a table of numbers ({error}). Write it again.") from error


def _as_text(table: pd.DataFrame) -> pd.DataFrame:
    """As a text file would have it, so that one set of rules types every clinical column."""
    columns = [
        ["" if pd.isna(cell) else str(cell).strip() for cell in column.astype(object)]
        for _, column in table.items()
    ]
    names = distinct_names([str(name).strip() for name in table.columns])
    index = pd.Index([str(name).strip() for name in table.index], dtype=object)
    return pd.DataFrame(dict(zip(names, columns, strict=True)), index=index, dtype=object)


def _coded(obs: pd.DataFrame) -> tuple[str, ...]:
    """Categories named by numbers, as batches and clusters are."""
    return tuple(
        str(name).strip()
        for name, column in obs.select_dtypes("category").items()
        if column.nunique() <= _MOST_CODES and all(str(level).isdecimal() for level in column.cat.categories)
    )
