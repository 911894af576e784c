"""The colours of the figures, and the few kinds of chart that several sections use."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats, Mask

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, PINK, SKY, AMBER = "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#56b4e9", "#e69f00"
GREY, PALE = "#7f868d", "#c3c8cd"
PALETTE = (BLUE, ORANGE, GREEN, PINK, SKY, AMBER, GREY, "#000000")
_FEWEST_THINNED = 1000


def clipped(name: object, length: int = 48) -> str:
    text = " ".join(str(name).split())
    return text if len(text) <= length else text[: length - 1] + "…"


def list_height(count: int) -> float:
    return 0.6 + 0.17 * max(count, 2)


def by_sign(values: Any) -> Any:
    """Orange for up and blue for down, in every figure."""
    return np.where(np.asarray(values) < 0, BLUE, ORANGE)


def name_rows(axes: Any, names: Sequence[object], length: int = 56) -> Floats:
    """Label one row for each name, the first at the top, and give the rows' positions."""
    positions = np.arange(len(names), dtype=float)
    axes.set(yticks=[], ylim=(len(names) - 0.4, -0.6))
    for position, name in zip(positions, names, strict=True):  # ticks take thrice as long
        axes.text(
            -0.012,
            position,
            clipped(name, length),
            transform=axes.get_yaxis_transform(),
            ha="right",
            va="center",
        )
    return positions


def bars(axes: Any, rows: pd.DataFrame, label: str) -> None:
    """Horizontal bars, named by the first column and as long as the second."""
    names, values = rows.iloc[:, 0], rows.iloc[:, 1]
    axes.barh(name_rows(axes, names), values, color=by_sign(values), height=0.7)
    axes.set_xlabel(label)


def intervals(axes: Any, rows: pd.DataFrame, label: str, colours: Any, null: float | None) -> None:
    """A forest plot, named by the first column, of the second between `low` and `high`."""
    positions = name_rows(axes, rows.iloc[:, 0])
    axes.hlines(positions, rows["low"], rows["high"], colors=colours, linewidth=1.5)
    axes.scatter(rows.iloc[:, 1], positions, c=colours, s=18, zorder=3)
    if null is not None:
        axes.axvline(null, color=GREY, linestyle=":", linewidth=1)
    axes.set_xlabel(label)


def guide(axes: Any, x: Any, y: Any, **style: Any) -> None:
    """A dotted line to compare with."""
    axes.plot(x, y, ":", color=GREY, linewidth=1, **style)


def uncrowded(x: Any, y: Any, across: int = 90, up: int = 70) -> Mask:
    """One point of each cell of a fine grid: the rest would only overprint it, and bloat the file."""
    place = pd.DataFrame({"x": np.asarray(x, float), "y": np.asarray(y, float)})
    cells = ((place - place.min()) / (place.max() - place.min()) * np.array([across, up])).round()
    return ~cells.duplicated().to_numpy() | (len(place) < _FEWEST_THINNED)


def points(axes: Any, x: Any, y: Any, **style: Any) -> None:
    drawn = uncrowded(x, y)
    style = {"marker": "o", "markersize": 3.2, "alpha": 0.75, "markeredgewidth": 0, **style}
    axes.plot(np.asarray(x)[drawn], np.asarray(y)[drawn], linestyle="", **style)


def grouped_points(axes: Any, rows: pd.DataFrame, by: str) -> None:
    """Samples in their first two principal components, coloured by a column; small groups on top."""
    groups = list(enumerate(rows.groupby(by)))
    for number, (name, group) in groups:
        style = {"color": PALETTE[number % len(PALETTE)], "marker": "os^"[number // len(PALETTE) % 3]}
        points(axes, group["pc1"], group["pc2"], label=name, zorder=3 - len(group) / len(rows), **style)
    axes.set(xlabel="component 1", ylabel="component 2", xticks=[], yticks=[])
    if 1 < len(groups) <= 12:
        legend(axes, loc="upper left", bbox_to_anchor=(1, 1), length=18, handletextpad=0, borderaxespad=0)


def legend(axes: Any, length: int = 36, **style: Any) -> None:
    """matplotlib drops labels that start with an underscore unless they are given outright."""
    labelled = [line for line in axes.lines if not line.get_label().startswith("_child")]
    axes.legend(labelled, [clipped(line.get_label(), length).lstrip("_") for line in labelled], **style)


def survival_curves(axes: Any, rows: pd.DataFrame, time: str, colours: Sequence[str] = PALETTE) -> None:
    """Kaplan-Meier curves by `group`, with bands, censor marks and, below, the numbers at risk."""
    end = rows["time"].max() or 1.0
    axes.set(xlim=(0, 1.02 * end), ylim=(0, 1.02), xlabel=clipped(time, 30), ylabel="share without the event")
    ticks = [tick for tick in axes.xaxis.get_major_locator().tick_values(0, end) if 0 <= tick <= end]
    axes.set_xticks(ticks)

    def below(text: str, x: float, line: int, left: float = 0, **style: Any) -> None:
        place = {"xycoords": axes.get_xaxis_transform(), "textcoords": "offset points"}
        axes.annotate(text, (x, 0), (-left, -38 - 10 * line), annotation_clip=False, **place, **style)

    below("at risk", 0, 0, 14, ha="right", color=GREY)
    for number, (name, curve) in enumerate(rows.groupby("group", sort=False)):
        colour, censored = colours[number % len(colours)], curve[curve["censored"] > 0]
        axes.step(curve["time"], curve["survival"], where="post", color=colour)
        band = {"step": "post", "color": colour, "alpha": 0.13, "linewidth": 0}
        axes.fill_between(curve["time"], curve["low"], curve["high"], **band)
        points(axes, censored["time"], censored["survival"], color=colour, marker="|", markeredgewidth=0.7)
        below(clipped(name, 22), 0, number + 1, 14, ha="right", color=colour)
        at_risk = np.append(curve["at_risk"], 0)[curve["time"].searchsorted(ticks)]
        for tick, count in zip(ticks, at_risk, strict=True):
            below(f"{count:,}", tick, number + 1, ha="center", color=colour)
