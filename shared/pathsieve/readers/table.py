"""Find the table in a file as people save it: past titles, comments and blank rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median_high

import pandas as pd

from pathsieve.base import memory
from pathsieve.errors import UserError, examples
from pathsieve.readers.cells import COMMA_NUMBER, POINT_NUMBER, THOUSANDS_OR_DECIMALS
from pathsieve.readers.delimited import find_delimiter, spread, tabbed_rows
from pathsieve.readers.text import SHRINK, UTF8, Encoding, Warn, read_lines
from pathsieve.readers.workbook import ZIP_MAGIC, workbook_lines

MAX_CELLS = 1_000_000_000
MAX_TEXT_CELLS = 50_000_000
_SUMMARY = re.compile(r" *((grand )?totals?|sum|mean|average):? *\t", re.IGNORECASE)


@dataclass
class Table:
    """Rows stay joined by tabs, since splitting millions of numbers into strings is slow."""

    source: str
    header: list[str]
    rows: list[str]
    line_numbers: list[int]
    decimal_comma: bool

    def cells(self, row: int) -> list[str]:
        """One row's trimmed cells, as many as the header has."""
        cells, width = split(self.rows[row]), len(self.header)
        if any(cells[width:]):
            raise self.wrong_width(row)
        return cells[:width] + [""] * (width - len(cells))

    def wrong_width(self, row: int) -> UserError:
        return UserError(
            f"{self.place(row)} has {len(split(self.rows[row])):,} cells where the header has "
            f"{len(self.header):,}. Look for a cut line, or a separator inside a cell that has no quotes."
        )

    def place(self, row: int) -> str:
        return f"{self.source}, line {self.line_numbers[row]:,}"

    def with_point(self, cell: str, row: int) -> str:
        """Rewrite a decimal comma as a point."""
        if not self.decimal_comma:
            return cell
        if "." in cell and THOUSANDS_OR_DECIMALS.fullmatch(cell):
            raise UserError(
                f"{self.place(row)}: {cell!r} is ambiguous in a table with decimal commas. "
                "Save the numbers without thousands separators."
            )
        return cell.replace(",", ".") if COMMA_NUMBER.fullmatch(cell) else cell

    def drop_first_rows(self, count: int) -> None:
        del self.rows[:count], self.line_numbers[:count]

    def with_columns(self, columns: Sequence[int]) -> "Table":
        rows = ["\t".join(map(self.cells(row).__getitem__, columns)) for row in range(len(self.rows))]
        header = [self.header[column] for column in columns]
        return replace(self, header=header, rows=rows, line_numbers=list(self.line_numbers))

    def frame(self) -> pd.DataFrame:
        """Every cell as text. Columns with neither a name nor a value are left out."""
        check_cells(len(self.rows), len(self.header), self.source, MAX_TEXT_CELLS)
        rows = [self.cells(row) for row in range(len(self.rows))]
        if self.decimal_comma:
            rows = [[self.with_point(cell, row) for cell in cells] for row, cells in enumerate(rows)]
        frame = pd.DataFrame(rows, columns=distinct_names(self.header), dtype=object)
        return frame.loc[:, [bool(name) or any(row[i] for row in rows) for i, name in enumerate(self.header)]]


def check_cells(rows: int, columns: int, source: str, limit: int = MAX_CELLS) -> None:
    if rows * columns > limit:
        raise UserError(f"{source} is {rows:,} by {columns:,}; the limit is {limit:,} values. {SHRINK}")
    memory.require(rows * columns * 8, f"{source}, at {rows:,} by {columns:,},", SHRINK)


def split(row: str) -> list[str]:
    return list(map(str.strip, row.split("\t")))


def distinct_names(names: Sequence[str]) -> list[str]:
    """Name the nameless by position, and number the repeats: `age`, `age (2)`."""
    seen: dict[str, int] = {}
    for position, name in enumerate(names, 1):
        base = name = name or f"column {position}"
        while name in seen:
            seen[base] += 1
            name = f"{base} ({seen[base]})"
        seen[name] = 1
    return list(seen)


