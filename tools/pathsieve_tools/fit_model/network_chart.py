"""A model's strongest interactions, drawn as a network."""

from typing import Any

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats
from pathsieve.data import Dataset
from pathsieve.data.gene_names import symbols
from pathsieve.reporting import Figure
from pathsieve.reporting.drawing import BLUE, ORANGE, PALE, by_sign, clipped

_MOST_EDGES = 25


def network_figure(edges: pd.DataFrame, data: Dataset) -> Figure:
    edges, names = edges.drop_duplicates(["source", "target"]).head(_MOST_EDGES), symbols(data.features)
    edges = edges.assign(
        **{end: [names.get(name, name) for name in edges[end]] for end in ("source", "target")}
    )
    caption = (
        f"The {len(edges)} interactions with the largest weights. A node's size shows its main effect and an "
        "edge's width its weight; orange is positive, blue negative, and squares are covariates."
    )
    return Figure("network", "Interaction network", caption, edges, _network, 3.6, wide=True)


def _network(axes: Any, edges: pd.DataFrame) -> None:
    sides = [edges.set_index(side)[f"{side}_effect"] for side in ("source", "target")]
    effect = pd.concat(sides).groupby(level=0, sort=False).first()
    first, second = (effect.index.get_indexer(edges[side]) for side in ("source", "target"))
    place = _spring_layout(len(effect), first, second)
    strength = edges["per_sd"].abs() / edges["per_sd"].abs().max()
    for a, b, value, width in zip(first, second, edges["per_sd"], strength, strict=True):
        axes.plot(
            *place[[a, b]].T,
            color=ORANGE if value > 0 else BLUE,
            linewidth=0.4 + 4 * width,
            alpha=0.45,
            zorder=1,
        )
    relative = (effect / (effect.abs().max() or 1)).to_numpy()
    is_covariate = effect.index.isin(edges["target"][edges["interaction"] == "gene-environment"])
    for rows, marker in ((~is_covariate, "o"), (is_covariate, "s")):
        colours = np.where(relative[rows] == 0, PALE, by_sign(relative[rows]))
        axes.scatter(
            *place[rows].T,
            s=30 + 400 * np.abs(relative[rows]),
            c=colours,
            marker=marker,
            edgecolors="white",
            zorder=2,
        )
    for name, xy, size in zip(effect.index, place, np.abs(relative), strict=True):
        lift = np.sqrt(30 + 400 * size) / 2 + 1
        axes.annotate(
            clipped(name, 22), xy, xytext=(0, lift), textcoords="offset points", ha="center", size=7
        )
    axes.margins(0.08)
    axes.set_axis_off()


def _spring_layout(count: int, first: Any, second: Any) -> Floats:
    """Fruchterman and Reingold's layout, with a pull to the centre that keeps separate parts in view."""
    place = np.random.default_rng(0).normal(size=(count, 2))
    linked = np.zeros((count, count))
    linked[first, second] = linked[second, first] = 1
    for heat in np.linspace(0.5, 0.005, 200):
        apart = place[:, None] - place[None]
        distance = np.maximum(np.linalg.norm(apart, axis=2), 0.01)
        force = (apart * (1 / distance**2 - 0.5 * linked * distance)[:, :, None]).sum(axis=1) - 0.8 * place
        place += heat * force / np.maximum(np.linalg.norm(force, axis=1, keepdims=True), 1)
    return place
