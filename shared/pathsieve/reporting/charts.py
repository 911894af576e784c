"""Lay a figure out once, for the page, its own file and the PDF."""

import io
import logging
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from pathsieve.base.caches import private_folder

# Keeps matplotlib's font cache from job to job, with or without a home folder.
os.environ.setdefault("MPLCONFIGDIR", str(private_folder() / "matplotlib"))

import matplotlib as mpl
import matplotlib.figure
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.transforms import Bbox

from pathsieve.reporting.content import Figure
from pathsieve.reporting.drawing import GREY, PALETTE

POINTS = 72  # in an inch
FULL_WIDTH = 7.0  # inches
_STYLE = {
    "font.size": 8,
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.prop_cycle": f"cycler(color={PALETTE})",
    "lines.linewidth": 1.3,
    "legend.frameon": False,
    "legend.fontsize": 7,
    "text.parse_math": False,  # a `$` in a user's name is a dollar sign
    "text.hinting": "none",
    "axes.formatter.use_mathtext": False,
    "svg.hashsalt": "pathsieve",
    "svg.fonttype": "none",  # text stays text, which an editor can change and a browser finds a font for
    "pdf.fonttype": 3,  # subsetting fonts for type 42 would take a third of the report's time
}


@contextmanager
def house_style() -> Iterator[None]:
    # A font that fills in for others may lack a bold face, which is no news for the user.
    logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)
    with mpl.rc_context(), warnings.catch_warnings():
        mpl.rcdefaults()
        mpl.rcParams.update(_STYLE)  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


class Chart:
    """A figure on its canvas."""

    def __init__(self, figure: Figure) -> None:
        self.width, self.height = FULL_WIDTH / (1 if figure.wide else 2), figure.height
        self.canvas = matplotlib.figure.Figure((self.width, self.height), POINTS, frameon=False)
        self._axes = self.canvas.add_axes((0.2, 0.2, 0.7, 0.7))
        self._axes.locator_params(nbins=6)
        figure.draw(self._axes, figure.rows)

    def fitted(self) -> "Chart":
        """With the axes sized so that they and their labels fill the canvas."""
        ruler = RendererSVG(1, 1, io.StringIO(), metadata={"Date": None})
        drawn = [axes.get_tightbbox(ruler, for_layout_only=True) for axes in self.canvas.axes]
        labelled = Bbox.union([extent for extent in drawn if extent])
        margins = labelled.get_points() - self._axes.bbox.get_points()
        inner = Bbox(self.canvas.bbox.padded(-6).get_points() - margins)
        self._axes.set_position(inner.transformed(self.canvas.transFigure.inverted()))
        return self

    @cached_property
    def svg(self) -> bytes:
        text = io.StringIO()
        size = self.width * POINTS, self.height * POINTS
        renderer = RendererSVG(*size, text, metadata={"Date": None, "Creator": None})
        self.canvas.draw(renderer)
        renderer.finalize()
        return text.getvalue().encode()

    def draw_at(self, renderer: Any, left: float, bottom: float) -> None:
        """Draw on a larger page, at a place given in points."""
        home = self._axes.get_position()
        self._axes.set_position(home.translated(left / POINTS / self.width, bottom / POINTS / self.height))
        self.canvas.draw(renderer)
        self._axes.set_position(home)
