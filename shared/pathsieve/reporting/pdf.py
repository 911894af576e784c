"""The report on A4 pages, without its folded tables. Lengths are in points."""

import io
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import Any

import matplotlib as mpl
import matplotlib.figure
from matplotlib.artist import Artist
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.text import Text

from pathsieve.reporting.charts import FULL_WIDTH, POINTS, Chart
from pathsieve.reporting.content import Answer, Document, Figure, Section, Table
from pathsieve.reporting.drawing import BLUE, GREEN, GREY, ORANGE
from pathsieve.reporting.fonts import fonts_for, spelling

_WIDTH, _HEIGHT = 595, 842
_TEXT_WIDTH = FULL_WIDTH * POINTS
_MARGIN = (_WIDTH - _TEXT_WIDTH) / 2
_LEADING, _TABLE_SIZE, _GUTTER = 1.4, 7, 9
_TONES = {"yes": GREEN, "no": BLUE, "open": "#59626b", "alarm": ORANGE}


def to_pdf(document: Document, charts: Mapping[Figure, Chart], warn: Callable[[str], None]) -> bytes:
    families, lacking = fonts_for(
        _all_text(document) + "".join(chart.svg.decode() for chart in charts.values())
    )
    spell, output = spelling(lacking), io.BytesIO()
    with (
        mpl.rc_context({"font.family": ["sans-serif", *families]}),
        PdfPages(output, metadata={"Title": document.title, "CreationDate": None}) as file,
    ):
        if families or lacking:
            charts = {figure: _respelled(Chart(figure), spell).fitted() for figure in charts}
        pages = _Pages(file, charts, spell)
        if lacking:
            note = (
                "No font on this computer has some characters of your names, so the PDF gives their Unicode "
                f"numbers, as in {spell(min(lacking))}. The web page shows them all. For the PDF, install a "
                "font that has them, such as Noto Sans CJK."
            )
            warn(note)
            pages.write(note, 8, color=ORANGE)
        pages.write(document.title, 10, bold=True, color=GREY)
        pages.write(document.cohort, 8, color=GREY)
        pages.write(document.headline, 12, bold=True)
        for answers in document.answers:
            pages.answer(answers)
        for section in document.sections:
            pages.section(section)
        pages.turn()
    return output.getvalue()


def _all_text(document: Document) -> str:
    parts: list[object] = [document.title, document.cohort, document.headline]
    tables = [table for section in document.sections for table in section.tables if not table.folded]
    for answer in (answer for answers in document.answers for answer in answers):
        parts += [answer.question, answer.reply, answer.text]
        tables.append(Table("", answer.rows))
    for section in document.sections:
        parts += [section.title, *section.text, *section.points, section.code]
    parts += [figure.title + figure.caption for figure in document.figures]
    for table in tables:
        parts += [table.title, *table.rows.columns, *map("".join, table.cells)]
    return "".join(map(str, parts))


def _respelled(chart: Chart, spell: Callable[[str], str]) -> Chart:
    for axis in (axis for axes in chart.canvas.axes for axis in (axes.xaxis, axes.yaxis)):
        labels = [label.get_text() for label in axis.get_ticklabels()]
        if labels != list(map(spell, labels)):
            axis.set_ticklabels(list(map(spell, labels)))
    for text in chart.canvas.findobj(Text):
        text.set_text(spell(text.get_text()))
    return chart


def _rows_of(figures: Sequence[Figure]) -> list[list[Figure]]:
    rows: list[list[Figure]] = []
    for figure in figures:
        if rows and len(rows[-1]) == 1 and not (figure.wide or rows[-1][0].wide):
            rows[-1].append(figure)
        else:
            rows.append([figure])
    return rows


class _Page(Artist):
    """Hands its content straight to the renderer, which is many times faster than an artist for each line."""

    def __init__(self) -> None:
        super().__init__()
        self.content: list[Callable[[Any], None]] = []

    def draw(self, renderer: Any) -> None:
        for draw in self.content:
            draw(renderer)


