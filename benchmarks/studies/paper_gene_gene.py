"""The gene-gene paper's main tables: its procedure as we run it, beside the iterated screen.

Run `python -m benchmarks.studies.paper_gene_gene [iterated|published|bmi [REPLICATES]]`.
"""

import sys

import pandas as pd

from benchmarks.harness import cohort, data
from pathsieve import registry
from pathsieve.data import Dataset

# --exact-sets changes only how many p-values are shown, never the selection.
SCREEN = "ogs-screen --form published | skat-test --interactions gxg --exact-sets 0"
ITERATED = f"{SCREEN} | fit-model --model gridge-adaptive-lasso"
SINGLE_PASS = f"normalize --method z-score | {SCREEN} --no-iterate --null covariates --weights beta"
MODELS = (
    "gridge-adaptive-lasso",
    "generalized-ridge --ridge-tuning gcv",
    *("adaptive-lasso", "lasso", "ridge", "svm", "knn", "random-forest"),
)
ERRORS = ["smape", "rmse", "mae", "mdae", "mase"]
RECOVERY = [
    "feature_recovery",
    "interaction_recovery",
    "feature_false_discovery",
    "interaction_false_discovery",
]


def replicates(recipes: list[str], count: int, **design: object) -> pd.DataFrame:
    """Each recipe's metrics on `count` fresh simulations, each of 300 training and 100 test samples."""
    tables = []
    for seed in range(1, count + 1):
        simulated = registry.tool("simulate")(seed=seed, **design)
        compared = registry.tool("cross-validate")(
            simulated, steps=recipes, test_fraction=0.25, repeats=1, baselines=False, threads=1
        )
        tables.append(registry.tool("evaluate")(compared).assign(seed=seed))
    return pd.concat(tables)


def show(title: str, scores: pd.DataFrame, metrics: list[str]) -> None:
    """Print means over replicates, with standard errors in brackets."""
    print(
        f"\n{title}\n\n| recipe | replicates | {' | '.join(metrics)} |\n"
        + "| --- " * (len(metrics) + 2)
        + "|"
    )
    for recipe, rows in scores.groupby("steps", sort=False):
        values = rows.pivot(index="seed", columns="metric", values="value").astype(float)
        cells = [f"{values[name].mean():.3f} ({values[name].sem():.3f})" for name in metrics]
        print(
            f"| {str(recipe).replace('|', '>')} | {values[metrics[0]].count()} | {' | '.join(cells)} |",
            flush=True,
        )


def iterated(count: int = 50) -> None:
    show("Simulation 1", replicates([ITERATED], count, design="gxg-1"), ERRORS + RECOVERY)
    for design, strength in (("gxg-2", 1), ("gxg-1", 0.5), ("gxg-2", 0.5)):
        scores = replicates([ITERATED], max(count // 5, 2), design=design, strength=strength)
        show(f"{design} at strength {strength}", scores, ERRORS + RECOVERY)


def published(count: int = 10) -> None:
    recipes = [f"{SINGLE_PASS} | fit-model --model {model}" for model in MODELS]
    for design in ("gxg-1", "gxg-2"):
        show(f"{design}, single pass", replicates(recipes, count, design=design), ERRORS + RECOVERY[:2])


def bmi_cohort() -> Dataset:
    """Colorectal tumours with a plausible body mass index; the table also holds one of 272."""
    patients = cohort("tcga_coadread", outcome="bmi")
    return patients.take((patients.y >= 12) & (patients.y <= 70))


def bmi(count: int = 5) -> None:
    """The paper's protocol of random 80:20 splits, with the filter inside each split."""
    start = f"prefilter --method kendall --top 1000 | pathway-map --gene-sets {data('genesets', 'go_cc.gmt')}"
    recipes = [f"{start} | {ITERATED}", f"{start} | {SINGLE_PASS} | fit-model --model {MODELS[0]}"]
    compared = registry.tool("cross-validate")(
        bmi_cohort(), steps=recipes, test_fraction=0.2, repeats=count, threads=1
    )
    for table in ("metrics", "differences"):
        scores = registry.tool("evaluate")(compared, table=table)
        print(scores[scores["metric"].isin(["smape", "rmse", "r2"])].to_csv(sep="\t", float_format="%.3f"))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (iterated, published, bmi)}
    for name in sys.argv[1:2] or parts:
        parts[name](*map(int, sys.argv[2:]))
