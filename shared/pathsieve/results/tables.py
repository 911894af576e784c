"""Any table of a dataset by name, as users get it."""

from collections.abc import Iterator
from functools import cache

import pandas as pd

from pathsieve import registry
from pathsieve.data import Dataset
from pathsieve.data.gene_names import with_symbols
from pathsieve.declare import Table
from pathsieve.errors import UserError, suggestion

_OF_EVERY_DATASET = (
    Table("features", "each gene or SNP, with its scores and whether it was selected", is_result=True),
    Table("samples", "the clinical table, with each sample's side of the split"),
    Table("matrix", "the values, with samples in rows"),
)


@cache
def declared_tables() -> dict[str, Table]:
    """Every table that a dataset can hold, by name."""
    return {table.name: table for table in [*_OF_EVERY_DATASET, *(table for _, table in _declarations())]}


def table_names(data: Dataset) -> list[str]:
    derivers = {name: table.derive for name, table in declared_tables().items() if table.derive}
    derived = [name for name, derive in derivers.items() if (rows := derive(data)) is not None and len(rows)]
    return list(dict.fromkeys([*(table.name for table in _OF_EVERY_DATASET), *data.tables, *derived]))


def table_of(data: Dataset, name: str) -> pd.DataFrame:
    if name == "features":
        first = ["selected", "candidate"]
        marked = data.features[[*first, *data.features.columns.drop([*first, "eligible"])]]
        return with_symbols(_with_names("feature", marked), "feature", data.features)
    if name == "samples":
        return _with_names("sample", data.samples)
    if name == "matrix":
        return _with_names(
            "sample", pd.DataFrame(data.matrix.read(), data.samples.index, data.features.index)
        )
    declared = declared_tables().get(name)
    table = declared.derive(data) if declared and declared.derive else None
    table = data.tables.get(name) if table is None else table
    if table is None:
        makers = " or ".join(
            dict.fromkeys(f"`{tool}`" for tool, table in _declarations() if table.name == name)
        )
        remedy = (
            f"It is made by {makers}, and holds {declared.description}."
            if declared
            else suggestion(name, table_names(data))
        )
        raise UserError(f"This file has no table {name!r}. {remedy}")
    return table


def _declarations() -> Iterator[tuple[str, Table]]:
    for name, tool in registry.tools().items():
        for declaration in (tool, *tool.methods.values()):
            yield from ((name, table) for table in declaration.tables)


def _with_names(heading: str, table: pd.DataFrame) -> pd.DataFrame:
    if heading in table:
        table = table.rename(columns={heading: f"{heading} (column)"})
    return table.rename_axis(heading).reset_index()
