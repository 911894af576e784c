"""The sieve's findings as tables and in words."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pathsieve.errors import examples
from pathsieve.modeling.each_class import stacked
from pathsieve.sieve import Findings
from pathsieve_tools.fit_model.sieve.layout import Layout

_GROUP_COLUMNS = {
    "credible_group": str,
    "kind": str,
    "name": str,
    "probability": float,
    "direction": str,
    "covariate": str,
}
_DIRECTIONS = {1: "up", -1: "down", 0: "mixed"}


def tables_of(found: Sequence[Findings], layout: Layout, classes: Sequence[str]) -> dict[str, pd.DataFrame]:
    """With many classes there are findings for each, against the rest. Groups are numbered across them."""
    firsts = np.cumsum([1, *(len(each.groups) for each in found)])
    answers = zip(classes or [""], found, firsts, strict=False)
    return stacked({label: _tables(each, layout, first) for label, each, first in answers})


def finding_in_words(groups: pd.DataFrame) -> str:
    leaders = groups.drop_duplicates("credible_group")["name"]
    if leaders.empty:
        return "no pathway or gene can be singled out"
    return f"{len(leaders)} credible group{'s' * (len(leaders) > 1)}, led by {examples(leaders.unique(), 3)}"


def _tables(found: Findings, layout: Layout, first_group: int) -> dict[str, pd.DataFrame]:
    part = layout.part
    groups = _groups(found, layout, first_group)
    probabilities = np.zeros(len(part.names))
    probabilities[layout.genes] = found.genes
    genes = pd.DataFrame({"feature": part.names, "probability": probabilities})
    tables = {"genes": genes[len(layout.covariates) : len(genes) - part.interactions]}
    if part.pathways:
        pathways = pd.DataFrame({"pathway": part.pathways.names})
        pathways["probability"] = pd.Series(found.pathways).reindex(pathways.index, fill_value=0.0)
        named = groups[groups["kind"] == "pathway"].drop_duplicates("name").set_index("name")
        pathways["credible_group"] = pathways["pathway"].map(named["credible_group"])
        tables["pathways"] = pathways.assign(selected=pathways["credible_group"].notna())
    ranked = {
        name: table.sort_values("probability", ascending=False, kind="stable", ignore_index=True)
        for name, table in tables.items()
    }
    return {**ranked, "credible-groups": groups}


def _groups(found: Findings, layout: Layout, first: int) -> pd.DataFrame:
    columns, pathways = layout.part.names, layout.part.pathways
    moderators = ["", *(columns[i] for i in layout.covariates.tolist())]
    rows = []
    for number, group in enumerate(found.groups, start=first):
        for member, probability, sign in zip(
            group.members.tolist(), group.probabilities, group.signs, strict=True
        ):
            if pathways and group.of_pathways:
                kind, name = "pathway", pathways.names[member]
            else:
                column = int(layout.genes[member])
                is_pair = column >= len(columns) - layout.part.interactions
                kind, name = "interaction" if is_pair else "gene", columns[column]
            rows.append((number, kind, name, probability, _DIRECTIONS[sign], moderators[group.moderator]))
    return pd.DataFrame(rows, columns=list(_GROUP_COLUMNS)).astype(_GROUP_COLUMNS)
