"""Apply a stored predictor to rows."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pathsieve import registry
from pathsieve.base.arrays import Floats
from pathsieve.data import Dataset
from pathsieve.modeling.terms import Terms
from pathsieve.stats.calibration import expit
from pathsieve_tools.fit_model.rotation import rotate_new

# Votes of 0 or 1 need finite log-odds; squeezing, unlike clipping, keeps their order.
_SQUEEZE = 0.01


def predictions(data: Dataset, state: Mapping[str, Any]) -> pd.DataFrame:
    """For survival, `observed` is the time and `predicted` the log relative hazard."""
    design = data.design
    scores = _scores(data, state) if len(data.samples) else np.zeros(0)
    table = pd.DataFrame({"sample": data.samples.index, "observed": np.nan, "predicted": scores})
    table["probability"] = np.nan
    if design.kind == "binary":
        labels = np.array([design.negative, design.positive, None], dtype=object)
        table["probability"] = probabilities(scores, state)
        table["predicted"] = labels[(table["probability"] > state["threshold"]).astype(int)]
        table["observed"] = labels[np.nan_to_num(data.y, nan=2).astype(int)]
    elif design.kind == "survival":
        table["observed"], table["event"] = data.y.T
    else:
        table["observed"] = data.y
    return table


def probabilities(scores: Floats, rule: Mapping[str, Any]) -> Floats:
    if rule["calibration"] is None:
        return scores if rule["scale"] == "probability" else expit(scores)
    intercept, slope = rule["calibration"]
    return expit(intercept + slope * log_odds(scores, rule["scale"]))


def log_odds(scores: Floats, scale: str) -> Floats:
    if scale != "probability":
        return scores
    return np.log((scores + _SQUEEZE) / (1 - scores + _SQUEEZE))


def _scores(data: Dataset, state: Mapping[str, Any]) -> Floats:
    terms, fit = Terms(**state["terms"]), state["fit"]
    if state["linear"]:
        return fit["intercept"] + sum(block @ fit["coefficients"][span] for span, block in terms.blocks(data))
    matrix = terms.matrix(data) if state["rotation"] is None else rotate_new(terms, data, state["rotation"])
    return registry.load(registry.MODELS, state["model"]).apply(matrix, fit)
