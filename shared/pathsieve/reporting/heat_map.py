"""The heat map of pathways' scores by outcome."""

from typing import Any

import numpy as np
import pandas as pd

from pathsieve.data import Dataset
from pathsieve.data.pathway_names import readable_name
from pathsieve.reporting.content import Figure
from pathsieve.reporting.drawing import clipped, list_height, name_rows
from pathsieve.reporting.wording import outcome_groups
from pathsieve.stats.scaling import standardized


def heat_map_figure(name: str, scores: pd.DataFrame, data: Dataset) -> Figure:
    """Of pathways' scores, in columns, for the samples of `data`."""
    values, groups = standardized(scores.to_numpy()), outcome_groups(data)
    kind = data.design.kind
    # Within a class, samples go by their first score; otherwise by their time or value.
    within = values[:, 0] if kind is None or kind.has_classes else data.y.reshape(len(values), -1)[:, 0]
    order = (
        np.lexsort((within, pd.factorize(groups, sort=True)[0]))
        if kind is None or not kind.has_free_scale
        else np.argsort(within)
    )
    rows = pd.DataFrame(values.round(3), columns=scores.columns.map(readable_name))
    rows.insert(0, "group", groups.to_numpy(), allow_duplicates=True)
    rows.insert(0, "sample", data.samples.index, allow_duplicates=True)
    caption = (
        "Each column is a sample, grouped by outcome and sorted within it. Scores are scaled within "
        "each pathway."
    )
    height = list_height(scores.shape[1]) + 0.3 * (groups.nunique() > 3)
    return Figure(name, "Pathway scores", caption, rows.iloc[order], _heat_map, height, wide=True)


def _heat_map(axes: Any, rows: pd.DataFrame) -> None:
    """`rows` has `sample`, `group`, then a column of standardised scores for each row of the map."""
    scores = rows.iloc[:, 2:]
    image = axes.imshow(
        scores.to_numpy().T, aspect="auto", cmap="RdBu_r", vmin=-3, vmax=3, interpolation="none"
    )
    name_rows(axes, scores.columns)
    counts = rows.groupby(rows.iloc[:, 1], sort=False).size()
    slant = {"rotation": 30, "ha": "right"} if len(counts) > 3 else {}
    axes.set_xticks(counts.cumsum() - counts / 2 - 0.5, [clipped(name, 24) for name in counts.index], **slant)
    axes.vlines(counts.cumsum().iloc[:-1] - 0.5, -0.5, scores.shape[1] - 0.5, color="black", linewidth=1)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    key = axes.inset_axes((1.02, 0, 0.02, 1))
    key.imshow(np.linspace(3, -3, 31)[:, None], image.cmap, image.norm, aspect="auto", interpolation="none")
    key.set(xticks=[], yticks=(0, 15, 30), yticklabels=("+3 SD", "0", "-3 SD"), frame_on=False)
    key.tick_params(left=False, labelleft=False, labelright=True, pad=1)
