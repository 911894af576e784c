"""What a model is given and what it returns.

A model is a method of the group `pathsieve.models`: `function(problem, context, *, options) -> Fit`.
Unless its fit is linear, it registers `function(X, state) -> scores` with `@the_model.applies`.
"""

from pathsieve.modeling.fitted import Equation, FittedModel
from pathsieve.modeling.problem import Fit, Fold, Part, Problem

__all__ = ["Equation", "Fit", "FittedModel", "Fold", "Part", "Problem"]
