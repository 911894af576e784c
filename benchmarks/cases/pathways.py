"""pathway-test against limma, and the screen on tall data against glmnet."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.cases.solvers import SCRIPTS, write_problem
from benchmarks.harness import Comparison, case, cohort, data, peer, time_call, time_peer
from pathsieve import registry
from pathsieve.data import Covariates, Dataset, Design
from pathsieve.stats.scaling import standardized

_LIMMA = """
suppressMessages(library(limma))
design <- as.matrix(read.table("design.txt"))
values <- matrix(readBin("x.bin", "double", file.size("x.bin") / 8), ncol = nrow(design))
sets <- lapply(strsplit(readLines("sets.txt"), " "), as.integer)
seconds <- system.time({
  fit <- eBayes(lmFit(values, design))
  competitive <- camera(values, sets, design, 1, inter.gene.cor = as.numeric(commandArgs(TRUE)), sort = FALSE)
})
cat(fit$t[, 1], "\\n")
cat(competitive$PValue, "\\n")
cat(seconds[["user.self"]] + seconds[["sys.self"]], "\\n")
"""


@case
def pathway_test(scratch: Path) -> Iterator[Comparison]:
    dataset = cohort("tcga_coadread", outcome="hypermutated_indel", covariates="age,gender")
    dataset = registry.tool("pathway-map")(registry.tool("impute")(dataset), gene_sets="reactome")
    pathways = dataset.pathways
    dataset.values().tofile(scratch / "x.bin")
    covariates = Covariates.learn(dataset).encode(dataset)
    np.savetxt(scratch / "design.txt", np.column_stack([dataset.y, covariates, np.ones(len(covariates))]))
    (scratch / "sets.txt").write_text("".join(" ".join(map(str, own + 1)) + "\n" for own in pathways.members))
    (scratch / "limma.R").write_text(_LIMMA)

    def run() -> Dataset:
        return registry.tool("pathway-test")(dataset, threads=1)

    tables, ours = run().tables, time_call(run)
    t = tables["genes"].set_index("feature")["statistic"].reindex(dataset.features.index).to_numpy()
    competitive = tables["pathways"].set_index("pathway")["competitive_p"][pathways.names]
    for correlation, how, target in (
        ("NaN", "estimated correlation", 2),
        ("0.01", "fixed correlation", None),
    ):
        theirs = time_peer(["Rscript", "limma.R", correlation], scratch)
        their_t, their_p = (np.array(line.split(), float) for line in theirs.output.splitlines())
        yield Comparison(
            f"pathway-test, {len(covariates)} x {len(t):,}, {len(pathways):,} Reactome sets",
            ours,
            f"limma with camera, {how}",
            theirs,
            target,
            f"Ours adds two tests and the interactions. Genes' t differ by at most "
            f"{np.nanmax(np.abs(t - their_t)):.0e}; competitive p-values have a rank correlation of "
            f"{competitive.rank().corr(pd.Series(their_p, competitive.index).rank()):.2f}.",
        )


def tall_cohort(samples: int = 10_000, genes: int = 3000) -> Dataset:
    """New samples with the covariance of real genes, and an outcome that three pathways drive."""
    rng = np.random.default_rng(0)
    real = pd.read_table(data("tcga_coadread", "expression.tsv.gz"), index_col=0).dropna()
    real = real.loc[real.var(axis=1).nlargest(genes).index].T
    values = rng.normal(size=(samples, len(real))) @ standardized(real.to_numpy()) / np.sqrt(len(real))
    values += 0.5 * rng.normal(size=values.shape)
    table = pd.DataFrame(index=[f"s{i}" for i in range(samples)]).assign(y="control")
    dataset = Dataset.create(
        values, table, pd.DataFrame(index=real.columns), Design("y", "binary", "case", "control")
    )
    dataset = registry.tool("pathway-map")(dataset, gene_sets="reactome")
    small = [members for members in dataset.pathways.members if 10 <= len(members) <= 50]
    effects = [values[:, small[i]] @ rng.normal(size=len(small[i])) for i in rng.choice(len(small), 3)]
    log_odds = standardized(np.column_stack(effects)).sum(axis=1) + rng.logistic(size=samples)
    return replace(dataset, samples=dataset.samples.assign(y=np.where(log_odds > 1.5, "case", "control")))


@case
def ogs_screen_tall(scratch: Path) -> Iterator[Comparison]:
    dataset = tall_cohort()
    write_problem(scratch, dataset.values(), dataset.y, np.arange(len(dataset.y)) % 10)
    theirs = time_peer([peer("r"), SCRIPTS / "glmnet.R", SCRIPTS / "problem.R", "binomial", 1], cwd=scratch)
    ours = time_call(lambda: registry.tool("ogs-screen")(dataset, threads=1), repeats=1)
    what = f"ogs-screen, 10,000 x 3,000, {len(dataset.pathways):,} Reactome sets"
    yield Comparison(what, ours, "cv.glmnet's lasso, 10 folds", theirs, 1 / 2)
