"""Write one table of a dataset."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal

from pathsieve.declare import Context, Option, tool

if TYPE_CHECKING:
    import pandas as pd

    from pathsieve.data import Dataset

UsualTable = Literal[
    "features", "samples", "matrix", "pathways", "set-tests", "coefficients", "predictions", "network"
]


@tool(
    example="split | impute | prefilter --top 200 | fit-model | export --table coefficients",
    example_shows="odds_ratio",
    writes="table",
    uses_seed=False,
)
def export(
    data: Dataset,
    context: Context,
    *,
    table: Annotated[
        UsualTable | str, Option("Which table. `info` lists all that a file holds.", names_table=True)
    ] = "features",
) -> pd.DataFrame:
    """Write one table of a dataset as TSV.

    `matrix` has samples in rows. In `coefficients`, an interaction `A:B` is the product of A and B in
    their own units. `network` lists a model's interactions as edges for Cytoscape. Text that a
    spreadsheet would run as a formula gets a leading apostrophe.
    """
    from pathsieve.comparison.names import with_short_names
    from pathsieve.results.tables import table_of

    result = table_of(data, table)
    if "fits" in data.tables:
        result = with_short_names(result, data.tables["fits"])
    context.say(f"wrote {len(result):,} rows of {table}")
    return result
