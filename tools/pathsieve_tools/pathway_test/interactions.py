"""Whether a pathway's effect depends on a covariate."""

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats
from pathsieve.data import Covariates, Dataset
from pathsieve.modeling.nulls import UntestableError, fit_covariates, independent_samples
from pathsieve.settests.products import product_scores, without
from pathsieve.stats.gram import SINGLE_NOISE, principal_axes
from pathsieve.stats.multiplicity import from_log, log_q_values, log_two_sided
from pathsieve.stats.scaling import standardized
from pathsieve_tools.pathway_test.genes import Genes
from pathsieve_tools.pathway_test.pathways import TestedPathways, directions

_MAIN_EFFECT_AXES = 100
_FEWEST_FOR_A_SLOPE = 10  # samples, in a level of a covariate


def interactions_table(data: Dataset, genes: Genes, pathways: TestedPathways) -> pd.DataFrame:
    """Test each score times each covariate column, beyond the main effects of that score and of all genes.

    Without the other genes', a pathway that is only correlated with the true one would seem to interact
    wherever that correlation differs with a covariate.
    """
    independent = independent_samples(data)
    coding = Covariates.learn(independent)
    null = fit_covariates(independent, coding)
    tested = [i for i, column in enumerate(null.covariates.T) if _spread_widely(column)]
    if not tested:
        raise UntestableError(f"no covariate sets {_FEWEST_FOR_A_SLOPE} samples apart from the rest")
    rows = data.samples.index.get_indexer(null.data.samples.index)
    null = null.with_main_effects(_main_effects(genes.standardized)[rows])
    null.require_overlap()

    model, scores = null.model, pathways.scores[rows]
    own = model.whiten(scores)
    residuals = without(model.residuals[:, None], own)
    dispersion = 1.0
    if data.kind.has_free_scale:
        dispersion = np.square(residuals).sum(axis=0) / (model.residuals @ model.residuals - 1)
    each = [
        product_scores(without(model.whiten(scores * factor[:, None]), own), residuals, dispersion)
        for factor in standardized(null.covariates[:, tested]).T
    ]
    z = np.column_stack(each).ravel()
    log_p = log_two_sided(z)
    table = pd.DataFrame(
        {
            "pathway": np.repeat(np.array(pathways.names, object), len(each)),
            "covariate": np.tile(np.array(coding.names, object)[tested], len(pathways.names)),
            "direction": directions(z),
            "statistic": z,
            "p_value": from_log(log_p),
            "q_value": from_log(log_q_values(log_p)),
        }
    )
    return table.iloc[np.argsort(log_p, kind="stable")].reset_index(drop=True)


def _spread_widely(column: Floats) -> bool:
    return len(column) - int(np.unique(column, return_counts=True)[1].max()) >= _FEWEST_FOR_A_SLOPE


def _main_effects(genes: Floats) -> Floats:
    """Samples' coordinates that keep most of the genes' covariance, from a sketch of its leading axes."""
    count = min(_MAIN_EFFECT_AXES, *genes.shape)
    # The same probes every time, so that the result does not depend on the seed.
    probes = np.random.default_rng(0).standard_normal((count, genes.shape[1]), np.float32)
    _, axes = principal_axes(probes @ genes.T, SINGLE_NOISE)
    return (axes.astype(np.float32) @ genes).T.astype(float) / np.sqrt(len(genes))
