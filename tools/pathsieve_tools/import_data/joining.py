"""Gather what the clinical tables and the barcodes say of each sample, still as text."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pathsieve.errors import UserError, examples, suggestion
from pathsieve.readers.cells import MISSING, name_key, to_number
from pathsieve.readers.clinical import Clinical
from pathsieve.readers.patients import is_identifier, is_patient_column
from pathsieve.readers.table import distinct_names
from pathsieve_tools.import_data.barcodes import barcode_columns, barcode_parts
from pathsieve_tools.import_data.decorations import plain_names
from pathsieve_tools.import_data.matching import Match, key_columns, match_names
from pathsieve_tools.import_data.request import Request


def own_samples(table: Clinical, request: Request) -> tuple[list[str], Clinical]:
    """The samples of a table that comes with no matrix. If no column names them, rows are numbered."""
    cells = table.cells
    named = [name for name in cells if name == request.sample_column]
    named += [name for name in cells if name_key(name) == "sampleid"]
    named += [name for name in cells if name_key(name) == "iid" and cells[name].is_unique]
    column = named[0] if named else _barcode_column(cells) or cells.columns[0]
    is_data = column in request.design_columns or _is_measured(cells[column])
    is_nameless = is_data and not named and not cells[column].map(barcode_parts).all()
    design = [name for name in request.outcome_columns if name in cells]
    for name in filter(is_patient_column, cells) if is_nameless and design else ():
        # A patient's rows, such as one for each treatment, are one sample if they share the outcome.
        if (
            name not in design
            and cells[name].all()
            and len(cells.drop_duplicates([name, *design])) == cells[name].nunique() > 2
        ):
            column, is_nameless = name, False
    if table.by_position or is_nameless:
        return [str(row) for row in range(1, len(cells) + 1)], replace(table, by_position=True)
    return [name for name in dict.fromkeys(cells[column]) if name], replace(table, key=column)


def _is_measured(column: pd.Series) -> bool:
    """Whether a column holds values rather than names: a few categories, or numbers such as ages."""
    if 3 * column.nunique() < len(column):
        return True
    if is_identifier(str(column.name)):
        return False
    are_numbers = all(to_number(cell) is not None for cell in column)
    return are_numbers and not (column.is_unique and all(map(str.isdecimal, column)))


def join_tables(samples: pd.DataFrame, tables: list[Clinical], request: Request) -> pd.DataFrame:
    """Join each table by sample name, or through a column such as PATIENT_ID that another one brings."""
    if request.sample_column and not any(request.sample_column in table.cells for table in tables):
        known = [name for table in tables for name in table.cells]
        raise UserError(
            f"--sample-column: there is no column {request.sample_column!r}. "
            f"{suggestion(request.sample_column, known)}"
        )
    pending = list(tables)
    while pending:
        for position, table in enumerate(pending):
            if (rows := _rows_for(samples, table, request)) is not None:
                samples = _merged(samples, rows, table.source, request)
                del pending[position]
                break
        else:
            cells = pending[0].cells
            column = request.sample_column if request.sample_column in cells else cells.columns[0]
            raise UserError(
                f"No sample is found in {pending[0].source}. The samples are named "
                f"{examples(samples.index, 3)}; "
                f"its column {column!r} has {examples(cells[column], 3)}. Give both the same names"
                + (
                    ", or if each sample has several columns, name one kind with --measure."
                    if request.expression
                    else "."
                )
            )
    return _with_barcode_columns(samples)


def _rows_for(samples: pd.DataFrame, table: Clinical, request: Request) -> pd.DataFrame | None:
    cells = table.cells
    if table.by_position:
        if len(cells) != len(samples):
            raise UserError(
                f"{table.source} has {len(cells):,} labels for {len(samples):,} samples. "
                "It names no samples, "
                "so it needs one label for each, in their order."
            )
        return cells.set_axis(samples.index)
    if _has_samples_in_columns(samples.index, cells):
        grid = np.vstack([cells.columns, cells]).T
        cells = pd.DataFrame(grid[1:], columns=distinct_names(list(grid[0])), dtype=object)
        table = replace(table, cells=cells)
    links = [
        name for name in samples if is_patient_column(name) or name in ("title", _barcode_column(samples))
    ]
    keys = key_cells(table, request)
    for names in [samples.index, *(samples[link] for link in links)]:
        if found := key_columns(names, keys):
            if len(found) > 1:
                raise UserError(
                    f"The columns {examples(name for name, _ in found)} of {table.source} all hold the "
                    "samples' names, but in different rows. Name the right one with --sample-column."
                )
            return _matched_rows(samples.index, table, *found[0], request)
    for column, decorated in keys.items():  # such as the names of the samples' files
        if decorated.is_unique and (
            plain := plain_names(list(decorated), [samples.index.to_frame(name="sample")])
        ):
            return _matched_rows(samples.index, table, column, match_names(samples.index, plain), request)
    return None


def key_cells(table: Clinical, request: Request) -> pd.DataFrame:
    """The columns that may name the samples."""
    key = table.key or request.sample_column
    return table.cells[[key]] if key in table.cells else table.cells


def _has_samples_in_columns(names: pd.Index, cells: pd.DataFrame) -> bool:
    across = match_names(names, cells.columns).count
    if 2 * across < min(len(names), len(cells.columns)):
        return False
    return across > match_names(names, cells.iloc[:, 0]).count


def _matched_rows(
    index: pd.Index, table: Clinical, column: str, match: Match, request: Request
) -> pd.DataFrame:
    cells = table.cells.to_numpy(dtype=object)
    names = table.cells.columns
    joined = np.full((len(index), len(names)), "", dtype=object)
    repeated, disputed = [], set()
    for sample, rows in enumerate(match.rows):
        if len(rows) == 1:
            joined[sample] = cells[rows[0]]
        elif rows:
            repeated.append(index[sample])
            for position, name in enumerate(names):
                values = [
                    cell for cell in dict.fromkeys(cells[rows, position]) if cell.casefold() not in MISSING
                ]
                if len(set(map(str.casefold, values))) == 1:
                    joined[sample, position] = values[0]
                elif values and name in request.design_columns:
                    raise UserError(
                        f"{table.source} has {len(rows)} rows for {index[sample]!r}, "
                        f"which disagree on {name!r}: "
                        f"{examples(values)}. Keep one of them."
                    )
                elif values:
                    disputed.add(name)
    if repeated:
        left = (
            f" Where they disagree, in {examples(sorted(disputed), 3)}, the value is missing."
            if disputed
            else ""
        )
        request.warn(
            f"{table.source}: merged the repeated rows of {len(repeated):,} samples "
            f"({examples(repeated, 3)}).{left}"
        )
    if match.respelled:
        ours, theirs = match.respelled[0]
        request.warn(
            f"{table.source}: matched {len(match.respelled):,} names spelled otherwise, "
            f"as {theirs!r} to {ours!r}."
        )
    if absent := [name for name, rows in zip(index, match.rows, strict=True) if not rows]:
        request.warn(
            f"{table.source} has no row for {len(absent):,} of {len(index):,} samples: {examples(absent, 3)}."
        )
    if unused := len(cells) - len({row for rows in match.rows for row in rows}):
        request.warn(
            f"{table.source}: {unused:,} of {len(cells):,} rows match no sample by {column!r} and are left "
            "out."
        )
    frame = pd.DataFrame(joined, index=index, columns=names, dtype=object)
    only_names = ((frame[column] == index) | (frame[column] == "")).all()
    return frame.drop(columns=column) if only_names and column not in request.design_columns else frame


def _merged(samples: pd.DataFrame, more: pd.DataFrame, source: str, request: Request) -> pd.DataFrame:
    """Columns of one name fill each other's gaps. If they disagree, the later table keeps the name."""
    columns = dict(samples.items())
    for name, new in more.items():
        if (old := columns.get(name)) is not None:
            old_gaps, new_gaps = (column.str.casefold().isin(MISSING) for column in (old, new))
            if (old_gaps | new_gaps | (old.str.casefold() == new.str.casefold())).all():
                new = old.where(~old_gaps, new)
            else:
                other = distinct_names([*columns, name])[-1]
                request.warn(
                    f"{name!r} is taken from {source}; an earlier column that differs is now {other!r}."
                )
                columns[other] = old
        columns[name] = new
    return pd.DataFrame(columns, index=samples.index, dtype=object)


def _barcode_column(cells: pd.DataFrame) -> str | None:
    """Among the columns of barcodes, the first that names samples, else the first."""
    depths = (
        {name: min(len(barcode_parts(cell)) for cell in cells[name][:5]) for name in cells}
        if len(cells)
        else {}
    )
    return max(filter(depths.get, depths), key=lambda name: depths[name] > 1, default=None)


def _with_barcode_columns(samples: pd.DataFrame) -> pd.DataFrame:
    """A user's own `patient` or `tissue` stays as it is; the barcodes' then starts with `tcga_`."""
    told = barcode_columns(samples.index)
    if not told and (column := _barcode_column(samples)):
        told = barcode_columns(samples[column])
    added = {
        f"tcga_{name}" if name in samples else name: pd.Series(values, samples.index, object)
        for name, values in told.items()
        if name not in samples or samples[name].tolist() != values
    }
    return samples.assign(**added)
