"""Each sampler with ridge, and each learner after SMOTE, on data in which there is nothing to find."""

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from pathsieve import registry
from pathsieve.data import Dataset, Design

DATA_SETS, TRAINING, HELD_OUT, FEATURES, PREVALENCE = 20, 100, 200, 60, 0.2
SAMPLERS = [name for name in registry.names(registry.SAMPLERS) if name != "aegan"]
LEARNERS = [
    "logistic",
    "svm",
    "lda",
    "knn",
    "random-forest",
    "extra-trees",
    "gradient-boosting",
    "lightgbm",
    "mlp",
]


def noise(seed):
    rows = np.arange(TRAINING + HELD_OUT)
    status = np.where(rows % round(1 / PREVALENCE) == 0, "case", "control")
    samples = pd.DataFrame({"status": status}, index=[f"s{i}" for i in rows])
    genes = pd.DataFrame(index=[f"g{j}" for j in range(FEATURES)])
    values = np.random.default_rng(seed).normal(size=(len(rows), FEATURES))
    cohort = Dataset.create(values, samples, genes, Design("status", "binary", "case", "control"))
    return cohort.holding_out(rows >= TRAINING)


def results(seed):
    filtered = registry.tool("prefilter")(noise(seed), method="correlation", top=20, seed=seed, threads=1)
    y = filtered.held_out.y
    for sampler in SAMPLERS:
        balanced = registry.tool("resample")(filtered, method=sampler, seed=seed, threads=1)
        for model in ["ridge", *LEARNERS] if sampler == "smote" else ["ridge"]:
            fitted = registry.tool("fit-model")(balanced, model=model, seed=seed, threads=1)
            probability = fitted.tables["predictions"]["probability"].to_numpy()
            yield (
                sampler,
                model,
                roc_auc_score(y, probability),
                probability.mean(),
                np.mean((probability - y) ** 2),
            )


if __name__ == "__main__":
    rows = [row for seed in range(DATA_SETS) for row in results(seed)]
    table = pd.DataFrame(rows, columns=["sampler", "model", "auc", "mean_probability", "brier"])
    summary = table.groupby(["sampler", "model"], sort=False).agg(["mean", "sem"])
    print(summary.round(3).to_string())
    raise SystemExit(0 if summary["auc", "mean"].between(0.45, 0.55).all() else "Some AUC is not at chance.")
