"""Turn learned state into JSON text and numbered arrays, and back. Nothing here can run code."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from pathsieve.base.attachment import Attachment


def pack(value: Any) -> dict[str, Any]:
    """A tree of dicts and lists as `{"json": text, "arrays": {number: array}}`."""
    arrays: dict[str, Any] = {}

    def keep(array: Any) -> str:
        arrays[str(len(arrays))] = array
        return str(len(arrays) - 1)

    def encode(item: Any) -> Any:
        if isinstance(item, np.generic) or (isinstance(item, np.ndarray) and item.ndim == 0):
            return item.item()
        if isinstance(item, Mapping):
            return dict(item)
        if isinstance(item, Attachment):
            return {"$attachment": item.name, "content": keep(np.frombuffer(item.content, np.uint8))}
        if isinstance(item, pd.DataFrame):
            return {"$table": [[str(name), column] for name, column in item.items()]}
        if sparse.issparse(item):
            return {"$sparse": keep(sparse.csr_array(item))}
        if isinstance(item, np.ndarray | pd.Series | pd.Index):
            array = np.asarray(item)
            if array.dtype.kind in "biuf":
                return {"$array": keep(array)}
            return {"$text": np.where(pd.isna(array), None, array).tolist()}  # type: ignore[call-overload]
        raise TypeError(f"A {type(item).__name__} cannot be stored: use arrays, tables, text and numbers.")

    return {"json": json.dumps(value, default=encode), "arrays": arrays}


def unpack(packed: Mapping[str, Any]) -> Any:
    arrays = packed.get("arrays", {})  # concatenating drops an empty mapping

    def decode(item: dict[str, Any]) -> Any:
        match item:
            case {"$attachment": str(name), "content": key}:
                return Attachment(name, arrays[key].tobytes())
            case {"$table": list(columns)}:
                return pd.DataFrame(dict(columns))
            case {"$sparse": str(key)}:
                return sparse.csr_array(arrays[key])
            case {"$array": str(key)}:
                return arrays[key]
            case {"$text": list(values)}:
                return np.array(values, dtype=object)
        return item

    return json.loads(packed["json"], object_hook=decode)
