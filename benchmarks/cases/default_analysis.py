"""The sieve against susieR, and the whole of `run` against a nested cross-validation with glmnet."""

from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.cases.every_tool import write_cohort
from benchmarks.cases.solvers import SCRIPTS, numbers, write_problem
from benchmarks.harness import Comparison, Cost, case, cohort, peer, time_call, time_peer, time_process
from pathsieve import registry
from pathsieve.data import Dataset, Design
from pathsieve.sieve import Cohort, Evidence, findings
from pathsieve.stats.scaling import standardized
from pathsieve.storage import h5ad


@case
def sieve_on_genes(scratch):
    """Five genes of tcga_luad explain half the variance of a number."""
    rng, values = np.random.default_rng(0), cohort("tcga_luad", outcome="tissue").values()[:500]
    x = np.ascontiguousarray(values[:, values.std(axis=0) > 0][:, :16_000])
    true = rng.choice(x.shape[1], 5, replace=False)
    y = standardized(x[:, true]).sum(axis=1) / np.sqrt(5) + rng.standard_normal(len(x))
    write_problem(scratch, x, y, np.zeros(len(y)))
    theirs = time_peer([peer("r"), Path(__file__).with_name("susie.R"), SCRIPTS / "problem.R"], cwd=scratch)

    def probabilities():
        genes = Cohort.of(standardized(x, dtype=np.float32), np.zeros((len(x), 0)))
        (sieve,) = Evidence(genes, y[:, None], rng).sieves
        return findings(genes, sieve.reviewed(), np.zeros(0, int)).genes

    found = [(each[true] > 0.5).sum() for each in (probabilities(), numbers(theirs)[0])]
    note = f"of 5 true genes, we give {found[0]} a probability over 0.5 and it gives {found[1]}"
    yield Comparison(
        "The sieve on single genes, 500 x 16,000", time_call(probabilities), "susieR", theirs, 10, note
    )

    names = pd.DataFrame(index=[f"G{i}" for i in range(x.shape[1])])
    dataset = Dataset.create(x, pd.DataFrame({"y": y}).rename(index=str), names, Design("y", "continuous"))
    whole = time_call(lambda: registry.tool("fit-model")(dataset, model="sieve", threads=1))
    yield Comparison(
        "`fit-model --model sieve` on the same, with 5 inner folds", whole, "susieR, once", theirs
    )


def whole_run(scratch, samples, genes, targets):
    write_cohort(scratch, samples, genes)
    files = "--expression expression.tsv --clinical clinical.tsv"
    time_process(f"pathsieve import {files} --outcome tissue --covariates age,bmi -o cohort", cwd=scratch)
    dataset = h5ad.read(scratch / "cohort")
    write_problem(scratch, dataset.values(), dataset.y, np.arange(samples) % 10)
    once = time_peer([peer("r"), SCRIPTS / "glmnet.R", SCRIPTS / "problem.R", "binomial", 0.5], cwd=scratch)
    nested = Cost((1 + 5 * 0.8) * once.seconds, once.megabytes)
    for sets, target in targets.items():
        yield Comparison(
            f"`run --gene-sets {sets}`, {samples:,} x {genes:,}",
            time_process(f"pathsieve run cohort --gene-sets {sets} -o {sets}", cwd=scratch),
            "six 10-fold cv.glmnet elastic nets",
            nested,
            target,
            "the peer is timed on all rows, and its five outer folds are counted as 0.8 of that each",
        )


@case
def run_wide(scratch):
    yield from whole_run(scratch, 500, 16_000, {"reactome": 2, "go-bp": 1})


@case
def run_tall(scratch):
    yield from whole_run(scratch, 10_000, 3000, {"reactome": 2})


@case
def run_largest(scratch):
    yield from whole_run(scratch, 10_000, 20_000, {"reactome": 2})
