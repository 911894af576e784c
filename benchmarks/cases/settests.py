"""Set tests against R's SKAT and CompQuadForm."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import ROOT, Comparison, Cost, case, cohort, data, peer, time_call, time_peer
from pathsieve import registry
from pathsieve.data import Covariates, Dataset, Design, GeneSets
from pathsieve.settests.mixture import log_tail

_TAILS = """
lambdas <- read.delim(file.path(commandArgs(TRUE), "lambdas.tsv"))
tails <- read.delim(file.path(commandArgs(TRUE), "tail.tsv"))
weights <- split(lambdas$lambda, lambdas$set)
one <- function(set, q) suppressWarnings(CompQuadForm::davies(q, weights[[set]], lim = 1e6, acc = %s)$Qq)
seconds <- system.time(for (i in 1:3) p <- mapply(one, tails$set, tails$q))[["elapsed"]]
cat(sum(abs(p / tails$p_exact - 1) < 0.1), seconds / 3, sep = "\\n")
"""
# Reads a table of the outcome, the covariates and the features, and one set's column numbers a line.
_SETS = """
suppressMessages(library(SKAT))
table <- unname(as.matrix(read.delim("table.tsv", header = FALSE)))
y <- table[, 1]; E <- table[, 2:3]; G <- table[, -(1:3)]
sets <- lapply(strsplit(readLines("sets.txt"), " "), as.integer)
seconds <- system.time({
  null <- SKAT_Null_Model(y ~ E, out_type = "D", Adjustment = FALSE)
  p <- suppressWarnings(sapply(sets, function(s) %s$p.value))
})[["elapsed"]]
cat(p, seconds, sep = "\\n")
"""
_PRODUCTS = (
    "SKAT(cbind(G[, s] * E[, 1], G[, s] * E[, 2]), null, weights = rep(1, 2 * length(s)), "
    "is_check_genotype = FALSE)"
)


@case
def mixture_tails(scratch: Path) -> Iterator[Comparison]:
    folder = ROOT / "test-data" / "reference" / "chisq_mixture"
    weights = pd.read_table(folder / "lambdas.tsv").groupby("set")["lambda"]
    groups = list(pd.read_table(folder / "tail.tsv").groupby("set"))
    problems = [(weights.get_group(name).to_numpy(), cases["q"].to_numpy()) for name, cases in groups]
    exact = np.log([cases["p_exact"] for _, cases in groups])
    error = np.abs([log_tail(*problem) for problem in problems] - exact).max()
    ours = time_call(lambda: [log_tail(*problem) for problem in problems], 20)
    for accuracy in ("1e-6", "1e-11"):
        (scratch / "tails.R").write_text(_TAILS % accuracy)
        theirs = time_peer([peer("r"), scratch / "tails.R", folder])
        note = f"our worst relative error is {error:.0e}; the peer is within 10% in {theirs.output} of 64"
        yield Comparison("64 chi-square mixture tails", ours, f"davies, acc = {accuracy}", theirs, 2, note)


@case
def gene_environment_sets(scratch: Path) -> Iterator[Comparison]:
    # Without the four indeterminate receptors, `er` is one column, as the R script takes it.
    dataset = registry.tool("impute")(
        cohort("gse25066", outcome="response", covariates="age,er", missing="I")
    )
    dataset = registry.tool("pathway-map")(dataset, gene_sets=data("genesets", "go_bp.gmt"))
    what = f"skat-test, gse25066, {len(dataset.pathways):,} GO BP sets x 2 covariates"
    joint = _against_skat(f"{what}, covariates null", dataset, scratch, _PRODUCTS, 4, null="covariates")
    yield joint
    ours = time_call(lambda: registry.tool("skat-test")(dataset, threads=1), 2)
    yield Comparison(
        f"{what}, main-effects null", ours, "SKAT", joint.theirs, 2, "the peer's null is simpler"
    )


@case
def variant_sets(scratch: Path) -> Iterator[Comparison]:
    rng = np.random.default_rng(0)
    people, genes, size = 2000, 400, 30
    frequencies = np.exp(rng.uniform(np.log(0.002), np.log(0.1), genes * size))
    dosages = rng.binomial(2, frequencies, (people, genes * size)).astype(np.int8)
    features = pd.DataFrame(index=[f"v{i}" for i in range(genes * size)])
    sets = {f"g{i}": names for i, names in enumerate(np.split(features.index.to_numpy(), genes))}
    samples = pd.DataFrame(rng.normal(size=(people, 2)), columns=["age", "bmi"]).rename(index=str)
    samples["status"] = rng.choice(["case", "control"], people)
    design = Design("status", "binary", "case", "control", covariates=("age", "bmi"))
    dataset = Dataset.create(
        dosages, samples, features, design, gene_sets=GeneSets.match(sets, features.index)
    )
    for test, call, stride in [
        ("skat", "SKAT(G[, s], null)", 2),
        ("burden", "SKAT(G[, s], null, r.corr = 1)", 2),
        ("skat-o", 'SKAT(G[, s], null, method = "SKATO")', 10),
    ]:
        what = f"skat-test --test {test}, {genes} sets of {size} variants, {people:,} people"
        yield _against_skat(what, dataset, scratch, call, stride, interactions="none", test=test)


def _against_skat(
    what: str, dataset: Dataset, scratch: Path, call: str, stride: int, **options: str
) -> Comparison:
    """Time R on every `stride`th set, and scale up."""
    pathways = dataset.pathways
    sample = pathways.members[::stride]
    used = np.unique(np.concatenate(sample))
    table = np.column_stack([dataset.y, Covariates.learn(dataset).encode(dataset), dataset.values(used)])
    np.savetxt(scratch / "table.tsv", table, "%.10g", "\t")
    lines = (" ".join(map(str, np.searchsorted(used, members) + 1)) for members in sample)
    (scratch / "sets.txt").write_text("\n".join(lines) + "\n")
    (scratch / "sets.R").write_text(_SETS % call)
    theirs = time_peer([peer("r"), "sets.R"], scratch)

    def run() -> pd.DataFrame:
        return registry.tool("skat-test")(dataset, threads=1, **options).tables["set-tests"]

    found = run().set_index("set")["p_value"][pathways.names[::stride]].to_numpy()
    expected = np.array(theirs.output.split(), dtype=float)
    trusted = expected > 1e-3
    gap = np.median(np.abs(found[trusted] / expected[trusted] - 1))
    note = (
        f"ours includes 100 permutations, the peer none; the peer is timed on 1 set in {stride} and scaled; "
        f"p-values above 0.001 differ by a median of {gap:.0e}, relative"
    )
    whole = Cost(theirs.seconds * len(pathways) / len(sample))
    return Comparison(what, time_call(run, 2), "SKAT", whole, 2, note)
