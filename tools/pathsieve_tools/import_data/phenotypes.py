"""PLINK's phenotype and covariate tables, which have their own ids and codes, and may have no header."""

from dataclasses import replace

import pandas as pd

from pathsieve.errors import UserError
from pathsieve.readers.cells import MISSING, name_key, to_number
from pathsieve.readers.clinical import Clinical
from pathsieve_tools.import_data.request import Request

_IDS = ("fid", "iid", "sid", "pat", "mat")
_FEW_ZEROS = 0.1


def with_plink_rules(tables: list[Clinical], names: pd.Index, request: Request) -> list[Clinical]:
    """Other tables come back as they are. Bare columns are PHENO1 and on, in a second table COVAR1 and on."""
    result, prefix = [], "PHENO"
    for table in tables:
        if request.genotypes and _lacks_header(table, names):
            table, prefix = _headed(table, prefix), "COVAR"
        if _is_plinks(table):
            cells = {name: _decoded(column, request) for name, column in table.cells.items()}
            if name_key(table.cells.columns[0]) == "fid" and (pairs := _pairs(table.cells)).isin(names).any():
                cells["FID_IID"] = pairs
            table = replace(table, cells=pd.DataFrame(cells, dtype=object))
        result.append(table)
    return result


def case_label(tables: list[Clinical], request: Request) -> str | None:
    """2, if the outcome or event is in a PLINK table, where 1 is a control and 2 a case."""
    name = request.outcome or request.event
    for table in filter(_is_plinks, tables):
        if name in table.cells and request.outcome_type in ("auto", "binary"):
            return "2" if _numbers(table.cells[name]) == {1, 2} else None
    return None


def _is_plinks(table: Clinical) -> bool:
    keys = [name_key(name) for name in table.cells.columns[:2]]
    return keys == ["fid", "iid"] or keys[:1] == ["iid"]


def _pairs(cells: pd.DataFrame) -> pd.Series:
    return cells.iloc[:, 0] + "_" + cells.iloc[:, 1]


def _lacks_header(table: Clinical, names: pd.Index) -> bool:
    """The first line, like most others, starts with a sample's ids; then come numbers."""
    first, cells = table.first_line, table.cells
    if cells.shape[1] < 3 or not first or None in map(to_number, first[2:]):
        return False
    starts_with_ids = first[1] in names or f"{first[0]}_{first[1]}" in names
    return (cells.iloc[:, 1].isin(names) | _pairs(cells).isin(names)).any() and (
        starts_with_ids or not _is_plinks(table)
    )


def _headed(table: Clinical, prefix: str) -> Clinical:
    width = table.cells.shape[1]
    header = ["FID", "IID", *(f"{prefix}{number}" for number in range(1, width - 1))]
    rows = [table.first_line[:width], *table.cells.itertuples(index=False, name=None)]
    return replace(table, cells=pd.DataFrame(rows, columns=header, dtype=object))


def _decoded(column: pd.Series, request: Request) -> pd.Series:
    """-9 is missing. So is 0 beside 1 and 2, in a status or a sex."""
    name, kept = str(column.name), request.not_missing or ()
    if name_key(name) in _IDS:
        return column
    numbers = column.map({cell: to_number(cell) for cell in column.unique()})
    codes = [-9]
    if _numbers(column) - {-9} in ({0, 1, 2}, {0, 2}) and 0 not in kept:
        is_status = name in (request.outcome, request.event) and request.outcome_type in ("auto", "binary")
        if is_status or name_key(name) in ("sex", "gender"):
            codes.append(0)
        elif (
            name in (request.covariates or ())
            and (numbers == 0).mean() < _FEW_ZEROS
            and "0" not in (request.missing or ())
        ):
            raise UserError(
                f"The covariate {name!r} is 1 or 2, and 0 for {(numbers == 0).sum():,} samples. If that "
                "marks a missing value, as in PLINK, add --missing=0; if it is a real one, add "
                "--not-missing=0."
            )
    is_code = numbers.isin([code for code in codes if code not in kept])
    if is_code.any() and name in request.model_columns:
        found = " and ".join(sorted(column[is_code].unique()))
        request.warn(f"{name!r}: read {found} as missing, as PLINK does, for {is_code.sum():,} samples.")
    return column.mask(is_code, "")


def _numbers(column: pd.Series) -> set[float | None]:
    return {to_number(cell) for cell in column.unique() if cell.casefold() not in MISSING}
