"""Ridge, the lasso, the elastic net and the adaptive lasso."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from pathsieve.declare import OUTCOME_KINDS, Citation, Context, Option, method

if TYPE_CHECKING:
    from pathsieve.modeling import Fit, Problem

_RIDGE = Citation(
    "Hoerl AE, Kennard RW (1970). Ridge regression: biased estimation for nonorthogonal problems. "
    "Technometrics 12:55-67.",
    "10.1080/00401706.1970.10488634",
)
_LASSO = Citation(
    "Tibshirani R (1996). Regression shrinkage and selection via the lasso. Journal of the Royal "
    "Statistical Society B 58:267-288.",
    "10.1111/j.2517-6161.1996.tb02080.x",
)
_ELASTIC_NET = Citation(
    "Zou H, Hastie T (2005). Regularization and variable selection via the elastic net. Journal of the "
    "Royal Statistical Society B 67:301-320.",
    "10.1111/j.1467-9868.2005.00503.x",
)
_ADAPTIVE_LASSO = Citation(
    "Zou H (2006). The adaptive lasso and its oracle properties. Journal of the American Statistical "
    "Association 101:1418-1429.",
    "10.1198/016214506000000735",
)

L1Ratio = Annotated[
    float,
    Option(
        "The lasso's share of the elastic net's penalty; the rest is ridge.",
        label="L1 ratio",
        minimum=0.01,
        maximum=1,
    ),
]


@method(outcomes=OUTCOME_KINDS, citations=(_RIDGE,), rotation_invariant=True)
def ridge(problem: Problem, context: Context) -> Fit:
    """Ridge regression, which keeps every term and shrinks them all."""
    from pathsieve_tools.fit_model._penalized_tuning import tuned_ridge

    return tuned_ridge(problem, context)


@method(outcomes=OUTCOME_KINDS, citations=(_LASSO,))
def lasso(problem: Problem, context: Context) -> Fit:
    """The lasso, which keeps a few terms."""
    from pathsieve_tools.fit_model._penalized_tuning import tuned_lasso

    return tuned_lasso(problem, context)


@method(outcomes=OUTCOME_KINDS, citations=(_ELASTIC_NET,))
def elastic_net(
    problem: Problem,
    context: Context,
    *,
    l1_ratio: L1Ratio = 0.5,
) -> Fit:
    """The elastic net, which keeps correlated terms together."""
    from pathsieve_tools.fit_model._penalized_tuning import tuned_lasso

    return tuned_lasso(problem, context, l1_ratio=l1_ratio)


@method(outcomes=OUTCOME_KINDS, citations=(_ADAPTIVE_LASSO,))
def adaptive_lasso(problem: Problem, context: Context) -> Fit:
    """The lasso, with less penalty on the terms that ridge finds strong."""
    from pathsieve_tools.fit_model._penalized_tuning import tuned_adaptive_lasso

    return tuned_adaptive_lasso(problem, context)
