"""Rebuild the gene-environment paper's tables, and measure what its protocol leaks.

python -m benchmarks.studies.paper_gene_environment [simulation] [luad] [shuffled] [leak]
"""

import secrets
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from benchmarks.harness import cohort, data
from pathsieve import registry

simulate, cross_validate, evaluate = map(registry.tool, ["simulate", "cross-validate", "evaluate"])

LUAD = {"outcome": "tissue", "positive": "tumor", "covariates": "pack_years,race,gender", "group": "patient"}
# As published: balance first, and test against the covariates alone with Beta weights.
SCREEN, BALANCE = "ogs-screen --form published", "resample --method smote-tomek"
TEST_BALANCED = "skat-test --select-on balanced"
PUBLISHED = f"{BALANCE} | {SCREEN} | {TEST_BALANCED} --null covariates --weights beta | fit-model"
ORDERS = {
    "screen first": f"{SCREEN} | skat-test | {BALANCE} | fit-model",
    "balance first": f"{BALANCE} | {SCREEN} | {TEST_BALANCED} | fit-model",
}


def mapped(gene_sets: str, top: int = 3000, method: str = "mi") -> str:
    sets = data("genesets", gene_sets)
    return f"impute | prefilter --method {method} --top {top} | pathway-map --gene-sets {sets}"


def scores(dataset, recipes: dict[str, str], **options) -> pd.DataFrame:
    """One row a recipe, one column a metric."""
    rows = {}
    for name, recipe in recipes.items():
        compared = cross_validate(dataset, steps=[recipe], baselines=False, **options)
        rows[name] = evaluate(compared).set_index("metric")["value"]
    return pd.DataFrame(rows).T


def show(title: str, replicates: list[pd.DataFrame], metrics: list[str]) -> None:
    grouped = pd.concat(replicates)[metrics].groupby(level=0, sort=False)
    cells = grouped.mean().map("{:.3f}".format) + grouped.sem().map(
        lambda se: "" if pd.isna(se) else f" ± {se:.3f}"
    )
    print(f"\n{title} ({len(replicates)} replicates)\n{cells.to_string()}", flush=True)


def simulation() -> None:
    recipes, first = (
        {"published procedure": PUBLISHED, "default": "fit-model --model blend"},
        secrets.randbelow(10**6),
    )
    print(f"seeds from {first}")
    designs = (("gxe-1", "60:40", 40), ("gxe-1", "70:30", 10), ("gxe-1", "80:20", 10), ("gxe-2", "80:20", 10))
    for design, imbalance, count in designs:
        cohorts = (simulate(design=design, imbalance=imbalance, seed=first + seed) for seed in range(count))
        show(
            f"{design} at {imbalance}",
            [scores(each, recipes, test_fraction=0.25, repeats=1) for each in cohorts],
            ["accuracy", "sensitivity", "specificity"],
        )


def luad() -> None:
    tumours = cohort("tcga_luad", **LUAD)
    recipes = {
        name: f"{mapped('go_bp.gmt')} | {steps}"
        for name, steps in {"published procedure": PUBLISHED, **ORDERS}.items()
    }
    splits = [
        scores(tumours, recipes, test_fraction=0.2, repeats=10, only_split=number) for number in range(1, 11)
    ]
    show("tcga_luad, GO BP", splits, ["balanced_accuracy", "accuracy", "sensitivity", "specificity"])


def _shuffled(dataset, seed: int):
    outcome = dataset.design.outcome
    labels = np.random.default_rng(seed).permutation(dataset.samples[outcome].to_numpy())
    return replace(dataset, samples=dataset.samples.assign(**{outcome: labels}))


def shuffled() -> None:
    tumours = cohort("tcga_luad", **LUAD)
    recipes = {name: f"{mapped('go_cc.gmt', top=500)} | {steps}" for name, steps in ORDERS.items()}
    replicates = [
        scores(_shuffled(tumours, seed), recipes, test_fraction=0.4, repeats=1) for seed in range(20)
    ]
    show("tcga_luad with a shuffled outcome, 500 genes, GO CC", replicates, ["roc_auc"])


def leak() -> None:
    """The paper filters on all samples and then splits, which takes erasing the history."""
    tumours, rows = cohort("tcga_luad", **LUAD), []
    for seed in range(20):
        noise, areas = _shuffled(tumours, seed), {}
        for method in ("mi", "correlation"):
            filtered = replace(registry.tool("prefilter")(noise, method=method), steps=noise.steps)
            fitted = registry.tool("fit-model")(registry.tool("impute")(registry.tool("split")(filtered)))
            predictions = fitted.tables["predictions"]
            areas[f"{method} filter before the split"] = roc_auc_score(
                predictions["observed"] == "tumor", predictions["probability"]
            )
        rows.append(pd.DataFrame({"roc_auc": areas}))
    show("tcga_luad with a shuffled outcome, 3,000 genes and ridge", rows, ["roc_auc"])


if __name__ == "__main__":
    studies = {study.__name__: study for study in (simulation, luad, shuffled, leak)}
    for name in sys.argv[1:] or studies:
        studies[name]()
