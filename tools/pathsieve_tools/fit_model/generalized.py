"""Generalized ridge, and the adaptive lasso that starts from it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal

from pathsieve.declarations.citations import OGS_GXG
from pathsieve.declare import Citation, Context, Option, method

if TYPE_CHECKING:
    from pathsieve.modeling import Fit, Problem

_GENERALIZED_RIDGE = Citation(
    "Yang SP, Emura T (2017). A Bayesian approach with generalized ridge estimation for high-dimensional "
    "regression and testing. Communications in Statistics - Simulation and Computation 46:6083-6105.",
    "10.1080/03610918.2016.1193195",
)


@method(citations=(_GENERALIZED_RIDGE, OGS_GXG))
def generalized_ridge(
    problem: Problem,
    context: Context,
    *,
    ridge_tuning: Annotated[
        Literal["auto", "gcv", "folds"],
        Option(
            "How generalized ridge chooses its penalty. gcv is the published way, for continuous outcomes; "
            "it overfits after a filter or screen, which folds do again. auto is gcv where that is safe.",
            advanced=True,
        ),
    ] = "auto",
) -> Fit:
    """Ridge regression with half the penalty on terms that are strong by themselves."""
    from pathsieve_tools.fit_model._generalized_tuning import tuned_generalized_ridge

    return tuned_generalized_ridge(problem, context, ridge_tuning)


@method(citations=(_GENERALIZED_RIDGE, OGS_GXG))
def gridge_adaptive_lasso(problem: Problem, context: Context) -> Fit:
    """The lasso, with less penalty on the terms that generalized ridge finds strong."""
    from pathsieve_tools.fit_model._generalized_tuning import tuned_gridge_adaptive_lasso

    return tuned_gridge_adaptive_lasso(problem, context)
