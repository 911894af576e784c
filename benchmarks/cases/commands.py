"""What a command costs before it does anything, the filters, and whole pipes."""

import sys
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import stats

from benchmarks.harness import EXAMPLE, Comparison, Cost, case, cohort, data, time_call, time_process
from pathsieve.data import Dataset
from pathsieve.storage import h5ad

LUAD = {"outcome": "tissue", "positive": "tumor", "covariates": "pack_years,race,gender", "group": "patient"}
PAPER_MODELS = "{ridge,lasso,adaptive-lasso,svm,lda,knn,random-forest --out-of-bag}"


def luad_steps() -> list[str]:
    screen = ["ogs-screen", "skat-test --interactions gxe", "resample --method smote-tomek"]
    return [
        "impute",
        "prefilter --method mi --top 3000",
        f"pathway-map --gene-sets {data('genesets', 'go_bp.gmt')}",
        *screen,
    ]


@case
def start_up(scratch):
    click = time_process([sys.executable, "-c", "import click"], 10)
    for command in ("--help", "fit-model --help"):
        yield Comparison(
            f"`pathsieve {command}`", time_process(f"pathsieve {command}", 10), "`import click`", click, 1 / 3
        )
    files = f"--expression {EXAMPLE}/expression.tsv.gz --clinical {EXAMPLE}/clinical.tsv"
    time_process(f"pathsieve import {files} --outcome tissue -o example", cwd=scratch)
    ours = time_process("pathsieve split example -o out", 5, scratch)
    yield Comparison(
        "`split` on the example",
        ours,
        "`import anndata`",
        time_process([sys.executable, "-c", "import anndata"], 5),
        1 / 1.5,
    )


def _twenty_thousand_genes(**design) -> Dataset:
    """tcga_luad, with enough of its genes repeated under noise to reach 20,000."""
    luad = cohort("tcga_luad", **design)
    values = luad.values()
    extra = values[:, : 20_000 - values.shape[1]]
    values = np.hstack([values, extra + np.random.default_rng(0).normal(0, 0.3, extra.shape) ** 2])
    return luad.with_features(values, pd.DataFrame(index=[f"gene{i}" for i in range(20_000)]))


@case
def filters(scratch):
    from sklearn.feature_selection import mutual_info_classif, mutual_info_regression, r_regression

    from pathsieve import registry

    def whole_process(genes, method):
        h5ad.write(replace(genes, steps=()), scratch / "genes")
        cost = time_process(f"pathsieve prefilter genes --method {method} -o out", 3, scratch)
        return cost, h5ad.read(scratch / "out").features["filter_score"].to_numpy()

    def sampled(function, genes):
        """The peer on every tenth gene, and ten times its time."""
        scores = []
        cost = time_call(lambda: scores.append(function(genes.values()[:, ::10], genes.y)), 1)
        return Cost(10 * cost.seconds), np.abs(scores[0])

    def kendall(values, y):
        return [stats.kendalltau(column, y).statistic for column in values.T]

    tissue, age = _twenty_thousand_genes(**LUAD), _twenty_thousand_genes(outcome="age")
    for genes, method, name, function, target in [
        (tissue, "mi", "scikit-learn", mutual_info_classif, 20),
        (age, "mi", "scikit-learn", mutual_info_regression, 20),
        (age, "kendall", "scipy", kendall, 5),
    ]:
        (ours, scores), (theirs, expected) = whole_process(genes, method), sampled(function, genes)
        agreement = stats.spearmanr(scores[::10], expected, nan_policy="omit").statistic
        what = f"`prefilter --method {method}`, {len(genes.samples)} x 20,000, {genes.design.kind}"
        note = f"rank correlation {agreement:.4f}; the peer's time is ten times that for a tenth of the genes"
        yield Comparison(what, ours, name, theirs, target, note)
    values = age.values()
    correlation = registry.load(registry.FILTERS, "correlation").function
    ours = time_call(lambda: correlation(values.T, age.y, age.kind, None))
    yield Comparison(
        "correlation filter, the same data",
        ours,
        "scikit-learn",
        time_call(lambda: r_regression(values, age.y)),
    )


@case
def whole_pipe(scratch):
    files = "--expression {0}/expression.tsv.gz --clinical {0}/clinical.tsv".format(data("tcga_luad"))
    design = " ".join(f"--{name} {value}" for name, value in LUAD.items())
    steps = [f"import {files} {design}", "split", *luad_steps(), "fit-model --model ridge", "evaluate"]
    pipe = " | ".join(f"pathsieve {step} --threads 2" for step in steps)
    imported = time_process(f"pathsieve {steps[0]} --threads 2 -o luad", cwd=scratch)
    split = f"--steps '{' | '.join(steps[2:-1])}' --test-fraction 0.2 --repeats 1 --no-baselines --threads 2"
    together = time_process(f"pathsieve cross-validate luad {split} -o out", 2, scratch)
    yield Comparison(
        "the ten-step tcga_luad pipe, 2 threads",
        time_process(pipe, 2),
        "`import`, then the steps in one `cross-validate`",
        Cost(imported.seconds + together.seconds),
        note="the goal is 10 s",
    )

    recipe = " | ".join([*luad_steps(), f"fit-model --model {PAPER_MODELS}"]).replace(
        "tomek", "tomek --neighbors 5"
    )
    splits = "--test-fraction 0.2 --repeats 4 --no-baselines"
    command = f"pathsieve cross-validate luad --steps '{recipe}' {splits} -o out"
    one, two = (time_process(f"{command} --threads {threads}", cwd=scratch) for threads in (1, 2))
    note = f"{two.seconds / 4:.1f} s a split, where the limit is 25 s and 2 GB"
    yield Comparison(
        "the paper's tcga_luad protocol, 7 models, 4 splits, 2 threads", two, "1 thread", one, 1.6, note
    )
