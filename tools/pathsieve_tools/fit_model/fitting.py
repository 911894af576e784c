"""Pose the problem to a model, and turn its fit into a calibrated, stored predictor."""

from collections import Counter
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from pathsieve import registry
from pathsieve.data import Covariates, Dataset
from pathsieve.declare import Context
from pathsieve.errors import UserError
from pathsieve.folds import inner_folds
from pathsieve.modeling import Fit, Fold, Part, Problem
from pathsieve.modeling.terms import Terms
from pathsieve.stats.calibration import best_threshold, recalibrate
from pathsieve.steps import Learned
from pathsieve_tools.fit_model.effects import effect_tables
from pathsieve_tools.fit_model.predicting import log_odds, probabilities
from pathsieve_tools.fit_model.rotation import Rotations, is_too_wide


def fit(
    train: Dataset,
    context: Context,
    name: str,
    threshold: float | str,
    folds: int,
    options: Mapping[str, Any],
) -> Learned:
    kind = train.kind
    if kind != "binary" and threshold != "prevalence":
        raise UserError(f"--threshold is for binary outcomes, and this one is {kind}. Leave it out.")
    for note in Covariates.learn(train).notes:
        context.warn(note)
    model = registry.load(registry.MODELS, name)
    terms = Terms.learn(train)
    rotations = Rotations(train, terms) if model.rotation_invariant and is_too_wide(train, terms) else None
    pose = rotations.part if rotations else _part
    problem = Problem(kind, pose(terms, train.fitting), [])
    for fold in inner_folds(train, context, folds):
        own = rotations.terms_of(fold) if rotations else Terms.learn(fold.training)
        problem.folds.append(Fold(pose(own, fold.training.fitting), pose(own, fold.held_out)))

    fitted: Fit = model.function(problem, context, **options)
    rotation = None
    if rotations:
        fitted, rotation = rotations.undone(fitted)
    state: dict[str, Any] = {"model": name, "keeps_rows": fitted.keeps_rows, "rotation": rotation}
    if kind == "binary":
        state |= _decision_rule(train, problem, fitted, threshold)
    elif kind == "continuous":
        state["naive_error"] = np.abs(np.diff(train.real.y)).mean()

    tables = effect_tables(kind, terms, fitted, state.get("calibration"))
    if fitted.tuning is not None:
        tables["tuning"] = fitted.tuning
    state["fit"] = fitted.state
    if fitted.is_linear:
        used = fitted.state["coefficients"] != 0
        terms = terms.subset(used)
        state["fit"] = {**fitted.state, "coefficients": fitted.state["coefficients"][used]}
    features = terms.features_read
    return Learned(
        _summary(train, terms, fitted, state),
        "outcome",
        state={**state, "terms": vars(terms), "linear": fitted.is_linear},
        inputs=features,
        chosen=fitted.chosen,
        tables=tables,
        features={"selected": train.features.index.isin(features)},
    )


def _part(terms: Terms, data: Dataset) -> Part:
    kinds = np.array(terms.kinds, dtype=str)
    weights = np.ones(len(kinds))
    if "l1_weight" in data.features:
        weights[kinds == "feature"] = (
            data.features["l1_weight"].fillna(1).to_numpy()[data.columns(terms.features)]
        )
    is_real = ~data.samples["synthetic"].to_numpy()
    read = partial(terms.matrix, data)
    return Part(read, data.y, is_real, terms.names, kinds == "covariate", weights, len(terms.pairs))


def _decision_rule(train: Dataset, problem: Problem, fitted: Fit, threshold: float | str) -> dict[str, Any]:
    scores = np.concatenate(fitted.validation)
    y = np.concatenate([fold.validation.y for fold in problem.folds])
    # AEGAN's inner folds hold no synthetic rows, so their scores lack the final model's shift in balance.
    inner_balance = np.mean([_balance(fold.train) for fold in problem.folds])
    rule: dict[str, Any] = {"scale": fitted.scale, "calibration": None}
    if fitted.scale == "margin" or (train.samples["synthetic"] | train.samples["excluded"]).any():
        rule["calibration"] = recalibrate(log_odds(scores, fitted.scale), y)
    if threshold == "prevalence":
        threshold = float(train.real.y.mean())
    elif isinstance(threshold, str):
        threshold = best_threshold(probabilities(scores, rule), y, threshold)
    if not problem.train.is_real.all() and all(fold.train.is_real.all() for fold in problem.folds):
        intercept, slope = rule["calibration"]
        shift = 0 if fitted.scale == "margin" else _balance(problem.train) - inner_balance
        rule["calibration"] = (intercept - slope * shift, slope)
    return {**rule, "threshold": float(threshold)}


def _balance(part: Part) -> float:
    return float(np.log(part.y.sum() / (1 - part.y).sum()))


def _summary(train: Dataset, terms: Terms, fitted: Fit, state: Mapping[str, Any]) -> str:
    settings = ", ".join(
        f"{name} {value:.3g}" if isinstance(value, float) else f"{name} {value}"
        for name, value in fitted.chosen.items()
    )
    content = ", ".join(
        f"{count:,} {kind}{'s' * (count > 1)}" for kind, count in Counter(terms.kinds).items()
    )
    if not terms.features and not terms.pairs:
        content = f"{content or 'a constant'} only, as no feature was selected"
    name = f"{state['model']} ({settings})" if settings else state["model"]
    summary = f"{name} on {len(train.fitting.samples):,} rows with {content}"
    if "threshold" in state:
        summary += f"; {train.design.positive!r} is called above probability {state['threshold']:.3g}"
    return summary
