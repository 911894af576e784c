"""Outcomes with a known cause, planted in real expression: what the studies of pathways share."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from benchmarks.harness import data
from pathsieve import registry
from pathsieve.data import Dataset, Design
from pathsieve.stats.scaling import standardized

SAMPLES, GENES = 400, 4000
SIGNALS = ("noise", "scattered genes", "all genes", "hidden factors", "one direction", "mixed directions")
_DESIGN = Design("y", "binary", "case", "control")


@dataclass(frozen=True)
class Cohort:
    """400 of tcga_coadread's tumours and its 4,000 most variable genes, with Reactome's sets of 5 to 200."""

    dataset: Dataset
    genes: np.ndarray  # standardised
    factors: np.ndarray  # the first ten principal components

    @classmethod
    def load(cls) -> "Cohort":
        table = pd.read_table(data("tcga_coadread", "expression.tsv.gz"), index_col=0).dropna()
        table = table.sample(SAMPLES, axis=1, random_state=0)
        table = table.loc[table.var(axis=1).nlargest(GENES).index].T
        samples, features = pd.DataFrame(index=table.index), pd.DataFrame(index=table.columns)
        dataset = Dataset.create(np.ascontiguousarray(table), samples, features, Design())
        dataset = registry.tool("pathway-map")(
            dataset, gene_sets=data("genesets", "reactome.gmt"), max_size=200
        )
        genes = standardized(dataset.values())
        return cls(dataset, genes, standardized(np.linalg.eigh(genes @ genes.T)[1][:, -10:]))

    def planted(self, signal: str, seed: int) -> tuple[Dataset, set[str]]:
        """The cohort with a new outcome, whose top quarter are cases, and the pathways that cause it."""
        rng, pathways = np.random.default_rng([seed, SIGNALS.index(signal)]), self.dataset.pathways

        def effect(columns: np.ndarray, spread: float) -> np.ndarray:
            count = columns.shape[1]
            one_way = signal == "one direction" and count < GENES
            weights = (
                rng.choice([-1, 1]) * rng.uniform(0.5, 1.5, count) if one_way else rng.normal(size=count)
            )
            return spread * standardized((columns @ weights)[:, None])[:, 0]

        log_odds, true = rng.logistic(size=SAMPLES), []
        if signal == "scattered genes":
            log_odds += effect(self.genes[:, rng.choice(GENES, 8, replace=False)], 2)
        elif signal == "all genes":
            log_odds += effect(self.genes, 2)
        elif signal == "hidden factors":
            log_odds += effect(self.factors, 2)
        elif signal != "noise":
            small = [i for i, members in enumerate(pathways.members) if 10 <= len(members) <= 50]
            true = rng.choice(small, 3, replace=False)
            log_odds += effect(self.genes, 0.7) + sum(
                effect(self.genes[:, pathways.members[i]], 1.3) for i in true
            )
        samples = self.dataset.samples.assign(
            y=np.where(log_odds > np.quantile(log_odds, 0.75), "case", "control")
        )
        return replace(self.dataset, samples=samples, design=_DESIGN), {pathways.names[i] for i in true}
