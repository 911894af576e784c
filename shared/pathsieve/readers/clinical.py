"""Clinical tables, with every cell still as text."""

import re
from dataclasses import dataclass, replace

import pandas as pd

from pathsieve.errors import UserError, examples
from pathsieve.readers.geo import geo_samples, is_geo
from pathsieve.readers.h5ad import HDF5_MAGIC, annotated_samples, read_annotated
from pathsieve.readers.table import parse_table, table_lines
from pathsieve.readers.text import Encoding, Warn, decompress


@dataclass(frozen=True)
class Clinical:
    source: str
    cells: pd.DataFrame
    by_position: bool = False  # it names no samples, and follows the order of the matrix
    categorical: tuple[str, ...] = ()  # columns that the file itself marks as categories
    key: str | None = None  # the column that names the samples, if that is settled
    first_line: tuple[str, ...] = ()  # the header as written, which may prove to be a row


def read_clinical(content: bytes, source: str, warn: Warn, encoding: Encoding) -> Clinical:
    content = decompress(content, source)
    if content.startswith(HDF5_MAGIC):
        samples, categorical = annotated_samples(read_annotated(content, source), source)
        return replace(_named(samples, source), categorical=categorical)
    lines = table_lines(content, source, warn, encoding)
    if is_geo(lines):
        return _named(geo_samples(lines, source), source)
    filled = [line.strip() for line in lines if line.strip()]
    if len(filled) >= 3 and re.fullmatch(r"[0-9]+\s+[0-9]+\s+1|#numeric", filled[0]) and filled[1][0] == "#":
        return Clinical(source, pd.DataFrame(_cls_columns(filled, source), dtype=object), by_position=True)
    table = parse_table(lines, source, warn)
    for row, line in enumerate(table.rows[:2]):
        if line.startswith("CDE_ID:"):  # a GDC biotab has two more header rows
            table.drop_first_rows(row + 1)
            break
    if not table.rows:
        raise UserError(f"{source} has a header and no rows.")
    cells = table.frame()
    if short := [row for row, line in enumerate(table.rows) if line.count("\t") + 1 < len(cells.columns)]:
        warn(f"{table.place(short[0])}: {len(short):,} rows stop early; their last cells count as missing.")
    return Clinical(source, cells, first_line=tuple(table.header))


def _named(samples: pd.DataFrame, source: str) -> Clinical:
    if samples.empty:
        raise UserError(f"{source} describes no samples, so it cannot be the clinical table.")
    cells = samples.reset_index(drop=True)
    cells.insert(0, "sample name" if "sample" in cells else "sample", samples.index, allow_duplicates=True)
    return Clinical(source, cells.loc[:, ~cells.columns.duplicated()])


def _cls_columns(lines: list[str], source: str) -> dict[str, list[str]]:
    if lines[0] == "#numeric":
        columns = {name[1:].strip(): row.split() for name, row in zip(lines[1::2], lines[2::2], strict=False)}
        if len(set(map(len, columns.values()))) > 1:
            raise UserError(f"{source}: its phenotypes have different numbers of values. Give one a sample.")
        return columns
    names, labels = lines[1][1:].split(), " ".join(lines[2:]).split()
    announced = lines[0].split()[0]
    if str(len(labels)) != announced:
        raise UserError(
            f"{source} announces {announced} samples and lists {len(labels)}. Correct line 1 or 3."
        )
    if set(labels) <= set(names):
        return {"class": labels}
    # GSEA pairs labels with names as they first appear, GenePattern by number. Both readings must agree.
    codes = list(dict.fromkeys(labels))
    if len(codes) != len(names) or (all(map(str.isdecimal, codes)) and codes != sorted(codes, key=float)):
        raise UserError(
            f"{source}: it is unclear which of the labels {examples(codes)} stands for which of "
            f"{examples(names)}. Write the class names themselves on line 3."
        )
    return {"class": [names[codes.index(label)] for label in labels]}
