"""Apply a stored predictor to rows."""

import numpy as np
import pandas as pd

from pathsieve import registry
from pathsieve.base.arrays import Floats
from pathsieve.data import Dataset
from pathsieve.modeling import Equation, FittedModel
from pathsieve_tools.fit_model.rotation import rotate_new


def predictions(data: Dataset, model: FittedModel) -> pd.DataFrame:
    scores = scores_of(data, model) if len(data.samples) else np.zeros(0)
    return pd.DataFrame(
        {"sample": data.samples.index, **data.kind.predictions(scores, data.y, model.rule, data.design)}
    )


def scores_of(data: Dataset, model: FittedModel) -> Floats:
    terms, fit = model.terms, model.fit
    if isinstance(fit, Equation):
        return np.asarray(
            fit.intercept + sum(block @ fit.coefficients[span] for span, block in terms.blocks(data))
        )
    matrix = terms.matrix(data) if model.rotation is None else rotate_new(terms, data, model.rotation)
    return registry.load(registry.MODELS, model.name).apply(matrix, fit)
