"""The three tests of each pathway, and the order in which they are shown."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pathsieve.base import memory
from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.data import Pathways
from pathsieve.data.gene_names import symbols
from pathsieve.modeling.nulls import UntestableError
from pathsieve.settests.whole_sets import competitive_t, mixed_log_p
from pathsieve.stats.membership import membership
from pathsieve.stats.multiplicity import from_log, log_q_values, log_two_sided
from pathsieve.stats.scaling import standardized
from pathsieve_tools.pathway_test.clusters import clusters
from pathsieve_tools.pathway_test.contrasts import Contrast
from pathsieve_tools.pathway_test.genes import Genes

FALSE_DISCOVERY_RATE = 0.05
_MOST_LEADING_GENES = 8
_LEADING_Z = 1.96
_MIXED_HANDICAP = 4


@dataclass(frozen=True)
class TestedPathways:
    table: pd.DataFrame  # best first
    names: list[str]
    scores: Floats  # samples by `names`: the mean of the standardised genes, itself standardised


def tested_pathways(
    pathways: Pathways, genes: Genes, contrast: Contrast, overlap: float, threads: int
) -> TestedPathways:
    rows = np.full(len(contrast.data.features), -1)
    rows[genes.columns] = np.arange(len(genes.columns))
    sets = [found[found >= 0] for found in (rows[members] for members in pathways.members)]
    tested = np.flatnonzero([len(members) for members in sets])
    if not len(tested):
        raise UntestableError("no gene set has enough genes that vary")
    sets = [sets[i] for i in tested]
    memory.require(
        32 * len(sets) * len(contrast.data.samples),
        f"scoring {len(sets):,} pathways",
        "Use fewer gene sets, or raise `pathway-map --min-size`.",
    )

    scores = standardized((membership(sets, len(genes.columns)) @ genes.standardized).T.astype(float))
    whitened = contrast.whiten(scores)
    # A mean can be constant though its genes are not, and then it has no direction to test.
    varies = np.einsum("ij,ij->j", whitened, whitened) > 1e-9
    regressed = contrast.regress(scores, np.where(varies, whitened, np.nan))
    estimates = contrast.estimates(np.where(varies, regressed, np.nan), np.ones(len(sets)), [])
    log_p = estimates.log_p()
    mixed = mixed_log_p(
        genes.whitened,
        contrast.residuals,
        sets,
        estimated_variance=contrast.estimated_variance,
        threads=threads,
    )
    competitive = log_two_sided(
        competitive_t(genes.whitened, contrast.residuals, sets, genes.z),
        max(min(contrast.freedom, len(genes.z) - 2), 1),
    )

    ranking = ranked(log_p, mixed, competitive)
    cluster, leads = clusters(sets, ranking, overlap)
    signs = np.where(log_p <= mixed, np.sign(estimates.effects), 0)
    results = estimates.table().drop(columns="statistic")
    results.insert(0, "direction", directions(estimates.effects))
    results = results.assign(
        mixed_p=from_log(mixed),
        mixed_q=from_log(log_q_values(mixed)),
        competitive_p=from_log(competitive),
        competitive_q=from_log(log_q_values(competitive)),
        cluster=cluster,
        leading_genes=_leading_genes(sets, genes, signs, contrast.data.features),
    )
    table = pathways.table().iloc[tested].reset_index(drop=True).join(results)
    order = ranking[np.lexsort([~leads[ranking], ~differs(table)[ranking]])]
    return TestedPathways(table.iloc[order].reset_index(drop=True), table["pathway"].tolist(), scores)


def ranked(directional: Floats, mixed: Floats, competitive: Floats) -> Ints:
    """Best first, by the geometric mean of the three ranks, so that no one test's weakness decides.

    A pathway whose genes go both ways can only do well in the mixed test. It may enter by that rank alone,
    with a handicap, since one strong gene is enough to earn it.
    """
    ranks = pd.DataFrame(np.column_stack([directional, mixed, competitive])).rank(na_option="bottom")
    merit = np.minimum(np.cbrt(ranks.prod(axis=1)), _MIXED_HANDICAP * ranks[1])
    return np.lexsort([directional, merit])


def differs(table: pd.DataFrame) -> Mask:
    return (table[["q_value", "mixed_q"]] <= FALSE_DISCOVERY_RATE).any(axis=1).to_numpy()


def directions(effects: Floats) -> Floats:
    return np.select([effects > 0, effects < 0], ["up", "down"], "").astype(object)


def _leading_genes(sets: list[Ints], genes: Genes, signs: Floats, features: pd.DataFrame) -> list[str]:
    """The members that do most for each result: those that go its way, or either way for a sign of 0."""
    names = symbols(features).to_numpy(object)[genes.columns]
    leading = []
    for members, sign in zip(sets, signs, strict=True):
        pull = sign * genes.z[members] if sign else np.abs(genes.z[members])
        best = np.argsort(-pull, kind="stable")[:_MOST_LEADING_GENES]
        leading.append(", ".join(names[members[best[pull[best] > _LEADING_Z]]]))
    return leading
