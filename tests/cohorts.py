"""Small made-up cohorts for tests: `from cohorts import make_cohort`."""

import numpy as np
import pandas as pd

from pathsieve.data import Dataset, Design, GeneSets

DESIGNS = {
    "binary": {"positive": "case", "negative": "control"},
    "multiclass": {"classes": ("common", "middling", "rare")},
    "continuous": {},
    "survival": {"event": "event"},
}


def make_cohort(
    kind="binary", samples=120, features=60, effect=1.0, prevalence=0.25, seed=0, covariates=("age", "sex")
):
    """Genes g0, g1, ... in overlapping sets set0, set1, ... of ten; the five first genes carry `effect`."""
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(samples, features))
    signal = effect * values[:, :5].sum(axis=1)
    table = pd.DataFrame(
        {"age": rng.normal(60, 10, samples), "sex": rng.choice(["female", "male"], samples)},
        index=[f"s{i:04d}" for i in range(samples)],
    )
    if kind == "binary":
        liability = signal + rng.logistic(size=samples)
        table["y"] = np.where(liability > np.quantile(liability, 1 - prevalence), "case", "control")
    elif kind == "multiclass":  # the first five genes mark one class, and the next five another
        logits = np.column_stack([np.full(samples, 2), signal + 1, effect * values[:, 5:10].sum(axis=1)])
        table["y"] = np.take(
            DESIGNS[kind]["classes"], (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)
        )
    elif kind == "continuous":
        table["y"] = 25 + signal + rng.normal(size=samples)
    else:
        death, censoring = rng.exponential(np.exp(-signal / 2)), rng.exponential(3, samples)
        table["y"], table["event"] = np.minimum(death, censoring), (death <= censoring).astype(float)
    genes = pd.DataFrame(index=[f"g{j}" for j in range(features)])
    sets = {f"set{i}": genes.index[start : start + 10] for i, start in enumerate(range(0, features - 9, 7))}
    design = Design(outcome="y", kind=kind, covariates=tuple(covariates), **DESIGNS[kind])
    return Dataset.create(values + 8, table, genes, design, gene_sets=GeneSets.match(sets, genes.index))
