"""The credible groups, in the report."""

from typing import Literal

import pandas as pd

from pathsieve.data import Dataset
from pathsieve.data.gene_names import symbols
from pathsieve.data.pathway_names import readable_name
from pathsieve.reporting import Answer, Evidence, Section, Table
from pathsieve.reporting.content import WHICH_PATHWAYS, WHICH_VARIANTS
from pathsieve.reporting.wording import counted, direction_in_words, listed

_MOST_ON_FIRST_SCREEN = 6
_MEANING = (
    "A credible group is the fewest pathways, or genes, that hold with 90% probability one effect that the "
    "covariates, the other groups and a faint effect of all genes do not explain. Its members overlap or "
    "move together, so the data cannot tell which of them it is."
)


def section(evidence: Evidence) -> Section:
    data, groups = evidence.data, evidence.table("credible-groups")
    count = groups["credible_group"].nunique() if len(groups) else 0
    noun = "variant" if data.matrix.holds_genotypes else "gene"
    candidates = f"pathway or {noun}" if data.gene_sets else noun
    methods = (
        f"The sieve is a Bayesian sum of single effects, each on one {candidates}, over a ridge background; "
        f"it gave {counted(count, 'credible group') if count else 'no credible group'} at the 90% level."
    )
    if len(weights := evidence.record.chosen) > 1:
        shares = listed(f"{member} {weight:.2f}" for member, weight in weights.items())
        methods += f" The linear predictors were averaged with weights from the inner folds ({shares})."
    question = WHICH_VARIANTS if data.matrix.holds_genotypes and not data.gene_sets else WHICH_PATHWAYS
    if evidence.follows_selection:
        return Section(
            methods=f"{methods} As the features had been chosen by the outcome, no group is a finding."
        )
    if not count:
        text = f"No single {candidates} is shown to carry signal that the others cannot explain."
        return Section(methods=methods, answer=Answer(question, "None can be singled out", text))

    members = groups.assign(name=_names(groups, data, noun))
    rows = pd.DataFrame(_summary(group, data) for _, group in members.groupby("credible_group", sort=False))
    kinds = members.drop_duplicates("credible_group")["kind"].to_numpy()
    rows = pd.concat([rows[kinds == "pathway"], rows[kinds != "pathway"]])
    if pathways := (kinds == "pathway").sum():
        reply, lead = f"{pathways} singled out", rows.iloc[0]
        headline = f"{lead.iloc[0]} carries signal that nothing else explains: {lead['direction']}."
    else:
        reply = f"{'No pathway, but ' * bool(data.gene_sets)}{counted(count, noun)} singled out"
        headline = ""
    text = (
        "Each row carries signal that nothing else explains. Where it names several, the data cannot "
        "tell which."
    )
    tone: Literal["yes", "open"] = "yes" if pathways or not data.gene_sets else "open"
    answer = Answer(question, reply, text, tone, headline, rows.head(_MOST_ON_FIRST_SCREEN))
    table = members.filter(["class", "credible_group", "name", "probability", "direction"])
    table = table.rename(columns={"credible_group": "group"})
    tables = [Table("Their members", table, 200, folded=len(table) > 20)]
    return Section("Credible groups", [_MEANING], tables=tables, methods=methods, answer=answer)


def _names(groups: pd.DataFrame, data: Dataset, noun: str) -> pd.Series:
    known = symbols(data.features)
    genes = groups["name"].map(lambda name: known.get(name, name))
    names = genes.where(groups["kind"] != "gene", genes + f" ({noun})" * bool(data.gene_sets))
    names = names.where(groups["kind"] != "pathway", groups["name"].map(readable_name))
    return names.where(groups["covariate"].fillna("") == "", names + " by " + groups["covariate"])


def _summary(group: pd.DataFrame, data: Dataset) -> dict[str, str]:
    group = group.sort_values("probability", ascending=False)
    first, name = group.iloc[0], group["name"].iloc[0]
    if len(group) > 1:
        name += f" or {group['name'].iloc[1]}" if len(group) == 2 else f" or one of {len(group) - 1} like it"
    if first["covariate"] or first["kind"] == "interaction":
        direction = "its effect depends on the other" + (f", in {first['class']}" if "class" in group else "")
    else:
        direction = direction_in_words(first["direction"], data.design, first.get("class"))
    probability = group["probability"].sum()
    return {
        "singled out": name,
        "direction": direction,
        "probability": "over 99%" if probability > 0.99 else f"{probability:.0%}",
    }
