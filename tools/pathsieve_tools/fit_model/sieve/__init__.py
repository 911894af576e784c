"""The sieve, which singles out pathways and genes, and the blend, which adds ridges to it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pathsieve.declare import OUTCOME_KINDS, Citation, Context, Table, method

if TYPE_CHECKING:
    from pathsieve.modeling import Fit, Problem

_SINGLE_EFFECTS = Citation(
    "Wang G, Sarkar A, Carbonetto P, Stephens M (2020). A simple new approach to variable selection in "
    "regression, with application to genetic fine mapping. Journal of the Royal Statistical Society B "
    "82:1273-1300.",
    "10.1111/rssb.12388",
)
_BACKGROUND = Citation(
    "Cui R, Elzur RA, Kanai M, et al. (2024). Improving fine-mapping by modeling infinitesimal effects. "
    "Nature Genetics 56:162-169.",
    "10.1038/s41588-023-01597-3",
)
_STACKING = Citation(
    "Breiman L (1996). Stacked regressions. Machine Learning 24:49-64.", "10.1007/BF00117832"
)

_TABLES = (
    Table(
        "credible-groups",
        "groups of pathways or genes, one of which carries signal that nothing else explains",
        is_summary=True,
        is_result=True,
    ),
)


@method(citations=(_SINGLE_EFFECTS, _BACKGROUND), outcomes=OUTCOME_KINDS, tables=_TABLES)
def sieve(problem: Problem, context: Context) -> Fit:
    """The sieve: a few pathways or genes that stand out from a faint effect of all genes."""
    from pathsieve_tools.fit_model.sieve.blending import blended

    return blended(problem, context, ["sieve"])


@method(citations=(_SINGLE_EFFECTS, _BACKGROUND, _STACKING), outcomes=OUTCOME_KINDS, tables=_TABLES)
def blend(problem: Problem, context: Context) -> Fit:
    """The sieve averaged with three ridges, in one equation. It usually predicts best."""
    from pathsieve.sieve import MEMBERS
    from pathsieve_tools.fit_model.sieve.blending import blended

    return blended(problem, context, list(MEMBERS))


sieve.reports("pathsieve_tools.fit_model.sieve.section:section")
blend.reports("pathsieve_tools.fit_model.sieve.section:section")
