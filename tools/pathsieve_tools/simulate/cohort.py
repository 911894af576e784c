"""What a simulation draws, and the truth behind it."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from pathsieve.base.arrays import Floats, Ints
from pathsieve.data import Dataset, Design, GeneSets


@dataclass(frozen=True)
class Cohort:
    """A simulated study. `effects` holds the true coefficient of every term that has one, by kind."""

    genes: Floats
    clinical: pd.DataFrame
    design: Design
    pathways: list[Ints]
    effects: dict[str, dict[str, float]] = field(default_factory=dict)
    copy_number: Floats | None = None
    assays: dict[str, Floats] = field(default_factory=dict)  # further ones, each of the first genes

    def dataset(self, prefix: str) -> Dataset:
        """Sample names start with `prefix`, so that one replicate can be another's new cohort."""
        assays, rows = {"expression": self.genes, **self.assays}, len(self.genes)
        features = pd.DataFrame(
            [(name, gene_name(gene)) for name, values in assays.items() for gene in range(values.shape[1])],
            columns=["assay", "gene"],
        )
        features.index = (features["assay"] + ":" + features["gene"]).str.removeprefix("expression:")
        of_gene = features.groupby("gene").groups
        sets = {
            pathway_name(i): [name for gene in members for name in of_gene[gene_name(gene)]]
            for i, members in enumerate(self.pathways)
        }
        return Dataset.create(
            np.hstack(list(assays.values())) if self.assays else self.genes,
            self.clinical.set_axis([f"{prefix}{row + 1}" for row in range(rows)]),
            features if self.assays else features[[]],
            self.design,
            None if self.copy_number is None else {"copy_number": self.copy_number},
            gene_sets=GeneSets.match(sets, features.index),
            tables={"truth": self._truth()},
        )

    def _truth(self) -> pd.DataFrame:
        rows = [
            (kind, name, float(coefficient))
            for kind, terms in self.effects.items()
            for name, coefficient in terms.items()
        ]
        return pd.DataFrame(rows, columns=["kind", "name", "coefficient"]).astype({"coefficient": float})


def gene_name(index: int) -> str:
    return f"G{index + 1}"


def pathway_name(index: int) -> str:
    return f"P{index + 1}"


def gene_effects(coefficients: Floats) -> dict[str, float]:
    return {gene_name(int(gene)): coefficients[gene] for gene in np.flatnonzero(coefficients)}


def chained_pathways(sizes: list[int], overlaps: list[int]) -> list[Ints]:
    """Runs of consecutive genes, in which pathway `k` shares its last `overlaps[k]` with the next."""
    starts = np.cumsum([0, *np.subtract(sizes, overlaps)[:-1]])
    return [np.arange(start, start + size) for start, size in zip(starts, sizes, strict=True)]


def even_pathways(genes: int) -> list[Ints]:
    """Pathways of 20 genes that overlap by 5 and cover every gene, for designs that specify none."""
    return [np.arange(start, min(start + 20, genes)) for start in range(0, max(genes - 5, 1), 15)]


def autoregressive(rng: np.random.Generator, rows: int, columns: int, correlation: float) -> Floats:
    """Standard normal columns with correlation `correlation ** |j - k|`."""
    values = rng.standard_normal((columns, rows))
    for column in range(1, columns):
        values[column] *= np.sqrt(1 - correlation**2)
        values[column] += correlation * values[column - 1]
    return values.T
