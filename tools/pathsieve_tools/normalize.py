"""Put the features on another scale."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pathsieve.declare import Context, Option, step
from pathsieve.errors import UserError, examples

if TYPE_CHECKING:
    from pathsieve.base.arrays import Floats
    from pathsieve.data import Dataset
    from pathsieve.steps import Learned

_DONE = {
    "log2": "took log2(value + {pseudocount:g})",
    "cpm": "scaled each sample to counts per million",
    "z-score": "gave each feature mean 0 and SD 1 in the training samples",
    "min-max": "scaled each feature to run from 0 to 1 in the training samples",
    "rank": "replaced each value by its rank within its sample, from 0 to 1",
    "none": "left the values as they are",
}


def _makes(options: Mapping[str, Any]) -> tuple[str, ...]:
    return {"cpm": (), "rank": ("log_scale", "ranks")}.get(options["method"], ("log_scale",))


def _removes(options: Mapping[str, Any]) -> tuple[str, ...]:
    return ("log_scale",) if options["method"] == "cpm" else ()


@step(example="split | normalize --method z-score", makes=_makes, removes=_removes, roles=("prepares",))
def normalize(
    train: Dataset,
    context: Context,
    *,
    method: Annotated[
        Literal["log2", "cpm", "z-score", "min-max", "rank", "none"],
        Option(
            "log2, counts per million and within-sample rank look at one sample at a time. z-score and "
            "min-max scale each feature by the training samples. none vouches for the present scale."
        ),
    ] = "log2",
    pseudocount: Annotated[
        float,
        Option("Added before the logarithm.", minimum=0, exclusive=True, only_for={"method": ("log2",)}),
    ] = 1.0,
) -> Learned:
    """Put the features on another scale.

    For raw counts use cpm and then log2. Within-sample ranks carry over best to a cohort from
    another platform. Missing values stay missing.
    """
    import warnings

    import numpy as np

    from pathsieve.steps import Learned

    if train.matrix.holds_genotypes:
        raise UserError("Genotypes need no normalising: models standardise them. Leave this step out.")
    summary = _DONE[method].format(pseudocount=pseudocount)
    state: dict[str, Any] = {"method": method, "pseudocount": pseudocount}
    if method not in ("z-score", "min-max"):
        if method == "log2" and np.nanmax(train.matrix.read(), initial=0) < 30:
            context.warn("No value reaches 30, so the data may be on a log scale already.")
        inputs = train.features.index.tolist() if method in ("cpm", "rank") else []
        return Learned(summary, "nothing", state=state, inputs=inputs)

    values = train.real.matrix.read()
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # a feature with no value
        center = np.nanmean(values, axis=0) if method == "z-score" else np.nanmin(values, axis=0)
        scale = (
            np.nanstd(values, axis=0, ddof=1) if method == "z-score" else np.nanmax(values, axis=0) - center
        )
    scale = np.where(scale > 1e-10 * np.abs(center), scale, 1)
    return Learned(summary, "features", state={**state, "center": np.nan_to_num(center), "scale": scale})


@normalize.applies
def _rescale(data: Dataset, state: Mapping[str, Any]) -> Dataset:
    import numpy as np

    method = state["method"]
    if method == "none":
        return data
    values = data.matrix.read()
    if method in ("log2", "cpm") and (negative := (values < 0).any(axis=0)).any():
        raise UserError(
            f"{method} needs values of 0 or more, and {examples(data.features.index[negative], 3)} have "
            "negative ones. These data are probably normalised already: leave this step out."
        )
    if method == "log2":
        values += state["pseudocount"]
        np.log2(values, out=values)
    elif method == "cpm":
        totals = np.nansum(values, axis=1, keepdims=True)
        if (empty := totals[:, 0] == 0).any():
            raise UserError(f"The samples {examples(data.samples.index[empty])} have no counts. Remove them.")
        values *= 1e6 / totals
    elif method == "rank":
        _rank_rows(values)
    else:
        values -= state["center"]
        values /= state["scale"]
    return data.with_values(values)


def _rank_rows(values: Floats) -> None:
    """Replace each row by its mid-ranks over the number of values that it has."""
    import numpy as np

    for row in values:
        present = ~np.isnan(row)
        _, level, counts = np.unique(row[present], return_inverse=True, return_counts=True)
        row[present] = (np.cumsum(counts) - (counts - 1) / 2)[level] / len(level)
