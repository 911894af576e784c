"""Choose what to do with each assay, and learn it from the training samples."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from pathsieve.base.arrays import Floats
from pathsieve.data import Dataset, profiles, scales
from pathsieve.data.counts import learn_log_cpm
from pathsieve.declare import Context
from pathsieve.errors import UserError
from pathsieve.steps import Learned
from pathsieve_tools.normalize import batches
from pathsieve_tools.normalize.applying import rescaled

_DONE = {
    "log2": "took log2(value + {pseudocount:g})",
    "tmm": "took log2 counts per million with TMM library sizes, "
    "and kept {kept:,} of {all:,} genes as expressed",
    "batch": "evened out the mean and spread of each feature between the levels of {batch!r}",
    "cpm": "scaled each sample to counts per million",
    "z-score": "gave each feature mean 0 and SD 1 in the training samples",
    "min-max": "scaled each feature to run from 0 to 1 in the training samples",
    "rank": "replaced each value by its rank within its sample, from 0 to 1",
}
_TAKES: dict[str, tuple[scales.Scale, ...]] = {
    "tmm": ("counts",),
    "cpm": ("counts", "unlogged"),
    "log2": ("counts", "unlogged"),
}
_ONE_SAMPLE_AT_A_TIME = {"log2", "cpm", "rank"}


@dataclass(frozen=True)
class Request:
    method: str
    pseudocount: float
    min_count: float
    min_share: float
    batch: str | None
    check_scale: bool


def learned(train: Dataset, request: Request, context: Context) -> Learned:
    if train.matrix.holds_genotypes:
        raise UserError("Genotypes need no normalising: models standardise them. Leave this step out.")
    if (request.method == "batch") != (request.batch is not None):
        raise UserError("--method batch and --batch, which names the column of batches, go together.")
    real, methods = train.real, _methods(train, request)
    levels = batches.training_levels(train, request.batch, context) if request.batch else None
    state: dict[str, Any] = {"parts": [], "private": {}}
    expressed, read = np.ones(len(real.features), bool), np.zeros(len(real.features), bool)
    done = []
    for assay, method in methods.items():
        columns = real.assays[assay]
        part: dict[str, Any] = {"assay": assay, "method": method, "pseudocount": request.pseudocount}
        if method == "tmm":
            rule, state["private"][assay] = learn_log_cpm(real, columns, request.min_count, request.min_share)
            part |= rule
            expressed[columns] = rule["expressed"]
        elif levels is not None:
            part |= batches.learned(real.matrix.read(columns), levels)
        elif method in ("z-score", "min-max"):
            part |= _center_and_scale(real.matrix.read(columns), method)
        read[columns] = method in ("tmm", "cpm", "rank")
        state["parts"].append(part)
        summary = _DONE[method].format(**vars(request), kept=expressed[columns].sum(), all=len(columns))
        done.append(f"{assay}: {summary}" if len(real.assays) > 1 else summary)

    if levels is not None:
        state["batches"] = sorted(set(levels))
    if not context.is_replay:
        state |= profiles.after_step(real, lambda rows: rescaled(rows, state))
    candidate = real.features["candidate"].to_numpy() & expressed
    return Learned(
        "; ".join(done) or "left the values as they are",
        "nothing" if _ONE_SAMPLE_AT_A_TIME.issuperset(methods.values()) else "features",
        state=state,
        inputs=real.features.index[read & expressed].tolist(),
        features={} if expressed.all() else {"candidate": candidate},
    )


def _methods(train: Dataset, request: Request) -> dict[str, str]:
    """By assay, for those that are to change."""
    method = request.method
    if method == "none":
        return {}
    if method == "auto":
        return scales.normalizations(train.matrix, train.assays)
    if method not in _TAKES or not request.check_scale:
        return dict.fromkeys(train.assays, method)
    found = scales.scales_of(train.matrix, train.assays)
    fitting = [name for name, scale in found.items() if scale in _TAKES[method]]
    if not (fitting := fitting or [name for name, scale in found.items() if scale == "unclear"]):
        instead = "Use --method log2" if "unlogged" in found.values() else "Leave this step out"
        raise UserError(
            f"--method {method} is for {scales.WORDS[_TAKES[method][-1]]}, and these look like "
            f"{scales.WORDS['unlogged' if 'unlogged' in found.values() else 'logged']}. {instead}, or pass "
            "--no-check-scale if you know better."
        )
    return dict.fromkeys(fitting, method)


def _center_and_scale(values: Floats, method: str) -> dict[str, Floats]:
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # a feature with no value
        if method == "z-score":
            center, scale = np.nanmean(values, axis=0), np.nanstd(values, axis=0, ddof=1)
        else:
            center = np.nanmin(values, axis=0)
            scale = np.nanmax(values, axis=0) - center
    return {"center": np.nan_to_num(center), "scale": np.where(scale > 1e-10 * np.abs(center), scale, 1)}
