"""The built-in filters.

A filter is `function(values, y, kind, rng, *, options) -> scores`, where `values` holds some features
in its rows and a higher score is better. One that uses `y` declares `needs=("outcome",)`.
With many classes it is called for each against the rest, as a binary outcome.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from pathsieve.declare import OUTCOME_KINDS, Citation, method

if TYPE_CHECKING:
    from numpy.random import Generator

    from pathsieve.base.arrays import Floats
    from pathsieve.outcomes import Outcome


@method(
    outcomes=OUTCOME_KINDS,
    needs=("outcome",),
    citations=(
        Citation(
            "Ross BC (2014). Mutual information between discrete and continuous data sets. "
            "PLoS ONE 9, e87357.",
            "10.1371/journal.pone.0087357",
        ),
        Citation(
            "Kraskov A, Stögbauer H, Grassberger P (2004). Estimating mutual information. "
            "Physical Review E 69, 066138.",
            "10.1103/PhysRevE.69.066138",
        ),
    ),
)
def mi(values: Floats, y: Floats, kind: Outcome, rng: Generator) -> Floats:
    """Mutual information with the outcome, from three nearest neighbours.

    For survival, the outcome is the martingale residual of a model with no features.
    """
    from pathsieve_tools.prefilter import information
    from pathsieve_tools.prefilter.cox import martingale_residuals

    if kind.has_classes:
        return information.with_classes(values, y == 1, rng)
    return information.with_numbers(values, martingale_residuals(y) if kind.is_censored else y, rng)


@method(outcomes=OUTCOME_KINDS, needs=("outcome",))
def kendall(values: Floats, y: Floats, kind: Outcome, rng: Generator) -> Floats:
    """The size of Kendall's tau-b with the outcome; for survival, over the pairs that can be ordered."""
    from pathsieve_tools.prefilter.concordance import kendall_tau

    return abs(kendall_tau(values, y))


@method(outcomes=OUTCOME_KINDS)
def variance(values: Floats, y: None, kind: Outcome | None, rng: Generator) -> Floats:
    """Variance. It does not look at the outcome."""
    return values.var(axis=1)


@method(outcomes=OUTCOME_KINDS, needs=("outcome",))
def correlation(values: Floats, y: Floats, kind: Outcome, rng: Generator) -> Floats:
    """The size of Pearson's correlation with the outcome; for survival, of the Cox score statistic."""
    import numpy as np

    from pathsieve_tools.prefilter.cox import score_statistics

    centred = values - values.mean(axis=1, keepdims=True)
    if kind.is_censored:
        return abs(score_statistics(centred, y))
    outcome = y - y.mean()
    norms = np.sqrt(np.einsum("ij,ij->i", centred, centred) * (outcome @ outcome))
    return abs(centred @ outcome) / np.maximum(norms, 1e-300)
