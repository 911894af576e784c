"""What the fitted model makes of each term, and its network of interactions."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats
from pathsieve.reporting import Evidence, Figure, Section, Table
from pathsieve.reporting.drawing import BLUE, ORANGE, bars, clipped, list_height
from pathsieve.results.tables import table_of

_MOST_BARS = 20
_MOST_EDGES = 40


def section(evidence: Evidence) -> Section:
    data = evidence.data
    importances = evidence.table("importances")
    tuning = Table("Tuning", evidence.table("tuning"), most=200, folded=True)
    text = [f"The model: {evidence.record.summary}."]
    if "coefficients" not in data.tables:
        if "importance" not in importances:
            return Section("Effects", [*text, "It has no effect sizes."], tables=[tuning])
        ranked = importances.sort_values("importance", ascending=False)
        top = ranked.head(_MOST_BARS)
        draw = partial(bars, names=top["term"], values=top["importance"], label="importance")
        caption = "How much the model leans on each term; it says nothing of direction."
        figure = Figure("Most important terms", caption, draw, list_height(len(top)), wide=True)
        return Section(
            "Effects", text, [figure], [Table("Importances", ranked, most=200, folded=True), tuning]
        )

    terms = data.tables["coefficients"]
    terms = terms[terms["kind"] != "intercept"].sort_values("per_sd", key=abs, ascending=False)
    text.append(
        "Effects are adjusted for one another and shrunk towards zero. They rank the terms of this model; "
        "they are not tests, and a gene that is left out may just be redundant."
    )
    figures, top = [], terms.head(_MOST_BARS)
    if len(top):
        unit = data.kind.scale or clipped(data.design.outcome, 30)
        draw = partial(
            bars, names=top["term"], values=top["per_sd"], label=f"change in {unit} for one SD of the term"
        )
        raised = (
            f"the odds of {data.design.positive}"
            if data.kind.has_classes
            else f"the {unit.removeprefix('log ')}"
        )
        caption = f"Blue terms raise {raised}, and orange ones lower it."
        figures.append(Figure("Largest effects", caption, draw, list_height(len(top)), wide=True))
    if "model" in data.has and (terms["kind"] == "interaction").any():
        caption = (
            f"Up to {_MOST_EDGES} of the strongest interactions. A node's size shows its main effect and "
            "an edge's "
            "width its strength; blue is positive, orange negative, and squares are covariates."
        )
        edges = table_of(data, "network").head(_MOST_EDGES)
        figures.append(Figure("Interaction network", caption, partial(_network, edges=edges), 5.2, wide=True))
    tables = [Table("Effects in the data's own units", terms, most=200, folded=True), tuning]
    return Section("Effects", text, figures, tables)


def _network(axes: Any, edges: pd.DataFrame) -> None:
    sides = [edges.set_index(side)[f"{side}_effect"] for side in ("source", "target")]
    effect = pd.concat(sides).groupby(level=0, sort=False).first()
    first, second = (effect.index.get_indexer(edges[side]) for side in ("source", "target"))
    place = _spring_layout(len(effect), first, second)
    strength = edges["per_sd"].abs() / edges["per_sd"].abs().max()
    for a, b, value, width in zip(first, second, edges["per_sd"], strength, strict=True):
        axes.plot(
            *place[[a, b]].T,
            color=BLUE if value > 0 else ORANGE,
            linewidth=0.4 + 4 * width,
            alpha=0.45,
            zorder=1,
        )
    relative = (effect / (effect.abs().max() or 1)).to_numpy()
    is_covariate = effect.index.isin(edges["target"][edges["interaction"] == "gene-environment"])
    for rows, marker in ((~is_covariate, "o"), (is_covariate, "s")):
        colours = np.where(relative[rows] > 0, BLUE, np.where(relative[rows] < 0, ORANGE, "#cccccc"))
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
