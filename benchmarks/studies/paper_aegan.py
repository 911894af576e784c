"""The AEGAN-Pathifier paper's comparison on real held-out rows, and the leak in scoring generated ones.

python -m benchmarks.studies.paper_aegan [gse25066] [tcga_brca] [leak]
"""

import sys
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.metrics import cohen_kappa_score, roc_auc_score
from sklearn.model_selection import train_test_split

from benchmarks.harness import cohort, data
from pathsieve import registry

COHORTS = {"gse25066": ("response", "RD"), "tcga_brca": ("luminal", "LumA")}
MODELS = ["extra-trees", "random-forest", "lightgbm", "gradient-boosting"]
FIT = f"fit-model --model {{{','.join(MODELS)}}} --trees 100 --split-features 32 --leaves 4 --depth 3"
BALANCING = ["none", "smote", "enn", "allknn", "aegan", "aegan + pathifier"]
SHUFFLES = 5

# The paper's tables 3 and 5: (accuracy, AUC, kappa) for each of MODELS, in the order of BALANCING.
PUBLISHED = {
    "gse25066": [
        [(0.797, 0.758, 0.037), (0.800, 0.733, 0.053), (0.800, 0.728, 0.100), (0.779, 0.715, 0.076)],
        [(0.802, 0.773, 0.204), (0.766, 0.764, 0.174), (0.782, 0.749, 0.170), (0.782, 0.738, 0.237)],
        [(0.763, 0.769, 0.335), (0.743, 0.755, 0.304), (0.745, 0.771, 0.321), (0.729, 0.769, 0.281)],
        [(0.741, 0.763, 0.323), (0.734, 0.749, 0.319), (0.732, 0.767, 0.314), (0.725, 0.762, 0.306)],
        [(0.871, 0.932, 0.736), (0.874, 0.926, 0.743), (0.869, 0.926, 0.731), (0.854, 0.930, 0.701)],
        [(0.974, 1.000, 0.949), (0.974, 0.998, 0.949), (0.974, 0.993, 0.949), (0.962, 0.996, 0.923)],
    ],
    "tcga_brca": [
        [(0.870, 0.937, 0.596), (0.891, 0.933, 0.661), (0.899, 0.945, 0.689), (0.891, 0.935, 0.659)],
        [(0.878, 0.941, 0.641), (0.901, 0.937, 0.707), (0.906, 0.950, 0.716), (0.883, 0.936, 0.645)],
        [(0.868, 0.934, 0.652), (0.871, 0.940, 0.663), (0.881, 0.942, 0.680), (0.876, 0.934, 0.668)],
        [(0.871, 0.937, 0.671), (0.876, 0.939, 0.679), (0.863, 0.941, 0.646), (0.800, 0.884, 0.524)],
        [(0.858, 0.964, 0.717), (0.890, 0.966, 0.780), (0.906, 0.968, 0.811), (0.909, 0.972, 0.819)],
        [(0.920, 0.978, 0.839), (0.925, 0.983, 0.850), (0.920, 0.983, 0.839), (0.932, 0.979, 0.863)],
    ],
}


def mapped(name):
    imported = cohort(name, outcome=COHORTS[name][0])
    return registry.tool("pathway-map")(imported, gene_sets=data("genesets", "reactome.gmt"))


def comparison(name):
    steps = [
        f"resample --method {{none,smote,enn,allknn,aegan}} | {FIT}",
        f"resample --method aegan | pathifier --reference {COHORTS[name][1]} | {FIT}",
    ]
    folds = registry.tool("cross-validate")(mapped(name), steps=steps, folds=8, baselines=False)
    if (errors := folds.tables["fits"]["error"].fillna("")).any():
        sys.exit(f"Some fits failed: {set(errors)}")
    metrics = registry.tool("evaluate")(folds)
    sampler = metrics["steps"].str.extract(r"resample --method (\S+)")[0].fillna("none")
    metrics["balancing"] = sampler + np.where(metrics["steps"].str.contains("pathifier"), " + pathifier", "")
    metrics["model"] = metrics["steps"].str.extract(r"--model (\S+)")[0]
    ours = metrics.set_index(["balancing", "model", "metric"])[["value", "low", "high"]]

    print(f"\n{name}\n\n| balancing | model | accuracy | paper | AUC | paper | kappa | paper |")
    print("| --- " * 8 + "|")
    for balancing, by_model in zip(BALANCING, PUBLISHED[name], strict=True):
        for model, published in zip(MODELS, by_model, strict=True):
            cells = [
                "{:.2f} ({:.2f} to {:.2f}) | {:.3f}".format(*ours.loc[balancing, model, metric], figure)
                for metric, figure in zip(("accuracy", "roc_auc", "kappa"), published, strict=True)
            ]
            print(f"| {balancing} | {model} | {' | '.join(cells)} |", flush=True)


def shuffled(dataset, seed):
    outcome = dataset.design.outcome
    labels = np.random.default_rng(seed).permutation(dataset.samples[outcome].to_numpy())
    return replace(dataset, samples=dataset.samples.assign(**{outcome: labels}))


def quarter(y, seed):
    rows = np.arange(len(y))
    return np.isin(rows, train_test_split(rows, test_size=0.25, stratify=y, random_state=seed)[1])


def protocols(real, seed):
    """Score extra trees with the test rows set aside before balancing, and drawn after it."""
    for protocol, start in (
        ("held out first", real.holding_out(quarter(real.y, seed))),
        ("balanced first", real),
    ):
        smote, aegan = (
            registry.tool("resample")(start, method=name, seed=seed) for name in ("smote", "aegan")
        )
        scores = registry.tool("pathifier")(aegan, reference="RD", stability="off")
        for balancing, rows in {"smote": smote, "aegan": aegan, "aegan + pathifier": scores}.items():
            x, y = rows.values(), rows.y
            test = quarter(y, seed) if start is real else np.array(rows.samples["split"] == "test")
            chance = (
                ExtraTreesClassifier(random_state=seed).fit(x[~test], y[~test]).predict_proba(x[test])[:, 1]
            )
            yield (
                protocol,
                balancing,
                roc_auc_score(y[test], chance),
                cohen_kappa_score(y[test], chance > 0.5),
            )


def leak():
    real = mapped("gse25066")
    rows = [row for seed in range(SHUFFLES) for row in protocols(shuffled(real, seed), seed)]
    table = pd.DataFrame(rows, columns=["protocol", "balancing", "auc", "kappa"])
    print(table.groupby(["protocol", "balancing"], sort=False).agg(["mean", "sem"]).round(3).to_string())


if __name__ == "__main__":
    for part in sys.argv[1:] or [*COHORTS, "leak"]:
        leak() if part == "leak" else comparison(part)
