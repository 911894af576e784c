"""What the fitted model makes of each term, in the report."""

from functools import partial

import numpy as np
import pandas as pd

from pathsieve.data import Dataset
from pathsieve.data.gene_names import with_symbols
from pathsieve.modeling import FittedModel
from pathsieve.reporting import Evidence, Figure, Section, Table
from pathsieve.reporting.drawing import bars, clipped, list_height
from pathsieve.reporting.wording import counted, listed
from pathsieve.results.tables import table_of
from pathsieve_tools.fit_model.network_chart import network_figure

_MOST_BARS = 12


def section(evidence: Evidence) -> Section:
    data, model = evidence.data, FittedModel.of(evidence.data)
    comparisons = _comparisons(model)
    rule = data.kind.rule_in_words(model.rule, data.design)
    text = [f"The model was fitted to {_content(model)}" + (f"; {rule}." if rule else ".")]
    figures, tables = [], []
    if len(terms := evidence.table("coefficients")):
        text.append(
            "Its effects are adjusted for one another and shrunk towards zero. They describe this model "
            "and are not findings: a gene with no weight may just be redundant."
        )
        terms = terms[terms["kind"] != "intercept"].sort_values("per_sd", key=abs, ascending=False)
        is_covariate = terms["kind"] == "covariate"
        if len(top := _named(terms[~is_covariate].head(_MOST_BARS), data, comparisons)):
            figures.append(_effects_figure(top, data))
        if (terms["kind"] == "interaction").any():
            figures.append(network_figure(table_of(data, "network"), data))
        tables = [
            Table(
                "The covariates in the model",
                _covariates(terms[is_covariate], model, data, comparisons),
                40,
                bool(data.design.classes),
            ),
            Table(
                "Effects in the data's own units",
                _named(terms.head(200), data, comparisons),
                200,
                folded=True,
            ),
        ]
    elif "importance" in (terms := evidence.table("importances")):
        terms = _named(terms.nlargest(200, "importance"), data, comparisons)
        caption = "How much the model leans on each term. That is no test, and says nothing of direction."
        top, draw = terms[["term", "importance"]].head(_MOST_BARS), partial(bars, label="importance")
        figures = [
            Figure("importances", "Most important terms", caption, top, draw, list_height(len(top)), True)
        ]
        tables = [Table("Importances", terms, most=200, folded=True)]
    tables.append(Table("Tuning", evidence.table("tuning"), most=200, folded=True))
    methods = f"A model ({evidence.method}) was fitted to {_content(model)}"
    if len(evidence.table("tuning")):
        methods += f", and tuned in {evidence.record.options['inner_folds']} inner folds"
    is_recalibrated = model.rule.get("calibration") is not None
    methods += "; its probabilities were recalibrated on the inner folds" * is_recalibrated
    methods += f"; {rule}." if rule else "."
    uncited = () if is_recalibrated else evidence.tool.citations
    return Section("The model", text, figures, tables, methods, uncited=uncited)


def _content(model: FittedModel) -> str:
    counts = pd.Series(model.terms.kinds, dtype=str).replace("covariate", "covariate term").value_counts()
    return listed(counted(count, str(kind)) for kind, count in counts.items()) or "a constant alone"


def _comparisons(model: FittedModel) -> dict[str, str]:
    """`grade=2` as "grade 2 against 3"."""
    return {
        column["name"]: f"{column['covariate']} {listed(column['levels'], 3, 'or')} against "
        + (column.get("reference") or "the commonest level")
        for column in model.terms.coding
        if column["levels"] is not None
    }


def _named(terms: pd.DataFrame, data: Dataset, comparisons: dict[str, str]) -> pd.DataFrame:
    def spelled(term: str) -> str:
        level = next((name for name in comparisons if term.endswith(f":{name}")), None)
        return (
            f"{term.removesuffix(f':{level}')} by {comparisons[level]}"
            if level
            else comparisons.get(term, term)
        )

    if "symbol" not in terms:
        terms = with_symbols(terms, "term", data.features)
    return terms.assign(term=terms.get("symbol", terms["term"]).map(spelled)).drop(
        columns="symbol", errors="ignore"
    )


def _covariates(
    terms: pd.DataFrame, model: FittedModel, data: Dataset, comparisons: dict[str, str]
) -> pd.DataFrame:
    """With any interacting gene at its mean, where the equation's own coefficient has it at zero."""
    terms = terms[terms["per_sd"] != 0].sort_index()
    scales = dict(zip(model.terms.names[: len(model.terms.coding)], model.terms.scale, strict=False))
    effect = terms["per_sd"] / terms["term"].map(scales).astype(float)
    rows = terms.filter(["class"]).assign(
        comparison=[comparisons.get(name, f"{name}, for each unit") for name in terms["term"]]
    )
    return rows.assign(
        **{data.kind.ratio.replace("_", " "): np.exp(effect)} if data.kind.ratio else {"change": effect}
    )


def _effects_figure(top: pd.DataFrame, data: Dataset) -> Figure:
    design = data.design
    unit = data.kind.scale or clipped(design.outcome, 30)
    if "class" in top:
        top, raised = top.assign(term=top["class"] + ": " + top["term"]), "the odds of their class"
    else:
        raised = f"the odds of {design.positive}" if design.positive else unit.replace("log ", "the ")
    draw = partial(bars, label=f"change in {unit} for one SD of the term")
    caption = f"Orange terms raise {raised}, and blue ones lower it."
    return Figure(
        "effects", "Largest weights", caption, top[["term", "per_sd"]], draw, list_height(len(top)), True
    )
