"""Tables of what a fitted model makes of each term."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats
from pathsieve.data import Covariates, Dataset
from pathsieve.data.gene_names import symbols, with_symbols
from pathsieve.modeling import Equation, FittedModel
from pathsieve.modeling.terms import Terms
from pathsieve.outcomes import Outcome


def effect_tables(
    model: FittedModel, train: Dataset, by_term: Mapping[str, Floats]
) -> dict[str, pd.DataFrame]:
    table = pd.DataFrame({"term": model.terms.names, "kind": model.terms.kinds, **by_term})
    if not isinstance(model.fit, Equation):
        return {"importances": with_symbols(table, "term", train.features)} if by_term else {}
    shift, slope = model.rule.get("calibration") or (0, 1)
    intercept, per_sd = (
        np.ravel(shift + slope * model.fit.intercept),
        slope * np.asarray(model.fit.coefficients, float),
    )
    if not train.design.classes:
        table = _coefficients(train.kind, model.terms, intercept[0], per_sd, table)
        return {"coefficients": with_symbols(table, "term", train.features)}
    each = [
        _coefficients(train.kind, model.terms, intercept[k], per_sd[:, k], table).assign(**{"class": label})
        for k, label in enumerate(train.design.classes)
    ]
    return {"coefficients": with_symbols(pd.concat(each, ignore_index=True), "term", train.features)}


def network_of(data: Dataset) -> pd.DataFrame | None:
    """A model's interactions as edges, with the columns that Cytoscape's table import looks for."""
    effects = data.tables.get("coefficients")
    if effects is None or "model" not in data.has:
        return None
    pairs = pd.DataFrame(FittedModel.of(data).terms.pairs, columns=["source", "target"], dtype=str)
    is_pair, of_class = effects["kind"] == "interaction", ["class"] * ("class" in effects)
    edges = pairs.assign(
        interaction=np.where(pairs["target"].isin(data.features.index), "gene-gene", "gene-environment"),
        term=pairs["source"] + ":" + pairs["target"],
    ).merge(effects.loc[is_pair, ["term", "coefficient", "per_sd", *of_class]])
    for end in ("source", "target"):
        main = effects.loc[~is_pair, ["term", "per_sd", *of_class]].set_axis(
            [end, f"{end}_effect", *of_class], axis=1
        )
        edges = edges.merge(main, how="left").fillna({f"{end}_effect": 0.0})
    shown = symbols(data.features)
    edges = edges.assign(**{end: edges[end].map(shown).fillna(edges[end]) for end in ("source", "target")})
    return edges.drop(columns="term").sort_values("per_sd", key=abs, ascending=False)


def _coefficients(
    kind: Outcome, terms: Terms, intercept: float, per_sd: Floats, table: pd.DataFrame
) -> pd.DataFrame:
    """The model as an equation in the data's own units, with `A:B` the plain product of A and B."""
    by_term, own_units = list(table.columns[2:]), per_sd / terms.scale
    intercept -= float(own_units @ terms.center)
    table = table.assign(coefficient=own_units, per_sd=per_sd)

    # b (A - a0)(B - b0) also adds to the main effects of A and B, and to the intercept.
    main_effects: dict[str, float] = {}
    for (first, second), value in zip(
        terms.pairs, own_units[len(own_units) - len(terms.pairs) :], strict=True
    ):
        if value != 0:
            intercept += value * terms.factor_means[first] * terms.factor_means[second]
            main_effects[first] = main_effects.get(first, 0) - value * terms.factor_means[second]
            main_effects[second] = main_effects.get(second, 0) - value * terms.factor_means[first]
    present, covariates = set(terms.names[: len(per_sd) - len(terms.pairs)]), Covariates(terms.coding).names
    added = [
        (name, "covariate" if name in covariates else "feature")
        for name in main_effects
        if name not in present
    ]
    if added:
        table = pd.concat(
            [table, pd.DataFrame(added, columns=["term", "kind"]).assign(coefficient=0.0, per_sd=0.0)]
        )
    table["coefficient"] += (
        table["term"]
        .where(table["kind"] != "interaction")
        .map(main_effects)
        .astype(float)
        .fillna(0)
        .to_numpy()
    )

    table = table[(table[["coefficient", *by_term]].fillna(0) != 0).any(axis=1)]
    if not kind.is_censored:
        first_row = pd.DataFrame({"term": ["(Intercept)"], "kind": ["intercept"], "coefficient": [intercept]})
        table = pd.concat([first_row, table]) if len(table) else first_row.reindex(columns=table.columns)
    columns = ["term", "coefficient"]
    if kind.ratio:
        table = table.assign(**{kind.ratio: np.exp(table["coefficient"].clip(upper=700))})
        columns.append(kind.ratio)
    return table[[*columns, "per_sd", "kind", *by_term]].reset_index(drop=True)
