"""The table `pathways`, to which several steps add their columns."""

import pandas as pd

from pathsieve.data import Dataset


def with_earlier_results(table: pd.DataFrame, train: Dataset) -> pd.DataFrame:
    """`table`, in its own order, with the results that earlier steps wrote and it does not replace."""
    earlier = train.tables.get("pathways", table)
    results = earlier.columns.difference(table.columns, sort=False)
    if results.empty:
        return table
    keys = [name for name in ("class", "pathway") if name in table and name in earlier]
    absent = ~pd.MultiIndex.from_frame(earlier[keys]).isin(pd.MultiIndex.from_frame(table[keys]))
    joined = table.merge(earlier[[*keys, *results]], on=keys, how="left")
    if absent.any():
        kept = earlier.columns.intersection([*keys, *train.pathways.table().columns, *results])
        joined = pd.concat([joined, earlier.loc[absent, kept]], ignore_index=True)
    for name in joined.select_dtypes(exclude="number"):
        joined[name] = joined[name].eq(True) if name == "selected" else joined[name].fillna("")
    return joined
