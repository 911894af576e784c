"""Check a dataset that another program may have edited. An edit either works, or is named."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData

from pathsieve.data import Dataset
from pathsieve.errors import UserError, examples

_MARKS = {"obs": ("synthetic", "excluded"), "var": ("eligible", "candidate", "selected")}
_REMEDY = "Make the edit again and keep that"


def fingerprints(data: Dataset) -> dict[str, str]:
    """Digests of all that must stay as it is, once a step has learned from it."""
    if not any(record.basis != "nothing" or record.state for record in data.steps):
        return {}
    outcome = data.y if data.design.outcome in data.samples else np.zeros(0)
    return {
        "samples": _digest(data.samples.index),
        "features": _digest(data.features.index),
        "held-out samples": _digest(data.samples["split"]),
        "outcomes": _digest(np.nan_to_num(outcome).ravel().tolist()),
    }


def require_parts(adata: AnnData, layout: Mapping[str, Any], source: str) -> None:
    lost = ["X"] * (adata.X is None) + ["obs['split']"] * ("split" not in adata.obs)
    for slot, marks in _MARKS.items():
        table = getattr(adata, slot)
        lost += [f"{slot}[{name!r}]" for name in marks if name not in table or table[name].dtype != bool]
    lost += ["varm['gene_sets']"] * bool(layout["X"]["gene_sets"] and "gene_sets" not in adata.varm)
    if layout["raw"] and "raw" not in adata.uns["pathsieve"]:
        lost += ["raw"] * (adata.raw is None or "eligible" not in adata.raw.var)
    if lost:
        raise UserError(
            f"{source} was edited, and has lost {', '.join(lost)}. {_REMEDY}; if you concatenate files, "
            "do so with merge='same'."
        )
    for what, names in (("samples", adata.obs_names), ("features", adata.var_names)):
        if not names.is_unique:
            repeated = examples(names[names.duplicated()].unique())
            raise UserError(f"{source} was edited, and several {what} are now named {repeated}. Rename them.")


def require_sound(data: Dataset, expected: Mapping[str, str], source: str) -> None:
    if problem := _problem(data, expected):
        raise UserError(f"{source} was edited, and {problem}")


def _problem(data: Dataset, expected: Mapping[str, str]) -> str:
    design, samples = data.design, data.samples
    outcome = [name for name in (design.outcome, design.event) if name]
    if lost := [
        name for name in (*outcome, design.group, *design.covariates) if name and name not in samples
    ]:
        return f"has lost the sample column {examples(lost)}, which its design uses. {_REMEDY}."
    found = fingerprints(data)
    if changed := next((what for what in expected if found.get(what) != expected[what]), None):
        return (
            f"its {changed} are no longer those that its steps learned with, so results would be wrong. "
            "Make the edit on the imported file, and run the steps again."
        )
    if not samples["split"].isin(["train", "test"]).all():
        return "its column `split` must hold only 'train' and 'test'."
    if outcome and (unknown := samples.index[_is_unknown(data) & (samples["split"] == "train")]).size:
        return f"the samples {examples(unknown)} have no usable {design.outcome!r}. Remove them."
    if (crossing := np.intersect1d(data.training.groups, data.held_out.groups)).size:
        return f"the {design.group} {examples(crossing)} is on both sides of the split. Keep each on one."
    if (infinite := np.isinf(data.matrix.values).any(axis=0)).any():
        return f"the features {examples(data.features.index[infinite])} hold infinite values. Make them NaN."
    return ""


def _is_unknown(data: Dataset) -> Any:
    return pd.DataFrame(data.y).isna().any(axis=1).to_numpy()


def _digest(items: Iterable[object]) -> str:
    return hashlib.sha256("\0".join(map(str, items)).encode()).hexdigest()[:16]
