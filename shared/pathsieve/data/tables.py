"""Any table of a dataset by name, as users get it."""

import pandas as pd

from pathsieve.data import Dataset
from pathsieve.errors import UserError, suggestion

_MADE_BY = {
    "pathways": "`pathway-map`",
    "set-tests": "`skat-test`",
    "coefficients": "`fit-model` with a linear model, such as ridge",
    "predictions": "`fit-model` after `split`, by `cross-validate` or by `predict`",
}


def table_names(data: Dataset) -> list[str]:
    derived = ["network"] if "interaction" in set(data.tables.get("coefficients", {}).get("kind", ())) else []
    return ["features", "samples", "matrix", *data.tables, *derived]


def table_of(data: Dataset, name: str) -> pd.DataFrame:
    if name == "features":
        first = ["selected", "candidate"]
        return _with_names(
            "feature", data.features[[*first, *data.features.columns.drop([*first, "eligible"])]]
        )
    if name == "samples":
        return _with_names("sample", data.samples)
    if name == "matrix":
        return _with_names(
            "sample", pd.DataFrame(data.matrix.read(), data.samples.index, data.features.index)
        )
    if name == "pathways" and data.gene_sets is not None and data.selected_pathways is None:
        return data.pathways.table()  # as they stand after any later filter
    if name == "network":
        return network_of(data)
    if name not in data.tables or (name == "predictions" and data.tables[name].empty):
        remedy = (
            f"It is made by {_MADE_BY[name]}." if name in _MADE_BY else suggestion(name, table_names(data))
        )
        raise UserError(f"This file has no table {name!r}. {remedy}")
    return data.tables[name]


def network_of(data: Dataset) -> pd.DataFrame:
    """A model's interactions as edges, with the columns that Cytoscape's table import looks for."""
    effects = table_of(data, "coefficients").set_index("term")
    model = data.last_step("fit-model")
    assert model is not None
    per_sd = effects["per_sd"].to_dict()
    edges = [
        (
            first,
            second,
            "gene-gene" if second in data.features.index else "gene-environment",
            effects["coefficient"].get(f"{first}:{second}", 0.0),
            per_sd.get(f"{first}:{second}", 0.0),
            per_sd.get(first, 0.0),
            per_sd.get(second, 0.0),
        )
        for first, second in model.state["terms"]["pairs"]
    ]
    columns = ["source", "target", "interaction", "coefficient", "per_sd", "source_effect", "target_effect"]
    return pd.DataFrame(edges, columns=columns).sort_values("per_sd", key=abs, ascending=False)


def _with_names(heading: str, table: pd.DataFrame) -> pd.DataFrame:
    if heading in table:
        table = table.rename(columns={heading: f"{heading} (column)"})
    return table.rename_axis(heading).reset_index()
