"""The report as one page that needs no network and runs no script."""

import base64
import io
from importlib import resources

import jinja2
import matplotlib.figure

from pathsieve import __version__
from pathsieve.reporting.content import Document, Figure
from pathsieve.reporting.drawing import draw_within

_WIDTHS = {True: 8.4, False: 4.1}


def to_html(document: Document) -> bytes:
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["image"] = _image
    template = environment.from_string(resources.files(__package__).joinpath("page.html").read_text("utf-8"))
    return template.render(document=document, version=__version__).encode()


def _image(figure: Figure) -> str:
    size = _WIDTHS[figure.wide], figure.height
    canvas = matplotlib.figure.Figure(figsize=size)
    draw_within(canvas, figure.draw, (0, 0, *size))
    picture = io.BytesIO()
    canvas.savefig(picture, format="svg", dpi=150, metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + base64.b64encode(picture.getvalue()).decode()
