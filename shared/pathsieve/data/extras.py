"""What another program put in an AnnData. No tool reads it, and it comes out again with every result."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

# For each of AnnData's mappings, what its entries' axes stand for.
_AXES = {"obsm": "s", "obsp": "ss", "varm": "f", "varp": "ff", "layers": "sf", "uns": "", "var": "f"}
REPLACED = "replaced_features"


@dataclass(frozen=True, eq=False)
class Extras:
    """Entries stay as they came, with the names that they came under, so steps need not keep them in line."""

    samples: pd.Index
    features: pd.Index
    entries: Mapping[str, Mapping[str, Any]]  # by the names in `_AXES`
    raw: Mapping[str, Any] | None  # X, var and varm

    @classmethod
    def of(cls, adata: Any, without: Mapping[str, Collection[str]] | None = None) -> Extras | None:
        """All of an AnnData but X, obs and the entries `without`, such as `{"layers": ["counts"]}`.

        Leave out its `raw` with `{"raw": ["X"]}`. If samples or features were renamed, `replace` their names.
        """
        without = {"uns": ["pathsieve"], **(without or {})}
        entries = {
            slot: {
                key: value
                for key, value in getattr(adata, slot).items()
                if key not in (None, *without.get(slot, ()))
            }
            for slot in _AXES
        }
        has_raw = adata.raw is not None and not without.get("raw")
        raw = {"X": adata.raw.X, "var": adata.raw.var, "varm": dict(adata.raw.varm)} if has_raw else None
        return cls(adata.obs_names, adata.var_names, entries, raw) if raw or any(entries.values()) else None

    def aligned(self, samples: pd.Index, features: pd.Index) -> dict[str, Any]:
        """AnnData's arguments for these rows and columns. New ones, such as synthetic rows, are blank."""
        axes = {"s": (self.samples, samples), "f": (self.features, features)}
        slots: dict[str, Any] = {slot: dict(entries) for slot, entries in self.entries.items()}
        of_features = {slot: slots[slot] for slot in _AXES if "f" in _AXES[slot] and slots[slot]}
        if of_features and not features.isin(self.features).any():  # as after scoring pathways
            names = {"obs_names": self.samples.to_numpy(object), "var_names": self.features.to_numpy(object)}
            columns = pd.DataFrame(of_features.pop("var", {}))
            slots["uns"][REPLACED] = {**names, **of_features, "var": columns}
            slots |= {slot: {} for slot in (*of_features, "var")}
        for slot, letters in _AXES.items():
            for axis, letter in enumerate(letters):
                slots[slot] = {key: _along(value, axis, *axes[letter]) for key, value in slots[slot].items()}
        return {**slots, "raw": self.raw and {**self.raw, "X": _along(self.raw["X"], 0, *axes["s"])}}


def _along(value: Any, axis: int, old: pd.Index, new: pd.Index) -> Any:
    if old.equals(new) and not isinstance(value, pd.DataFrame | pd.Series):
        return value
    places = pd.Series(np.arange(len(old)), old)[~old.duplicated()].reindex(new, fill_value=-1).to_numpy()
    if isinstance(value, pd.Series):
        return value.reset_index(drop=True).reindex(places).set_axis(new)
    if isinstance(value, pd.DataFrame):
        if (places < 0).any():  # AnnData cannot write a gap among plain strings or truth values
            with_gaps = {"b": "boolean", "O": "category"}
            value = value.astype(
                {name: with_gaps.get(kind.kind, kind) for name, kind in value.dtypes.items()}
            )
        return value.reset_index(drop=True).reindex(places).set_axis(new)
    if sparse.issparse(value):
        found = np.flatnonzero(places >= 0)
        picker = sparse.csr_matrix(
            (np.ones(len(found), value.dtype), (found, places[found])), (len(new), len(old))
        )
        return (value @ picker.T if axis else picker @ value).asformat(value.format)
    taken = np.take(value, places, axis)
    np.moveaxis(taken, axis, 0)[places < 0] = np.nan if taken.dtype.kind == "f" else taken.dtype.type()
    return taken
