"""The file format: a dataset as an AnnData, and back."""

import math
from dataclasses import asdict, replace
from typing import Any
from urllib.parse import quote, unquote

import numpy as np
import pandas as pd
from anndata import AnnData
from numpy.typing import NDArray
from scipy import sparse

from pathsieve.base import memory
from pathsieve.data import Dataset, Design, Extras, GeneSets, Matrix, Raw, StepRecord
from pathsieve.errors import UserError
from pathsieve.storage import edits
from pathsieve.storage.packing import pack, unpack
from pathsieve.storage.versions import FORMAT_VERSION, upgraded

_OWN_RAW = "pathsieve_raw"  # in `obsm`, where another program's data take up `raw`


def to_anndata(data: Dataset) -> AnnData:
    """It shares the dataset's values."""
    obs = _storable(data.samples)
    main, layout = _feature_elements(data.matrix, data.features, data.gene_sets)
    slots: dict[str, Any] = {"obsm": {}, "obsp": {}, "varm": {}, "layers": {}, "uns": {}, "raw": None}
    slots |= data.extras.aligned(obs.index, main["var"].index) if data.extras else {}
    if theirs := slots.pop("var", {}):
        apart = {name: f"{name} (imported)" for name in (*main["var"], "fill")}
        main["var"] = main["var"].join(_storable(pd.DataFrame(theirs).rename(columns=apart)))
    slots["varm"] |= main["varm"]
    slots["layers"] |= {name: _filled(data.matrix, name) for name in data.matrix.layers}
    if (mix := _square_mix(data.matrix)) is not None:
        slots["obsp"]["mix"] = mix
    own: dict[str, Any] = {"format_version": FORMAT_VERSION}
    raw_layout = None
    if data.raw is not None:
        raw, raw_layout = _feature_elements(data.raw.matrix, data.raw.features, data.raw.gene_sets)
        raw_layout["layers"] = {name: _filled(data.raw.matrix, name) for name in data.raw.matrix.layers}
        if slots["raw"] is None:
            slots["raw"] = raw
        else:
            slots["obsm"][_OWN_RAW], own["raw"] = raw.pop("X"), raw
    entries = {
        "design": asdict(data.design),
        "layout": {
            "sample_columns": list(data.samples.columns),
            "layers": list(data.matrix.layers),
            "X": layout,
            "raw": raw_layout,
            "fingerprints": edits.fingerprints(data),
        },
        "interactions": data.interactions,
        "steps": [vars(record) for record in data.steps],
        "tables": list(data.tables.items()),
    }
    slots["uns"]["pathsieve"] = own | {name: pack(entry) for name, entry in entries.items()}
    return AnnData(main["X"], obs, main["var"], **slots)


def from_anndata(adata: AnnData, source: str, *, is_untouched: bool = False) -> Dataset:
    """Unless it `is_untouched` since we wrote it, it is checked for edits that would give wrong results."""
    if "pathsieve" not in adata.uns:
        raise UserError(
            f"{source} was not written by pathsieve, or has lost uns['pathsieve']. "
            "Bring it in with `pathsieve import --expression`."
        )
    own = adata.uns["pathsieve"]
    entries = {
        name: unpack(own[name])
        for name in ("design", "layout", "interactions", "steps", "tables")
        if name in own
    }
    entries = upgraded(entries, int(own["format_version"]), source)
    layout = entries["layout"]
    if not is_untouched:
        edits.require_parts(adata, layout, source)
    layers = {
        name: _dense(adata.layers[name])
        for name in {*layout["layers"], "copy_number"}
        if name in adata.layers
    }
    main = _features({"X": adata.X, "var": adata.var, "varm": adata.varm}, layout["X"], layers)
    raw = None
    if layout["raw"]:
        parts = (
            {**own["raw"], "X": adata.obsm[_OWN_RAW]}
            if "raw" in own
            else {name: getattr(adata.raw, name) for name in ("X", "var", "varm")}
        )
        raw = _features(parts, layout["raw"], layout["raw"]["layers"])
    ours = {
        "layers": layers,
        "obsp": ["mix"],
        "varm": ["gene_sets"],
        "obsm": [_OWN_RAW],
        "var": adata.var.columns,
    }
    data = Dataset(
        matrix=_with_mix(main.matrix, adata.obsp.get("mix")),
        samples=_restored(adata.obs, layout["sample_columns"]),
        features=main.features,
        design=Design(**entries["design"]),
        gene_sets=main.gene_sets,
        interactions=tuple((first, second) for first, second in entries["interactions"]),
        steps=tuple(StepRecord(**record) for record in entries["steps"]),
        tables=dict(entries["tables"]),
        raw=raw,
        extras=Extras.of(adata, ours | {"raw": ["X"] * (raw is not None and "raw" not in own)}),
    )
    if not is_untouched:
        edits.require_sound(data, layout["fingerprints"], source)
    return data


def _dense(values: Any) -> NDArray[Any]:
    return values.toarray() if sparse.issparse(values) else np.asarray(values)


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
    matrix = Matrix.of(_dense(values), layers, variants="counted_allele" in features)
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


_SLASH = "\N{DIVISION SLASH}"  # looks like one, so that lists of the columns read well


def _key(column: str) -> str:
    """The HDF5 name for a user's column name, which differs only where HDF5 or AnnData forbid it."""
    if column in ("", ".", "_index") or _SLASH in column or not column.isprintable():
        return _escaped(column)
    return column.replace("/", _SLASH)


def _escaped(column: str) -> str:
    return "%" + quote(column, safe=" ")


def column_of_key(key: str) -> str:
    """The name of a column that another program, such as Galaxy, read from the file."""
    plain = unquote(key[1:])
    is_escaped = key == _escaped(plain) and _key(plain) != plain
    return plain if is_escaped else key.replace(_SLASH, "/")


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
    keys = {_escaped(name): name for name in names if "/" in name}  # as format 1 had them
    keys |= {_key(name): name for name in names}
    return table.rename(columns=keys).set_axis(pd.Index(list(table.index)))
