"""The report as one page that needs no network and runs no script."""

import base64
from collections.abc import Mapping
from importlib import resources

import jinja2

from pathsieve import __version__
from pathsieve.reporting.charts import Chart
from pathsieve.reporting.content import Document, Figure, Table


def to_html(document: Document, charts: Mapping[Figure, Chart]) -> bytes:
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["base64"] = lambda figure: base64.b64encode(charts[figure].svg).decode()
    template = environment.from_string(resources.files(__package__).joinpath("page.html").read_text("utf-8"))
    return template.render(document=document, Table=Table, version=__version__).encode()
