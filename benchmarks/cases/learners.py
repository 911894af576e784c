"""Tuning each learner against scikit-learn's GridSearchCV on the same grid, five folds and a refit."""

from functools import partial

import numpy as np

from benchmarks.cases.samplers import expression
from benchmarks.harness import Comparison, case, cohort, data, time_call
from pathsieve import registry


def grids(columns):
    """For each model: the peer's estimator, our options, the peer's grid, and the least speed-up wanted."""
    from sklearn import discriminant_analysis, ensemble, linear_model, neighbors, neural_network, svm

    from pathsieve_tools.fit_model.learners.leafwise import FIXED

    costs, gammas = [0.1, 1, 10, 100], [gamma / columns for gamma in (1 / 16, 1 / 4, 1, 4)]
    tried, shrinkages, decays = [8, 16], [0.01, 0.1, 0.5, 0.9], [4, 64]
    forest = {"trees": [25, 50], "split_features": tried}, {"n_estimators": [25, 50], "max_features": tried}
    boosting = ensemble.GradientBoostingClassifier(subsample=0.5, min_samples_leaf=5, random_state=0)
    network = neural_network.MLPClassifier(16, "tanh", solver="lbfgs", max_iter=3000, random_state=0)
    return {
        "svm": (svm.SVC(), {"cost": costs, "gamma": gammas}, {"C": costs, "gamma": gammas}, 3),
        "knn": (neighbors.KNeighborsClassifier(), {}, {"n_neighbors": range(1, 51)}, 3),
        "random-forest": (ensemble.RandomForestClassifier(random_state=0), *forest, 3),
        "extra-trees": (ensemble.ExtraTreesClassifier(random_state=0), *forest, 2),
        "gradient-boosting": (boosting, {"trees": [200], "depth": 3}, {"n_estimators": [200]}, 2),
        "lda": (
            discriminant_analysis.LinearDiscriminantAnalysis(solver="lsqr"),
            {"shrinkage": shrinkages},
            {"shrinkage": shrinkages},
            2,
        ),
        "lightgbm": (
            boosted(FIXED),
            {"trees": [25, 50], "leaves": [3, 12]},
            {"n_estimators": [25, 50], "num_leaves": [3, 12]},
            1 / 1.5,
        ),
        "mlp": (network, {"weight_decay": decays}, {"alpha": decays}, 1 / 1.5),
        "logistic": (
            linear_model.LogisticRegression(solver="newton-cholesky", tol=1e-10),
            {},
            {"C": [1e4]},
            1 / 1.5,
        ),
    }


def boosted(fixed):
    from lightgbm import LGBMClassifier

    return LGBMClassifier(min_child_samples=5, n_jobs=1, **fixed)


@case
def learner_tuning(folder):
    from sklearn.metrics import roc_auc_score
    from sklearn.model_selection import GridSearchCV

    rows, columns = 1000, 300
    dataset = expression(rows, columns, 300).holding_out(np.arange(rows) % 5 == 0)
    train, test = dataset.training, dataset.held_out
    center, spread = train.values().mean(axis=0), train.values().std(axis=0)
    x, new = ((each.values() - center) / spread for each in (train, test))
    for model, (estimator, options, grid, target) in grids(columns).items():
        fit = partial(registry.tool("fit-model"), dataset, model=model, threads=1, **options)
        ours = roc_auc_score(test.y, fit().tables["predictions"]["probability"])
        search = GridSearchCV(estimator, grid, scoring="roc_auc")
        theirs = time_call(partial(search.fit, x, train.y), 1)
        yield Comparison(
            f"fit-model --model {model}, 800 x {columns}",
            time_call(fit, 1),
            "GridSearchCV",
            theirs,
            target,
            f"AUC on 200 held-out rows {ours:.2f} against {search.score(new, test.y):.2f}.",
        )


@case
def learners_on_luad(folder):
    design = {"outcome": "tissue", "covariates": "pack_years,race,gender", "group": "patient"}
    dataset = cohort("tcga_luad", **design)
    for tool, options in {
        "split": {},
        "impute": {},
        "prefilter": {"top": 3000},
        "pathway-map": {"gene_sets": data("genesets", "go_bp.gmt")},
        "resample": {"method": "smote-tomek", "neighbors": 5},
        "ogs-screen": {},
    }.items():
        dataset = registry.tool(tool)(dataset, threads=1, **options)
    fit = partial(registry.tool("fit-model"), dataset, threads=1)
    fit(model="ridge")  # makes the inner folds, which all the models share
    for model in ("svm", "lda", "knn", "random-forest"):
        yield Comparison(
            f"fit-model --model {model} on tcga_luad, after SMOTE-Tomek and ogs-screen",
            time_call(partial(fit, model=model), 1),
            note=f"{len(dataset.training.fitting.samples)} rows x {len(dataset.selected)} genes.",
        )
