"""The report's summary and figures on A4 pages."""

import io
import textwrap
from collections.abc import Sequence
from typing import Any

import matplotlib.figure
from matplotlib.backends.backend_pdf import PdfPages

from pathsieve.reporting.content import Document, Figure, Table
from pathsieve.reporting.drawing import GREY, clipped, draw_within

_WIDTH, _HEIGHT, _MARGIN = 8.27, 11.69, 0.7  # inches
_TEXT_WIDTH = _WIDTH - 2 * _MARGIN
_CHARACTER_WIDTH = 0.56 / 72  # of DejaVu Sans on average, in inches for each point of size
_LINE_HEIGHT = 1.4 / 72
_TABLE_SIZE = 7


def to_pdf(document: Document) -> bytes:
    output = io.BytesIO()
    with PdfPages(output, metadata={"Title": document.title, "CreationDate": None}) as file:
        pages = _Pages(file)
        pages.write(document.title, 10, color=GREY)
        pages.write(document.headline, 14, weight="bold")
        pages.write(" ".join(document.summary))
        for section in document.sections:
            rows = _rows_of(section.figures)
            tables = [table for table in section.tables if len(table.rows) and not table.folded]
            if not (section.text or rows or tables or section.points or section.code):
                continue
            pages.make_room(1.5 + (rows[0][0].height if rows else 0))
            pages.used += 0.15
            pages.write(section.title, 12, weight="bold")
            for paragraph in section.text:
                pages.write(paragraph)
            for row in rows:
                pages.draw(row)
            for table in tables:
                pages.tabulate(table)
            for point in section.points:
                pages.write(f"• {point}", 8)
            if section.code:
                pages.write(section.code, 7, family="monospace")
        pages.turn()
    return output.getvalue()


def _rows_of(figures: Sequence[Figure]) -> list[list[Figure]]:
    rows: list[list[Figure]] = []
    for figure in figures:
        if rows and len(rows[-1]) == 1 and not (figure.wide or rows[-1][0].wide):
            rows[-1].append(figure)
        else:
            rows.append([figure])
    return rows


class _Pages:
    """Fills pages from the top; `used` is the distance from it in inches."""

    def __init__(self, file: PdfPages) -> None:
        self._file = file
        self._page = matplotlib.figure.Figure(figsize=(_WIDTH, _HEIGHT))
        self.used = _MARGIN

    def turn(self) -> None:
        self._file.savefig(self._page, dpi=150)
        self._page, self.used = matplotlib.figure.Figure(figsize=(_WIDTH, _HEIGHT)), _MARGIN

    def make_room(self, height: float) -> None:
        if self.used + height > _HEIGHT - _MARGIN and self.used > _MARGIN:
            self.turn()

    def write(self, text: str, size: float = 9, **style: str) -> None:
        for line in _wrapped(text, size * (1.12 if style.keys() & {"weight", "family"} else 1), _TEXT_WIDTH):
            self.make_room(size * _LINE_HEIGHT)
            self._put(line, _MARGIN, self.used, size, **style)
            self.used += size * _LINE_HEIGHT
        self.used += 0.08

    def draw(self, row: list[Figure]) -> None:
        width = _TEXT_WIDTH if row[0].wide else _TEXT_WIDTH / 2
        height = min(max(figure.height for figure in row) * 0.9, _HEIGHT - 3 * _MARGIN - 0.5)
        captions = [_wrapped(f"{figure.title}. {figure.caption}", 7.5, width - 0.1) for figure in row]
        caption_height = max(map(len, captions)) * 7.5 * _LINE_HEIGHT
        self.make_room(height + caption_height)
        for column, (figure, caption) in enumerate(zip(row, captions, strict=True)):
            left, bottom = _MARGIN + column * width, _HEIGHT - self.used - height
            draw_within(self._page, figure.draw, (left, bottom, width, height))
            self._put("\n".join(caption), left, self.used + height, 7.5, color="#444444")
        self.used += height + caption_height + 0.15

    def tabulate(self, table: Table) -> None:
        columns = [[str(name), *cells] for name, *cells in zip(table.rows.columns, *table.cells, strict=True)]
        widths = [max(map(_length, column)) + 2 for column in columns]
        while sum(widths) * _TABLE_SIZE * _CHARACTER_WIDTH * 1.05 > _TEXT_WIDTH:
            widths[widths.index(max(widths))] -= 1
        height = len(columns[0]) * _TABLE_SIZE * _LINE_HEIGHT
        self.make_room(height + 0.3)
        self.write(table.caption, 8, weight="bold")
        left = _MARGIN
        for column, width in zip(columns, widths, strict=True):
            for row, cell in enumerate(column):
                top = self.used + row * _TABLE_SIZE * _LINE_HEIGHT
                self._put(
                    clipped(cell, max((width - 2) * len(cell) // max(_length(cell), 1), 2)),
                    left,
                    top,
                    _TABLE_SIZE,
                    color="black" if row else GREY,
                )
            left += width * _TABLE_SIZE * _CHARACTER_WIDTH * 1.05
        self.used += height + 0.15

    def _put(self, text: str, left: float, top: float, size: float, **style: Any) -> None:
        self._page.text(left / _WIDTH, 1 - top / _HEIGHT, text, size=size, va="top", **style)


def _wrapped(text: str, size: float, width: float) -> list[str]:
    length = width / (size * _CHARACTER_WIDTH)
    return [
        line
        for paragraph in text.splitlines()
        for line in textwrap.wrap(
            paragraph, int(length * (len(paragraph) + 1) / (_length(paragraph) + 1)), break_on_hyphens=False
        )
        or [""]
    ]


def _length(text: str) -> int:
    """In average characters; capitals, of which gene sets' names are made, are wider."""
    return len(text) + sum(map(str.isupper, text)) // 5
