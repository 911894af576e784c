"""The random lasso and the random elastic net."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from pathsieve.declarations.citations import COPY_NUMBER
from pathsieve.declare import Citation, Context, Option, method
from pathsieve_tools.fit_model.penalized import L1Ratio

if TYPE_CHECKING:
    from pathsieve.modeling import Fit, Problem

_CITATIONS = (
    Citation(
        "Wang S, Nan B, Rosset S, Zhu J (2011). Random lasso. Annals of Applied Statistics 5:468-485.",
        "10.1214/10-AOAS377",
    ),
    COPY_NUMBER,
)
_OUTCOMES = ("binary", "continuous")
_TUNED_RATIOS = (0.2, 0.5, 0.8)

Bootstraps = Annotated[
    int,
    Option(
        "Bootstrap fits in each of the two stages. The first gets more if terms would be drawn too seldom.",
        minimum=10,
        maximum=100_000,
    ),
]
FirstSize = Annotated[
    int | None,
    Option(
        "Terms drawn for each fit of the first stage. Tuned by default.",
        "Terms in a first-stage fit",
        minimum=1,
        advanced=True,
    ),
]
SecondSize = Annotated[
    int | None,
    Option(
        "Terms drawn for each fit of the second stage. Tuned by default.",
        "Terms in a second-stage fit",
        minimum=1,
        advanced=True,
    ),
]
Cutoff = Annotated[
    float | None,
    Option(
        "Drop terms whose mean coefficient for each SD is at most this. By default 1/n, for a continuous "
        "outcome times the inner folds' root mean squared error.",
        minimum=0,
        advanced=True,
    ),
]


@method(citations=_CITATIONS, outcomes=_OUTCOMES)
def random_lasso(
    problem: Problem,
    context: Context,
    *,
    bootstraps: Bootstraps = 500,
    q1: FirstSize = None,
    q2: SecondSize = None,
    coefficient_cutoff: Cutoff = None,
) -> Fit:
    """The mean of many lassos on resampled rows and terms, with each term's selection frequency."""
    from pathsieve_tools.fit_model._random_tuning import tuned_ensemble

    return tuned_ensemble(problem, context, (1.0,), bootstraps, (q1, q2), coefficient_cutoff)


@method(citations=_CITATIONS, outcomes=_OUTCOMES)
def random_elastic_net(
    problem: Problem,
    context: Context,
    *,
    l1_ratio: L1Ratio = 0.5,
    tune_l1_ratio: Annotated[
        bool, Option("Choose the L1 ratio from 0.2, 0.5 and 0.8 instead.", "Tune the L1 ratio", advanced=True)
    ] = False,
    bootstraps: Bootstraps = 500,
    q1: FirstSize = None,
    q2: SecondSize = None,
    coefficient_cutoff: Cutoff = None,
) -> Fit:
    """The random lasso with elastic nets. After `copy-number-score`, it favours likely driver genes."""
    from pathsieve_tools.fit_model._random_tuning import tuned_ensemble

    ratios = _TUNED_RATIOS if tune_l1_ratio else (l1_ratio,)
    return tuned_ensemble(problem, context, ratios, bootstraps, (q1, q2), coefficient_cutoff)
