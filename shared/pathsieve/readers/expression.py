"""Tell which portal's layout a matrix of expression or copy number has, and read it."""

import io
import re
import tarfile
from collections.abc import Collection, Set
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import IO

import numpy as np
import pandas as pd

from pathsieve.errors import UserError
from pathsieve.readers.assay import Assay, table_assay
from pathsieve.readers.delimited import spread
from pathsieve.readers.geo import geo_assay, geo_platform, is_geo
from pathsieve.readers.h5ad import HDF5_MAGIC, annotated_assay, read_annotated
from pathsieve.readers.measures import measured_assay, mend_header
from pathsieve.readers.pooling import pooled_files
from pathsieve.readers.table import Table, parse_table, table_lines
from pathsieve.readers.text import UTF8, Encoding, Warn, check_file_size, decompress, head, stream_lines
from pathsieve.readers.workbook import ZIP_MAGIC, workbook_lines

_GCT_MISSING = -666


@dataclass(frozen=True)
class Choices:
    """What the user has said about a file."""

    encoding: Encoding = UTF8
    measure: str | None = None
    layer: str | None = None
    symbol_column: str | None = None
    clinical_columns: Collection[str] = ()  # of a table that holds the outcome beside the features
    samples: Set[str] = frozenset()  # names that other files have, among which are the samples'
    is_matrix: bool = False  # its headings are samples or features, whatever they look like


def read_assay(
    stream: IO[bytes], source: str, warn: Warn, choices: Choices
) -> tuple[Assay, pd.DataFrame | None]:
    """The matrix, and the platform table if the file carries one. Tables are taken as features in rows."""
    start = head(stream)
    if start.startswith(HDF5_MAGIC):
        return annotated_assay(read_annotated(stream.read(), source), source, choices.layer, warn), None
    if choices.layer:
        raise UserError(f"--layer is for h5ad files, and {source} is none. Leave it out.")
    if start[257:262] == b"ustar":
        return _archive_assay(stream, source, warn, choices), None
    if start.startswith(ZIP_MAGIC):
        lines = workbook_lines(stream.read(), source, warn)
    else:
        lines = stream_lines(stream, source, choices.encoding)
    if is_geo(lines):
        platform = geo_platform(lines, source, warn)
        return geo_assay(lines, source, warn), platform and platform.frame()
    if re.match(r"#1\.[23]\b", lines[0]):
        return _gct_assay(lines, source, warn), None
    table = parse_table(lines, source, warn)
    mend_header(table, warn)
    if assay := measured_assay(table, choices.measure, _is_matrix(table, choices), warn):
        return assay, None
    text_columns = [*filter(None, [choices.symbol_column]), *choices.clinical_columns]
    return replace(table_assay(table, warn, text_columns), from_table=True), None


def _is_matrix(table: Table, choices: Choices) -> bool:
    """Whether one of its edges is known to hold the samples' names."""
    edges = table.header[1:], [row.partition("\t")[0] for row in spread(table.rows)]
    is_named = any(2 * sum(name in choices.samples for name in edge if name) > len(edge) for edge in edges)
    return choices.is_matrix or is_named or not set(choices.clinical_columns).isdisjoint(table.header)


def read_platform(content: bytes, source: str, warn: Warn, encoding: Encoding) -> pd.DataFrame:
    """A table whose first column names probes: a GEO platform, a GSEA chip, or one of the user's own."""
    lines = table_lines(content, source, warn, encoding)
    table = geo_platform(lines, source, warn) if is_geo(lines) else parse_table(lines, source, warn)
    if table is None:
        raise UserError(f"{source} holds no platform table. Download the GPL file that the series names.")
    return table.frame()


def _archive_assay(stream: IO[bytes], source: str, warn: Warn, choices: Choices) -> Assay:
    """A GDC cart: a folder for each sample, beside a manifest."""
    assays = []
    try:
        with tarfile.open(fileobj=stream, mode="r:") as archive:
            for member in archive:
                name = PurePosixPath(member.name).name
                is_data = name not in ("MANIFEST.txt", "annotations.txt") and not name.startswith(".")
                check_file_size(member.size, source)
                if member.isfile() and is_data and (file := archive.extractfile(member)):
                    place = f"{source}/{member.name}"
                    assays.append(
                        read_assay(io.BytesIO(decompress(file.read(), place)), place, warn, choices)[0]
                    )
    except tarfile.TarError as error:
        raise UserError(f"{source} is a cut or damaged archive ({error}). Fetch it again.") from error
    if not assays:
        raise UserError(f"{source} is an archive with no tables in it.")
    return replace(pooled_files(assays, warn), source=source)


def _gct_assay(lines: list[str], source: str, warn: Warn) -> Assay:
    """Line 2 counts the rows and columns, and in version 1.3 the annotations of each."""
    counts = [int(word) for word in re.findall(r"[0-9]{1,12}", "".join(lines[1:2]))]
    if len(counts) not in (2, 4):
        raise UserError(f"{source}, line 2: a GCT file gives its numbers of rows and columns here.")
    rows, columns, row_labels, column_labels = [*counts, 1, 0][:4]
    table = parse_table(lines[2:], source, warn, first_line=3)
    labels = [table.cells(row) for row in range(min(column_labels, len(table.rows) - 1))]
    table.drop_first_rows(len(labels))
    assay = table_assay(table, warn, table.header[: 1 + row_labels])
    if assay.values.shape != (columns, rows):
        raise UserError(
            f"{source} announces {rows:,} rows of {columns:,} samples and holds {len(assay.features):,} of "
            f"{len(assay.samples):,}. Fetch it again, or correct line 2."
        )
    described = {cells[0]: cells[1 + row_labels :][:columns] for cells in labels}
    assay.values[assay.values == _GCT_MISSING] = np.nan
    samples, features = (
        frame.mask(frame.isin([str(_GCT_MISSING), str(float(_GCT_MISSING))]), "")
        for frame in (pd.DataFrame(described, index=assay.samples.index, dtype=object), assay.features)
    )
    return replace(assay, samples=samples, features=features)