class _Pages:
    """Fills pages from the top; `_used` is the distance from it."""

    def __init__(self, file: PdfPages, charts: Mapping[Figure, Chart], spell: Callable[[str], str]) -> None:
        self._file, self._charts, self._spell = file, charts, spell
        self._page, self._used = _Page(), _MARGIN

    def turn(self) -> None:
        self._put([str(self._file.get_pagecount() + 1)], _WIDTH / 2, _HEIGHT - 0.8 * _MARGIN, 7, color=GREY)
        sheet = matplotlib.figure.Figure((_WIDTH / POINTS, _HEIGHT / POINTS), POINTS)
        sheet.add_artist(self._page)
        self._file.savefig(sheet)
        self._page, self._used = _Page(), _MARGIN

    def answer(self, answers: Sequence[Answer]) -> None:
        self._make_room(60)
        self._used += 4
        self.write(answers[0].question, 9, bold=True, after=0)
        self.write(answers[0].reply, 9, bold=True, color=_TONES[answers[0].tone], after=0)
        for answer in answers:
            self.write(answer.text)
            self._tabulate(Table("", answer.rows))

    def section(self, section: Section) -> None:
        rows = _rows_of(section.figures)
        tables = [table for table in section.tables if not table.folded]
        if not (section.text or rows or tables or section.points):
            return
        self._make_room(120)
        self._used += 12
        self.write(section.title, 12, bold=True)
        for paragraph in section.text:
            self.write(paragraph)
        for table in tables:
            self._tabulate(table)
        for row in rows:
            self._draw(row)
        for point in section.points:
            self.write(point, 7.5, after=2)
        for command in section.code.split("\n\n"):
            self.write(command, 7)

    def write(
        self, text: str, size: float = 8.5, bold: bool = False, color: str = "k", after: float = 5
    ) -> None:
        for line in self._wrapped(text, size, _TEXT_WIDTH, bold):
            self._make_room(size * _LEADING)
            self._put([line], _MARGIN, self._used, size, bold, color)
            self._used += size * _LEADING
        self._used += after

    def _make_room(self, height: float) -> None:
        if self._used + height > _HEIGHT - _MARGIN and self._used > _MARGIN:
            self.turn()

    def _draw(self, row: list[Figure]) -> None:
        width, height = self._charts[row[0]].width * POINTS, max(figure.height for figure in row) * POINTS
        captions = [self._wrapped(f"{figure.title}. {figure.caption}", 7, width - 10) for figure in row]
        whole = height + max(map(len, captions)) * 7 * _LEADING
        self._make_room(whole)
        for column, (figure, caption) in enumerate(zip(row, captions, strict=True)):
            left, bottom = _MARGIN + column * width, _HEIGHT - self._used - height
            self._page.content.append(partial(self._charts[figure].draw_at, left=left, bottom=bottom))
            self._put(caption, left, self._used + height, 7, color="#444444")
        self._used += whole + 10

    def _tabulate(self, table: Table) -> None:
        if table.rows.empty:
            return
        rows = [list(map(str, table.rows.columns)), *table.cells]
        widths = [
            max(_width(self._spell(text), False) for text in [*heading.split(), *cells]) * _TABLE_SIZE + 1
            for heading, *cells in zip(*rows, strict=True)
        ]
        while sum(widths) + _GUTTER * len(widths) > _TEXT_WIDTH and max(widths) > 20:
            widths[widths.index(max(widths))] -= 2
        self._make_room(min(len(rows), 8) * 12 + 20)
        self.write(table.caption, 8, bold=True, after=2)
        for number, row in enumerate(rows):
            cells = [self._wrapped(cell, _TABLE_SIZE, width) for cell, width in zip(row, widths, strict=True)]
            height = max(map(len, cells)) * _TABLE_SIZE * _LEADING + 2
            self._make_room(height)
            left = _MARGIN
            for lines, width in zip(cells, widths, strict=True):
                self._put(lines, left, self._used, _TABLE_SIZE, color="k" if number else GREY)
                left += width + _GUTTER
            self._used += height
        self._used += 8

    def _put(
        self, lines: list[str], left: float, top: float, size: float, bold: bool = False, color: str = "k"
    ) -> None:
        font = FontProperties(size=size, weight="bold" if bold else "normal")

        def draw(renderer: Any) -> None:
            pen = renderer.new_gc()
            pen.set_foreground(color)
            for number, line in enumerate(lines):
                renderer.draw_text(pen, left, _HEIGHT - top - size * (1 + number * _LEADING), line, font, 0)
            pen.restore()

        self._page.content.append(draw)

    def _wrapped(self, text: str, size: float, width: float, bold: bool = False) -> list[str]:
        """Broken at spaces, and within any word that is longer than a line."""
        lines = []
        for paragraph in self._spell(text).splitlines():
            line, used = "", 0.0
            for word in re.findall(r"\S+|\s", paragraph):
                for piece in [word] if _width(word, bold) * size <= width else word:
                    length = _width(piece, bold) * size
                    if used + length > width and line and not piece.isspace():
                        lines.append(line)
                        line, used = "", 0.0
                    line, used = line + (" " if piece.isspace() else piece), used + length
            lines.append(line)
        return [line for line in lines if line]


def _width(text: str, bold: bool) -> float:
    """At a size of one point."""
    return sum(_advance(letter, bold) for letter in text)


@cache
def _advance(letter: str, bold: bool) -> float:
    font = get_font(findfont(FontProperties(family="DejaVu Sans", weight="bold" if bold else "normal")))
    if not font.get_char_index(ord(letter)):
        return 1.0
    font.set_size(100, POINTS)
    return font.load_char(ord(letter)).linearHoriAdvance / 65536 / 100
