"""The pathways and genes that differ with the outcome, in the report."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from pathsieve.data import Dataset
from pathsieve.data.gene_names import symbols
from pathsieve.data.pathway_names import readable_name
from pathsieve.reporting import Answer, Evidence, Section, Table
from pathsieve.reporting.content import FALSE_DISCOVERY_RATE, WHICH_PATHWAYS
from pathsieve.reporting.wording import counted, direction_in_words, listed
from pathsieve_tools.pathway_test.figures import (
    effect_unit,
    forest_figure,
    members,
    score_figures,
    volcano_figure,
)
from pathsieve_tools.pathway_test.pathways import differs, ranked

_RATE = f"at a false discovery rate of {FALSE_DISCOVERY_RATE:.0%}"
_MOST_ON_FIRST_SCREEN, _MOST_DRAWN = 5, 10


def section(evidence: Evidence) -> Section | None:
    data, genes, pathways = evidence.data, evidence.table("genes"), evidence.table("pathways")
    if "q_value" not in genes:
        reason = " ".join(evidence.record.warnings)
        return Section(answer=Answer(WHICH_PATHWAYS, "Not tested", reason))
    genes = genes.dropna(subset="q_value")
    genes = genes.assign(gene=genes.get("symbol", genes["feature"]))
    found = genes[genes["q_value"] <= FALSE_DISCOVERY_RATE]
    adjusted = ", adjusted for the covariates" * bool(data.design.covariates)
    tally = f"{found['feature'].nunique():,} of {genes['feature'].nunique():,} genes"
    volcano = [volcano_figure(genes, data)] if len(found) else []
    gene_table = Table(
        "Genes", genes.filter(["class", "gene", "effect", "low", "high", "q_value"]), 100, folded=True
    )
    test = "Cox regression" if data.kind.is_censored else "a linear model with moderated variances"
    each = ", each class against the rest" if "class" in genes else ""
    methods = f"Each gene was tested by {test}{adjusted}{each}"
    if "q_value" not in pathways:
        said = (
            f"No pathway was tested, for want of gene sets that fit the features. {tally} differ "
            f"{_RATE}{adjusted}"
        )
        said += f"; first are {listed(found['gene'].unique()[:5])}." if len(found) else "."
        answer = Answer(WHICH_PATHWAYS, "No pathways to test", said)
        return Section(
            "Genes", [said], volcano, [gene_table], f"{methods}; {tally} differed {_RATE}.", answer
        )

    pathways = _in_order(pathways)
    differing = pathways[differs(pathways)]
    leaders = _leaders(differing)
    tally = f"{differing['pathway'].nunique():,} of {pathways['pathway'].nunique():,} pathways and {tally}"
    methods += (
        ". Each pathway was tested in the same way by the mean of its standardised genes, by a "
        "variance-component test for changes in both directions, and against the other genes, allowing for "
        f"its genes' correlation. By Benjamini and Hochberg's procedure, {tally} differed {_RATE}."
    )
    text = [
        f"{tally} differ {_RATE}{adjusted}. A pathway differs if its genes move together, or if they move in "
        "both directions. That is association, which a neighbour of the true pathway shows too."
    ]
    figures, tables = [], []
    if len(leaders):
        apart = differing["pathway"][differing["competitive_q"] <= FALSE_DISCOVERY_RATE].nunique()
        text.append(
            "Pathways that share most of their genes form a cluster, shown by its strongest. A pathway "
            f"stands out if it also differs more than other genes do, which holds for {apart or 'none'} here."
        )
        top = leaders.head(_MOST_DRAWN)
        figures = [forest_figure(top, data), *score_figures(top["pathway"].unique(), data)]
        tables = [
            Table("The clusters that differ most", _details(top, differing, data)),
            Table("Their measured genes", _measured(top["pathway"].unique(), data), folded=True),
        ]
    interactions = evidence.table("pathway-interactions")
    if len(interactions):
        interactions = interactions[interactions["q_value"] <= FALSE_DISCOVERY_RATE]
        count = interactions["pathway"].nunique()
        which = f"The effect of {counted(count, 'pathway')}" if count else "No pathway's effect"
        text.append(f"{which} is shown to depend on a covariate.")
        rows = interactions.assign(pathway=interactions["pathway"].map(readable_name)).drop(
            columns="statistic"
        )
        tables.append(Table("Pathways whose effect depends on a covariate", rows, 10))
    tables += [Table("All pathways", _overview(pathways), 200, folded=True), gene_table]
    answer = _answer(leaders, pathways, data, f"{tally} differ {_RATE}{adjusted}.")
    return Section("Pathways", text, figures + volcano, tables, methods, answer)


def _in_order(pathways: pd.DataFrame) -> pd.DataFrame:
    """As the tests rank them, since a later model puts its own choices first."""
    pathways = pathways.dropna(subset="cluster").astype({"cluster": int})
    classes = [rows for _, rows in pathways.groupby("class")] if "class" in pathways else [pathways]
    return pd.concat(
        rows.iloc[ranked(*rows[["p_value", "mixed_p", "competitive_p"]].to_numpy().T)] for rows in classes
    )


def _leaders(differing: pd.DataFrame) -> pd.DataFrame:
    """The strongest of each cluster. Many classes take turns, each with those that have a direction first."""
    leaders = differing.drop_duplicates(differing.columns.intersection(["class", "cluster"]))
    if "class" in leaders:
        leaders = leaders.sort_values("q_value", key=lambda q: ~(q <= FALSE_DISCOVERY_RATE), kind="stable")
        leaders = leaders.iloc[np.argsort(leaders.groupby("class").cumcount(), kind="stable")]
    moves_together = leaders["q_value"] <= FALSE_DISCOVERY_RATE
    return leaders.assign(
        name=leaders["pathway"].map(readable_name),
        direction=leaders["direction"].where(moves_together, "mixed"),
        q=leaders["q_value"].where(moves_together, leaders["mixed_q"]),
    )


def _directions(rows: pd.DataFrame, data: Dataset) -> list[str]:
    return [direction_in_words(row["direction"], data.design, row.get("class")) for _, row in rows.iterrows()]


def _answer(leaders: pd.DataFrame, pathways: pd.DataFrame, data: Dataset, tally: str) -> Answer:
    if leaders.empty:
        reach = pathways[["low", "high"]].abs().max(axis=1).median()
        text = (
            f"{tally} That does not show that none is involved: for a typical pathway, the data leave "
            f"room for an effect of {reach:.2g} ({effect_unit(data)})."
        )
        return Answer(WHICH_PATHWAYS, "No evidence for any", text, headline="No pathway is shown to differ.")
    top = leaders.head(max(_MOST_ON_FIRST_SCREEN, min(len(data.design.classes), 10)))
    rows = pd.DataFrame(
        {
            "differs most": top["name"],
            "direction": _directions(top, data),
            "q-value": top["q"],
            "leading genes": [", ".join(genes.split(", ")[:4]) for genes in top["leading_genes"]],
        }
    )
    first = rows.iloc[np.argmin(top["q"]) if "class" in top else 0]
    headline = f"The pathway that differs most is {first['differs most']}: {first['direction']}."
    count = pathways["pathway"][differs(pathways)].nunique()
    if count > pathways["pathway"].nunique() / 2:
        tally += " With so many, their order says more than their q-values."
    return Answer(WHICH_PATHWAYS, f"{count:,} differ{'s' * (count == 1)}", tally, "yes", headline, rows)


def _details(top: pd.DataFrame, differing: pd.DataFrame, data: Dataset) -> pd.DataFrame:
    keys = differing.columns.intersection(["class", "cluster"]).tolist()
    return pd.DataFrame(
        {
            "pathway": top["name"],
            "others in cluster": differing.groupby(keys)["pathway"].transform("size")[top.index] - 1,
            "direction": _directions(top, data),
            "q-value": top["q"],
            "stands out": top["competitive_q"] <= FALSE_DISCOVERY_RATE,
            "genes measured": [f"{row.size:,.0f} of {row.total_size:,.0f}" for row in top.itertuples()],
            "leading genes": top["leading_genes"],
        }
    ).drop(columns=[] if (top["competitive_q"] <= FALSE_DISCOVERY_RATE).any() else "stands out")


def _measured(pathways: Iterable[str], data: Dataset) -> pd.DataFrame:
    names = symbols((data.raw or data).features).to_numpy()
    rows = [
        (readable_name(name), ", ".join(sorted(names[own]))) for name, own in members(pathways, data).items()
    ]
    return pd.DataFrame(rows, columns=["pathway", "genes"])


def _overview(pathways: pd.DataFrame) -> pd.DataFrame:
    columns = ["class", "pathway", "cluster", "effect", "q_value", "mixed_q", "competitive_q", "probability"]
    return pathways.filter(columns).assign(pathway=pathways["pathway"].head(200).map(readable_name))
