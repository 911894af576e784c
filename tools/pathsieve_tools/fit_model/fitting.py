"""Pose the problem to a model, and turn its fit into a calibrated, stored predictor."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pathsieve import registry
from pathsieve.data import Covariates, Dataset
from pathsieve.data.gene_names import with_symbols
from pathsieve.declare import Context
from pathsieve.folds import inner_folds
from pathsieve.modeling import Equation, Fit, FittedModel, Fold, Problem
from pathsieve.modeling.terms import Terms
from pathsieve.outcomes import InnerScores
from pathsieve.steps import Learned
from pathsieve_tools.fit_model.effects import effect_tables
from pathsieve_tools.fit_model.posing import part_of
from pathsieve_tools.fit_model.predicting import scores_of
from pathsieve_tools.fit_model.rotation import Rotations, is_too_wide

_NOTABLE = 0.02  # rows this probable go before those that an earlier step put first


def fit(
    train: Dataset,
    context: Context,
    name: str,
    folds: int,
    rule_options: Mapping[str, Any],
    options: Mapping[str, Any],
) -> Learned:
    for note in Covariates.learn(train).notes:
        context.warn(note)
    method = registry.load(registry.MODELS, name)
    terms = Terms.learn(train)
    rotations = Rotations(train, terms) if method.rotation_invariant and is_too_wide(train, terms) else None
    pose = rotations.part if rotations else part_of
    problem = Problem(train.kind, pose(terms, train.fitting), [], train.design.labels)
    for fold in inner_folds(train, context, folds):
        if train.outcome_was_used:
            own, rows = rotations.terms_of(fold) if rotations else Terms.learn(fold.training), None
        else:
            held_out = fold.samples["split"].to_numpy() == "test"
            own, rows = terms, (np.flatnonzero(~held_out), np.flatnonzero(held_out))
        problem.folds.append(Fold(pose(own, fold.training.fitting), pose(own, fold.held_out), rows))

    fitted: Fit = method.function(problem, context, **options)
    fitted, rotation = replace(fitted, is_linear=fitted.is_linear or method.apply is None), None
    if rotations:
        fitted, rotation = rotations.undone(fitted)
    state = Equation(**fitted.state) if fitted.is_linear else fitted.state
    model = FittedModel(name, terms.with_products(fitted.pairs), state, {}, rotation)
    model = replace(
        model, rule=train.kind.learn_rule(_inner_scores(train, problem, fitted, model), rule_options)
    )

    tables = effect_tables(model, train, fitted.by_term)
    tables |= {} if fitted.tuning is None else {"tuning": fitted.tuning}
    tables |= {name: _joined(train, name, table) for name, table in fitted.tables.items()}
    model = _without_unused_terms(model)
    features = model.terms.features_read
    return Learned(
        "; ".join(filter(None, [_summary(train, model, fitted.chosen), fitted.finding])),
        "outcome",
        state=model.stored(),
        inputs=features,
        chosen=fitted.chosen,
        tables=tables,
        keeps_rows=fitted.keeps_rows,
        features={"selected": train.features.index.isin(features)},
    )


def _inner_scores(train: Dataset, problem: Problem, fitted: Fit, model: FittedModel) -> InnerScores:
    outcomes = [fold.validation.y for fold in problem.folds[: len(fitted.validation) or None]]
    return InnerScores(
        scores=np.concatenate(fitted.validation) if len(fitted.validation) else np.zeros(0),
        y=np.concatenate(outcomes),
        folds=np.repeat(np.arange(len(outcomes)), [len(y) for y in outcomes]),
        scale=fitted.scale,
        training_y=train.real.y,
        training_scores=lambda: scores_of(train.real, model),
        was_resampled=bool((train.samples["synthetic"] | train.samples["excluded"]).any()),
    )


def _joined(train: Dataset, name: str, added: pd.DataFrame) -> pd.DataFrame:
    """A table with a model's columns added, such as each pathway's probability beside its tests."""
    keys = [key for key in ("class", "pathway", "feature") if key in added]
    earlier = train.tables.get(name)
    if earlier is None:
        column = next((column for column in ("feature", "name") if column in added), None)
        return with_symbols(added, column, train.features) if column else added
    keys = [key for key in keys if key in earlier] or [added.columns[0]]
    replaced = earlier.columns.intersection(added.columns).difference(keys)
    joined = earlier.drop(columns=replaced).merge(added, how="left", on=keys)
    joined = joined.assign(**{flag: joined[flag].eq(True) for flag in added.select_dtypes(bool)})
    if "probability" not in added:
        return joined
    notable = joined["probability"].where(joined["probability"] >= _NOTABLE, 0)
    classes = pd.factorize(joined["class"])[0] if "class" in joined else np.zeros(len(joined))
    return joined.iloc[np.lexsort([-notable, classes])].reset_index(drop=True)


def _without_unused_terms(model: FittedModel) -> FittedModel:
    if not isinstance(model.fit, Equation):
        return model
    coefficients = model.fit.coefficients
    used = (coefficients != 0).any(axis=tuple(range(1, coefficients.ndim)))
    return replace(
        model, terms=model.terms.subset(used), fit=Equation(model.fit.intercept, coefficients[used])
    )


def _summary(train: Dataset, model: FittedModel, chosen: Mapping[str, Any]) -> str:
    settings = ", ".join(
        f"{name} {value:.3g}" if isinstance(value, float) else f"{name} {value}"
        for name, value in chosen.items()
    )
    content = ", ".join(
        f"{count:,} {kind}{'s' * (count > 1)}" for kind, count in Counter(model.terms.kinds).items()
    )
    if not model.terms.features and not model.terms.pairs:
        content = f"{content or 'a constant'} only, as no feature was selected"
    name = f"{model.name} ({settings})" if settings else model.name
    fitted = f"{name} on {len(train.fitting.samples):,} rows with {content}"
    return "; ".join(filter(None, [fitted, train.kind.rule_in_words(model.rule, train.design)]))
