"""The file format: a dataset as the elements of an AnnData file, and back."""

import math
from dataclasses import asdict, replace
from typing import Any
from urllib.parse import quote

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from pathsieve.base import memory
from pathsieve.data import Dataset, Design, GeneSets, Matrix, Raw, StepRecord
from pathsieve.errors import UserError
from pathsieve.storage.packing import pack, unpack

FORMAT_VERSION = 1


def to_tree(data: Dataset) -> dict[str, Any]:
    """The elements of the file, named as AnnData names them."""
    tree, layout = _feature_elements(data.matrix, data.features, data.gene_sets)
    raw_layout = None
    if data.raw is not None:
        tree["raw"], raw_layout = _feature_elements(data.raw.matrix, data.raw.features, data.raw.gene_sets)
        raw_layout["layers"] = {name: _filled(data.raw.matrix, name) for name in data.raw.matrix.layers}
    mix = _square_mix(data.matrix)
    own = {
        "format_version": FORMAT_VERSION,
        "design": pack(asdict(data.design)),
        "layout": pack({"sample_columns": list(data.samples.columns), "X": layout, "raw": raw_layout}),
        "interactions": pack(data.interactions),
        "steps": pack([vars(record) for record in data.steps]),
        "tables": pack(list(data.tables.items())),
    }
    return tree | {
        "obs": _storable(data.samples),
        "obsm": {},
        "obsp": {} if mix is None else {"mix": mix},
        "varp": {},
        "layers": {name: _filled(data.matrix, name) for name in data.matrix.layers},
        "uns": {"pathsieve": own},
    }


def from_tree(tree: dict[str, Any], source: str) -> Dataset:
    stored = tree.get("uns", {}).get("pathsieve")
    if stored is None:
        raise UserError(
            f"{source} was not written by pathsieve. Bring it in with `pathsieve import --expression`."
        )
    if stored["format_version"] > FORMAT_VERSION:
        raise UserError(
            f"{source} has format version {stored['format_version']}, from a newer pathsieve; "
            f"this one reads up to version {FORMAT_VERSION}. Upgrade pathsieve."
        )
    design, layout = unpack(stored["design"]), unpack(stored["layout"])
    main = _features(tree, layout["X"], tree.get("layers", {}))
    raw = layout["raw"] and _features(tree["raw"], layout["raw"], layout["raw"]["layers"])
    return Dataset(
        matrix=_with_mix(main.matrix, tree.get("obsp", {}).get("mix")),
        samples=_restored(tree["obs"], layout["sample_columns"]),
        features=main.features,
        design=Design(**{**design, "covariates": tuple(design["covariates"])}),
        gene_sets=main.gene_sets,
        interactions=tuple((first, second) for first, second in unpack(stored["interactions"])),
        steps=tuple(StepRecord(**record) for record in unpack(stored["steps"])),
        tables=dict(unpack(stored["tables"])),
        raw=raw,
    )


def _feature_elements(
    matrix: Matrix, features: pd.DataFrame, gene_sets: GeneSets | None
) -> tuple[dict[str, Any], dict[str, Any]]:
    layout: dict[str, Any] = {"feature_columns": list(features.columns), "gene_sets": None}
    var = _storable(features if matrix.fill is None else features.assign(fill=matrix.fill))
    elements: dict[str, Any] = {"X": _filled(matrix), "var": var, "varm": {}}
    if gene_sets is not None:
        elements["varm"]["gene_sets"] = gene_sets.membership
        layout["gene_sets"] = {name: value for name, value in vars(gene_sets).items() if name != "membership"}
    return elements, layout


def _features(elements: dict[str, Any], layout: dict[str, Any], layers: dict[str, Any]) -> Raw:
    features, values = _restored(elements["var"], layout["feature_columns"]), elements["X"]
    matrix = Matrix.of(values.toarray() if sparse.issparse(values) else values, layers)
    if matrix.holds_genotypes and "fill" in features:
        matrix = replace(matrix, fill=features.pop("fill").to_numpy())
    gene_sets = None
    if layout["gene_sets"] is not None:
        membership = sparse.csc_array(elements["varm"]["gene_sets"]).sorted_indices()
        gene_sets = GeneSets(membership=membership, **layout["gene_sets"])
    return Raw(matrix, features, gene_sets)


def _filled(matrix: Matrix, layer: str = "") -> NDArray[Any]:
    """Every row as stored numbers. Mixed genotypes are rounded; their exact values follow from `obsp`."""
    source = matrix.layers[layer] if layer else matrix.values
    count = len(matrix.rows)
    if matrix.mix is None:
        return source if count == len(source) else source[matrix.rows]
    memory.require(
        math.prod(matrix.shape) * source.itemsize, "writing the synthetic rows", "Ask for more memory."
    )
    filled = np.empty(matrix.shape, source.dtype)
    filled[:count] = source if count == len(source) else source[matrix.rows]
    for columns, block in matrix.take(np.arange(len(filled)) >= count).blocks(layer=layer):
        if source.dtype == np.int8:
            block = np.nan_to_num(np.rint(block).clip(0, 2), nan=-1)
        filled[count:, columns[0] : columns[-1] + 1] = block
    return filled


def _square_mix(matrix: Matrix) -> sparse.csr_array | None:
    if matrix.mix is None:
        return None
    weights = matrix.mix[:, matrix.rows]
    if weights.nnz < matrix.mix.nnz:
        return None  # a parent has left the dataset, so the rows must stand on their own values
    square = sparse.csr_array(sparse.vstack([sparse.csr_array((len(matrix.rows),) * 2), weights]))
    square.resize((matrix.shape[0],) * 2)
    return square


def _with_mix(matrix: Matrix, square: Any) -> Matrix:
    if square is None:
        return matrix
    square = sparse.csr_array(square)
    is_mixed = np.isclose(square.sum(axis=1), 1)
    count = int((~is_mixed).sum())
    if is_mixed[:count].any() or not is_mixed.any():
        return matrix  # another program has reordered or dropped rows
    layers = {name: layer[:count] for name, layer in matrix.layers.items()}
    values = matrix.values[:count].copy()  # a view would keep the mixed rows in memory
    return Matrix(values, np.arange(count), square[count:, :count], matrix.fill, layers)


def _key(column: str) -> str:
    """The HDF5 name for a user's column name, which differs only where HDF5 or AnnData forbid it."""
    if column in ("", ".", "_index") or "/" in column or not column.isprintable():
        return "%" + quote(column, safe=" ")
    return column


def _storable(table: pd.DataFrame) -> pd.DataFrame:
    """Only encodings that every AnnData reader knows: plain numbers, and categories of plain strings."""
    columns: dict[str, Any] = {}
    for name, column in table.items():
        if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
            columns[_key(name)] = column.to_numpy()
        elif pd.api.types.is_numeric_dtype(column):
            columns[_key(name)] = column.to_numpy(float, na_value=np.nan)
        else:
            codes, levels = pd.factorize(column.astype(object).map(str, na_action="ignore"), sort=True)
            columns[_key(name)] = pd.Categorical.from_codes(codes, pd.Index(levels, dtype=object))
    return pd.DataFrame(columns, index=pd.Index(table.index, dtype=object).rename(None))


def _restored(table: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """Text comes back as plain objects, as it was before saving, so that both behave alike."""
    categorical = [name for name, dtype in table.dtypes.items() if isinstance(dtype, pd.CategoricalDtype)]
    table = table.astype(dict.fromkeys(categorical, object))
    return table.rename(columns={_key(name): name for name in names})
