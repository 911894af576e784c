"""Predict missing covariates by componentwise L2 boosting, stopped by an extended BIC."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pathsieve.base.arrays import Floats
from pathsieve.data import Covariates, Dataset
from pathsieve_tools.impute.typical import is_quantity

_MOST_FEATURES = 2000
_MOST_LEVELS = 20
_ROUNDS = 300
_LEARNING_RATE = 0.1


def learn(train: Dataset, filled: Dataset) -> list[dict[str, Any]]:
    """One sparse linear model for each covariate; for a category, one column of it for each level."""
    variances = np.concatenate([np.zeros(0), *(block.var(axis=0) for _, block in filled.blocks())])
    columns = np.sort(np.argsort(-variances, kind="stable")[:_MOST_FEATURES])
    features, coding = filled.values(columns), Covariates.learn(filled)
    models = []
    for name in train.design.covariates:
        known = train.samples[name].notna().to_numpy()
        observed = train.samples[name][known]
        others = Covariates([column for column in coding.columns if column["covariate"] != name])
        predictors = np.hstack([others.encode(filled), features])[known]
        levels = None if is_quantity(observed) else sorted(observed.value_counts().index[:_MOST_LEVELS])
        targets = [observed] if levels is None else [observed == level for level in levels]
        lines = np.column_stack([_boost(predictors, target.to_numpy(float)) for target in targets])
        first_feature = 1 + len(others.columns)
        used = lines[first_feature:].any(axis=1)
        models.append(
            {
                "covariate": name,
                "levels": levels,
                "range": None if levels else [observed.min(), observed.max()],
                "others": others.columns,
                "features": filled.features.index[columns[used]].tolist(),
                "lines": np.vstack([lines[:first_feature], lines[first_feature:][used]]),
            }
        )
    return models


def refine(data: Dataset, filled: Dataset, models: Sequence[Mapping[str, Any]]) -> Dataset:
    """Where `data` has gaps, replace the typical values in `filled` by predictions."""
    samples = filled.samples.copy()
    for model in models:
        gaps = data.samples[model["covariate"]].isna().to_numpy()
        if not gaps.any():
            continue
        rows = filled.take(gaps)
        predictors = np.hstack(
            [Covariates(model["others"]).encode(rows), rows.values(rows.columns(model["features"]))]
        )
        scores = model["lines"][0] + predictors @ model["lines"][1:]
        if model["levels"] is None:
            samples.loc[gaps, model["covariate"]] = scores[:, 0].clip(*model["range"])
        else:
            samples.loc[gaps, model["covariate"]] = [model["levels"][best] for best in scores.argmax(axis=1)]
    return replace(filled, samples=samples)


def _boost(predictors: Floats, target: Floats) -> Floats:
    """The intercept, then one coefficient a predictor, in their own units."""
    rows, count = predictors.shape
    means = predictors.mean(axis=0)
    norms = np.linalg.norm(predictors - means, axis=0)
    norms[norms < 1e-10] = np.inf
    unit = (predictors - means) / norms
    residual = target - target.mean()
    correlations, squares = residual @ unit, float(residual @ residual)
    coefficients, best, lowest = np.zeros(count), np.zeros(count), np.inf
    products: dict[int, Floats] = {}
    for _ in range(_ROUNDS if count else 0):
        criterion = rows * np.log(max(squares, 1e-300)) + len(products) * np.log(rows * count)
        if criterion < lowest:
            best, lowest = coefficients.copy(), criterion
        chosen = int(np.abs(correlations).argmax())
        if chosen not in products:
            products[chosen] = unit[:, chosen] @ unit
        change = _LEARNING_RATE * correlations[chosen]
        squares -= change * (2 * correlations[chosen] - change)
        coefficients[chosen] += change
        correlations -= change * products[chosen]
    slopes = best / norms
    return np.concatenate([[target.mean() - means @ slopes], slopes])
