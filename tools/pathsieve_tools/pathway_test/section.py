"""The pathways and genes that differ with the outcome, in the report."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from pathsieve.data import Dataset
from pathsieve.data.pathway_names import readable_name
from pathsieve.reporting import Answer, Evidence, Figure, Section, Table
from pathsieve.reporting.content import FALSE_DISCOVERY_RATE, WHICH_PATHWAYS
from pathsieve.reporting.drawing import (
    PALE,
    by_sign,
    clipped,
    intervals,
    list_height,
    points,
    uncrowded,
)
from pathsieve.reporting.heat_map import heat_map_figure
from pathsieve.reporting.wording import counted, direction_in_words, listed
from pathsieve.stats.scaling import mean_filled, standardized
from pathsieve_tools.pathway_test.pathways import differs, ranked

_RATE = f"at a false discovery rate of {FALSE_DISCOVERY_RATE:.0%}"
_MOST_ON_FIRST_SCREEN, _MOST_DRAWN, _MOST_GENES_NAMED = 5, 10, 10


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
    volcano = [_volcano_figure(genes, data)] if len(found) else []
    gene_table = Table(
        "Genes", genes.filter(["class", "gene", "effect", "low", "high", "q_value"]), 100, folded=True
    )
    test = "Cox regression" if data.kind.is_censored else "a linear model with moderated variances"
    methods = f"Each gene was tested by {test}{adjusted}" + ", each class against the rest" * (
        "class" in genes
    )
    if "q_value" not in pathways:
        text = f"No pathway was tested, as no gene set matches the features. {tally} differ {_RATE}{adjusted}"
        text += f"; first are {listed(found['gene'].unique()[:5])}." if len(found) else "."
        answer = Answer(WHICH_PATHWAYS, "No pathways to test", text)
        return Section(
            "Genes", [text], volcano, [gene_table], f"{methods}; {tally} differed {_RATE}.", answer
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
            "stands "
            f"out if it also differs more than other genes do, which holds for {apart or 'none'} here."
        )
        top = leaders.head(_MOST_DRAWN)
        figures = [_forest_figure(top, data), *_score_figures(top["pathway"].unique(), data)]
        tables = [Table("The clusters that differ most", _details(top, differing, data))]
    interactions = evidence.table("pathway-interactions")
    if len(interactions):
        interactions = interactions[interactions["q_value"] <= FALSE_DISCOVERY_RATE]
        count = interactions["pathway"].nunique()
        text.append(
            "An effect that depends on a covariate is shown for "
            f"{counted(count, 'pathway') if count else 'none'}."
        )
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
    """The strongest of each cluster; with many classes, each class's first before any class's second."""
    leaders = differing.drop_duplicates(differing.columns.intersection(["class", "cluster"]))
    if "class" in leaders:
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
            "room for an "
            f"effect of {reach:.2g} ({_unit(data)})."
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
    return Answer(
        WHICH_PATHWAYS,
        f"{counted(leaders['pathway'].nunique(), 'cluster')} found",
        tally,
        "yes",
        headline,
        rows,
    )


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


def _overview(pathways: pd.DataFrame) -> pd.DataFrame:
    columns = [
        "class",
        "pathway",
        "cluster",
        "size",
        "effect",
        "q_value",
        "mixed_q",
        "competitive_q",
        "probability",
    ]
    return pathways.filter(columns).assign(pathway=pathways["pathway"].head(200).map(readable_name))


def _unit(data: Dataset, of: str = "SDs of its score") -> str:
    design = data.design
    if data.kind.is_censored:
        return "log hazard ratio for one " + of.replace("SDs", "SD").replace("units", "unit")
    if data.kind.has_free_scale:
        return f"{of} for each unit of {clipped(design.outcome, 24)}"
    sides = ("the class", "the rest") if design.classes else (design.positive, design.negative)
    return f"{clipped(sides[0], 20)} minus {clipped(sides[1], 20)}, in {of}"


def _forest_figure(top: pd.DataFrame, data: Dataset) -> Figure:
    if "class" in top:
        top = top.sort_values("class", kind="stable")
        top = top.assign(name=top["class"] + ": " + top["name"])
    rows = top.filter(["name", "effect", "low", "high", "q_value", "mixed_q", "cluster", "class", "pathway"])
    colours = np.where(top["direction"] == "mixed", PALE, by_sign(top["effect"]))
    caption = "The mean of each pathway's genes, with its 95% interval."
    caption += " Grey ones differ by their single genes, and have no clear direction." * (PALE in colours)
    draw = partial(intervals, label=_unit(data), colours=colours, null=0)
    return Figure(
        "pathways", "The clusters that differ most", caption, rows, draw, list_height(len(rows)), True
    )


def _score_figures(names: Any, data: Dataset) -> list[Figure]:
    train = data.training.real
    measured = train.raw or train
    if measured.gene_sets is None or train.samples.empty:
        return []
    sets, eligible, scores = measured.gene_sets, measured.features["eligible"].to_numpy(), {}
    for name in filter(set(sets.names).__contains__, names):
        members = sets.membership[:, [sets.names.index(name)]].indices
        scores[name] = standardized(mean_filled(measured.matrix.read(members[eligible[members]]))).mean(
            axis=1
        )
    return [heat_map_figure("pathway-heat-map", pd.DataFrame(scores), train)] if scores else []


def _volcano_figure(genes: pd.DataFrame, data: Dataset) -> Figure:
    if "class" in genes:
        genes = genes.sort_values("p_value", kind="stable").drop_duplicates("feature")
    caption = f"Coloured genes differ {_RATE}." + " Each is shown for the class that it marks best." * (
        "class" in genes
    )
    rows = genes.filter(["gene", "class", "effect", "p_value", "q_value"]).dropna()
    return Figure(
        "volcano", "Genes", caption, rows, partial(_volcano, unit=_unit(data, "units of expression")), 3, True
    )


def _volcano(axes: Any, rows: pd.DataFrame, unit: str) -> None:
    rows = rows.assign(strength=-np.log10(rows["p_value"].clip(lower=1e-300)))
    is_found = rows["q_value"] <= FALSE_DISCOVERY_RATE
    drawn = rows[uncrowded(rows["effect"], rows["strength"], 130, 55)]
    for colour, part in drawn.groupby(np.where(is_found[drawn.index], by_sign(drawn["effect"]), PALE)):
        points(axes, part["effect"], part["strength"], color=colour)
    axes.set(xlabel=unit, ylabel="-log10 p")
    axes.margins(x=0.1, y=0.08)
    place = rows[["effect", "strength"]] / np.maximum(
        np.ptp(rows[["effect", "strength"]].to_numpy(), axis=0), 1e-9
    )
    named: list[Any] = []
    for gene in rows[is_found].nlargest(3 * _MOST_GENES_NAMED, "strength").index:
        is_clear = ((place.loc[named] - place.loc[gene]).abs() > np.array([0.11, 0.06])).any(axis=1).all()
        if is_clear and len(named) < _MOST_GENES_NAMED:
            named.append(gene)
    for row in rows.loc[named].itertuples():
        axes.annotate(
            clipped(row.gene, 20), (row.effect, row.strength), (3, 1), textcoords="offset points", size=7
        )
