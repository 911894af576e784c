"""The look of the figures, and the few kinds of chart that several sections use."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from pathsieve.base.arrays import Floats

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, PINK, SKY, AMBER = "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#56b4e9", "#e69f00"
GREY = "#7f868d"
PALETTE = (BLUE, ORANGE, GREEN, PINK, SKY, AMBER, GREY, "#000000")
MOST_VECTOR_POINTS = 1500

_STYLE = {
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.prop_cycle": f"cycler(color={PALETTE})",
    "legend.frameon": False,
    "legend.fontsize": 8,
    "text.parse_math": False,  # a `$` in a user's name is a dollar sign
    "text.hinting": "none",
    "axes.formatter.use_mathtext": False,
    "svg.hashsalt": "pathsieve",
    "pdf.fonttype": 42,
}


@contextmanager
def house_style() -> Iterator[None]:
    with mpl.rc_context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def draw_within(page: Figure, draw: Callable[[Any], object], box: tuple[float, float, float, float]) -> None:
    """Draw a chart so that it and its labels fill `box`: left, bottom, width and height in inches."""
    to_page = page.dpi_scale_trans + page.transFigure.inverted()
    outer = Bbox.from_bounds(*box).padded(-0.06).transformed(to_page)
    earlier = len(page.axes)
    axes = page.add_axes(outer.bounds)
    draw(axes)
    renderer = RendererAgg(1, 1, page.dpi)  # only to measure text
    drawn = [each.get_tightbbox(renderer, for_layout_only=True) for each in page.axes[earlier:]]
    labelled = Bbox.union([extent for extent in drawn if extent]).transformed(page.transFigure.inverted())
    axes.set_position(Bbox(2 * outer.get_points() - labelled.get_points()))


def clipped(name: object, length: int = 48) -> str:
    text = " ".join(str(name).split())
    return text if len(text) <= length else text[: length - 1] + "…"


def list_height(count: int) -> float:
    return 0.75 + 0.2 * max(count, 2)


def name_rows(axes: Any, names: Sequence[object], length: int = 48) -> Floats:
    """Label one row for each name, the first at the top, and give the rows' positions."""
    positions = np.arange(len(names), dtype=float)
    axes.set_yticks(positions, [clipped(name, length) for name in names])
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    return positions


def bars(axes: Any, names: Sequence[object], values: Any, label: str) -> None:
    """Horizontal bars, orange where they are negative."""
    axes.barh(
        name_rows(axes, names), values, color=np.where(np.asarray(values) < 0, ORANGE, BLUE), height=0.7
    )
    axes.set_xlabel(label)


def points(axes: Any, x: Any, y: Any, **style: Any) -> Any:
    """A scatter that turns into pixels when it has too many points for a small file."""
    return axes.scatter(
        x, y, **{"s": 12, "alpha": 0.7, "linewidths": 0, **style}, rasterized=len(x) > MOST_VECTOR_POINTS
    )


def legend(axes: Any, **style: Any) -> None:
    """matplotlib drops labels that start with an underscore unless they are given outright."""
    labelled = [
        artist for artist in [*axes.lines, *axes.collections] if not artist.get_label().startswith("_child")
    ]
    axes.legend(labelled, [clipped(artist.get_label(), 40).lstrip("_") for artist in labelled], **style)
