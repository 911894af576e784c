"""How well the default predicts, beside ridge and the lasso: the figures of docs/accuracy.md.

    python -m benchmarks.studies.prediction [binary] [survival] [classes] [assays] [--seed N] [--cache FOLDER]

Each task is cross-validated in 5 folds. The seed is new each time unless it is given, and with `--cache`
the baselines' results for a seed are kept. All of it takes about seven minutes.
"""

import argparse
import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import cohort, data
from pathsieve import registry
from pathsieve.data import Dataset

cross_validate, evaluate = map(registry.tool, ["cross-validate", "evaluate"])

DEFAULT = "impute | pathway-map | fit-model --model blend"  # `pathway-test` changes no prediction
BASELINES = {"ridge": "impute | fit-model --model ridge", "lasso": "impute | fit-model --model lasso"}
LEAST_SIGNAL = 0.56  # of the panel's rough ridge
# The blend's settings were chosen on these cohorts, and on no others.
DEVELOPMENT = (
    "all_chiaretti",
    "breast_expo",
    "breast_gse1992",
    "colon_cptac",
    "dlbcl_chop",
    "gse25066",
    "melanoma_liu",
    "ovarian_gse51088",
)


@dataclass(frozen=True)
class Task:
    folder: str
    kind: str
    outcome: str
    positive: str = ""
    covariates: str = ""

    @property
    def name(self) -> str:
        return f"{Path(self.folder).name} {self.outcome.split(',')[0]}"

    def imported(self, **options) -> Dataset:
        if self.kind == "survival":
            options |= dict(zip(("time", "event"), self.outcome.split(","), strict=True))
        else:
            options |= {"outcome": self.outcome, "positive": self.positive or None}
        return cohort(self.folder, covariates=self.covariates or None, **options)


_OTHER_TASKS = (
    Task("gse25066", "binary", "response", "pCR", "age,er,grade"),
    Task("tcga_brca", "binary", "luminal", "LumB", "age"),
    Task("metabric", "binary", "luminal", "LumB", "age"),
    Task("metabric", "multiclass", "pam50", "", "age"),
)


def tasks(kind: str) -> Iterator[Task]:
    panel = pd.read_table(data("panel", "tasks.tsv"), dtype=str).fillna("")
    panel = panel[panel["ridge_auc"].astype(float) >= LEAST_SIGNAL].assign(folder="panel/" + panel["cohort"])
    listed = (Task(*row) for row in panel[["folder", "kind", "outcome", "positive", "covariates"]].to_numpy())
    return (task for task in (*listed, *_OTHER_TASKS) if task.kind == kind)


def scored(dataset: Dataset, recipe: str, seed: int) -> pd.Series:
    compared = cross_validate(dataset, steps=[recipe], baselines=False, seed=seed)
    return evaluate(compared).set_index("metric")["value"]


def baseline(task: Task, dataset: Dataset, name: str, seed: int, cache: Path | None) -> pd.Series:
    kept = cache and cache / f"{task.name} {name} {seed}.tsv"
    if kept and kept.exists():
        return pd.read_table(kept, index_col=0)["value"]
    scores = scored(dataset, BASELINES[name], seed)
    if kept:
        kept.parent.mkdir(parents=True, exist_ok=True)
        scores.to_csv(kept, sep="\t")
    return scores


def compare(kind: str, metrics: list[str], seed: int, cache: Path | None) -> None:
    rows = {}
    for task in tasks(kind):
        dataset = task.imported()
        scores = {name: baseline(task, dataset, name, seed, cache) for name in BASELINES}
        rows[task.name] = (
            pd.DataFrame({"default": scored(dataset, DEFAULT, seed), **scores}).loc[metrics].stack()
        )
    table = pd.DataFrame(rows).T
    main = table[metrics[0]]
    table[metrics[0], "gain"] = main["default"] - main[list(BASELINES)].max(axis=1)
    was_seen = table.index.str.startswith(DEVELOPMENT)
    means = {"all": table.mean(), "development": table[was_seen].mean(), "other": table[~was_seen].mean()}
    print(f"\n{kind}: {len(table)} tasks, {was_seen.sum()} of them from the development cohorts")
    print(pd.concat([table, pd.DataFrame(means).T])[metrics].round(3).to_string(), flush=True)


def assays(seed: int) -> None:
    """colon_cptac's three assays together and alone, and its expression beside noise ten times as wide."""
    files = {name: data("panel", "colon_cptac", f"{name}.tsv.gz") for name in ("protein", "mirna")}
    rows = {}
    for task in (task for kind in ("binary", "multiclass") for task in tasks(kind) if "colon" in task.folder):
        three = task.imported(assay=files)
        sets = {"all three": three} | {name: _only(three, columns) for name, columns in three.assays.items()}
        sets["expression and noise"] = _with_noise(sets["expression"], seed)
        rows[task.name] = {
            name: scored(each, DEFAULT.replace("pathway-map | ", "") if name == "mirna" else DEFAULT, seed)[
                "roc_auc"
            ]
            for name, each in sets.items()
        }
    table = pd.DataFrame(rows).T
    table.loc["mean"] = table.mean()
    print(f"\nROC AUC by assay\n{table.round(3).to_string()}", flush=True)


def _only(dataset: Dataset, columns: np.ndarray) -> Dataset:
    return dataset.with_features(dataset.matrix.read(columns), dataset.features.iloc[columns])


def _with_noise(dataset: Dataset, seed: int) -> Dataset:
    """The noise bears the genes' names, so that every pathway gathers ten noisy columns for each real one."""
    values, real = dataset.matrix.read(), dataset.features
    copies = [real.set_axis(f"noise:{copy}:" + real.index).assign(assay="noise") for copy in range(10)]
    noise = np.random.default_rng(seed).standard_normal((len(values), 10 * values.shape[1]))
    return dataset.with_features(np.hstack([values, noise]), pd.concat([real, *copies]))


def main() -> None:
    studies = {
        "binary": lambda: compare("binary", ["roc_auc", "log_loss"], given.seed, given.cache),
        "survival": lambda: compare("survival", ["c_index", "brier"], given.seed, given.cache),
        "classes": lambda: compare(
            "multiclass", ["roc_auc", "balanced_accuracy", "log_loss"], given.seed, given.cache
        ),
        "assays": lambda: assays(given.seed),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="*", help=f"some of: {', '.join(studies)}")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    parser.add_argument("--cache", type=Path)
    given = parser.parse_args()
    print(f"seed {given.seed}")
    for name in given.studies or studies:
        studies[name]()


if __name__ == "__main__":
    main()