def table_lines(content: bytes, source: str, warn: Warn, encoding: Encoding = UTF8) -> list[str]:
    """The lines of a text file, a gzipped one or a workbook."""
    if content.startswith(ZIP_MAGIC):
        return workbook_lines(content, source, warn)
    return read_lines(content, source, encoding)


def parse_table(lines: Sequence[str], source: str, warn: Warn, first_line: int = 1) -> Table:
    delimiter = find_delimiter(lines)
    numbered = list(tabbed_rows(lines, delimiter, source, first_line))
    start = _header_position([row for _, row in numbered], source)
    header = split(numbered[start][1].removeprefix("#"))
    body: list[tuple[int, str]] = []
    skipped = [item for item in numbered[:start] if not item[1].startswith("#")]
    for item in numbered[start + 1 :]:
        # A remark has no separator at all, or is marked as one and fills a single cell.
        is_remark = "\t" not in (item[1].rstrip() if item[1].startswith("#") else item[1])
        (skipped if is_remark or item[1] == numbered[start][1] else body).append(item)
    if body and _SUMMARY.match(body[-1][1]):
        skipped.append(body.pop())
    if skipped:
        shown = (f"line {number}: {' '.join(row.split())[:40]}" for number, row in skipped)
        warn(f"{source}: skipped what is not a row of the table: {examples(shown, 3)}.")
    if not body:
        raise UserError(f"{source} has a header and no rows.")
    rows = [row for _, row in body]
    sample = [split(row) for row in spread(rows)]
    if _header_lacks_row_names(header, sample):
        header.insert(0, "")
    decimal_comma = _has_decimal_commas(sample, delimiter)
    if decimal_comma and delimiter != ";":  # where `1,2` may also be a list
        warn(f"{source}: commas between digits are read as decimal points, so 1,2 is 1.2.")
    return Table(source, header, rows, [number for number, _ in body], decimal_comma)


def _extent(row: str) -> int:
    """How many cells a row has, up to its last filled one."""
    return row.rstrip().count("\t") + 1


def _header_position(rows: list[str], source: str) -> int:
    """The first row that is about as wide as the table. Several such rows behind `#` are comments."""
    plain = [row for row in rows if not row.startswith("#")]
    width = median_high([_extent(row) for row in spread(plain)] or [0])

    def is_wide(row: str) -> bool:
        return _extent(row) >= max(2, width - 1) and 2 * sum(map(bool, split(row))) >= width

    commented = []
    for position, row in enumerate(rows):
        if row.startswith("#") and row.split("\t")[0].strip() != "#":
            if is_wide(row) and _extent(row) >= width and not row.startswith(("# ", "##")):
                commented.append(position)
        elif is_wide(row):
            return commented[0] if len(commented) == 1 else position
    raise UserError(
        f"{source} holds no table: it needs a header and rows of two or more cells, "
        "with tabs, commas or semicolons between them."
    )


def _header_lacks_row_names(header: list[str], sample: list[list[str]]) -> bool:
    """R's write.table puts no name over the row names."""
    return median_high(map(len, sample)) == len(header) + 1 and any(cells[-1] for cells in sample)


def _has_decimal_commas(sample: list[list[str]], delimiter: str) -> bool:
    """`1,234` alone proves nothing, except between semicolons, which is how spreadsheets write decimals."""
    cells = [cell for row in sample for cell in spread(row, 200)]
    commas = [cell for cell in cells if "," in cell and COMMA_NUMBER.fullmatch(cell)]
    if not commas:
        return False
    points = [cell for cell in cells if POINT_NUMBER.fullmatch(cell)]
    sure_commas, sure_points = (
        sum(not THOUSANDS_OR_DECIMALS.fullmatch(cell) for cell in found) for found in (commas, points)
    )
    return sure_commas > sure_points or (delimiter == ";" and not sure_points)
