"""Copy-number scores and the random elastic net against loops over glmnet."""

from pathlib import Path

import numpy as np

from benchmarks.harness import Comparison, Cost, case, cohort, data, peer, time_call, time_peer
from pathsieve import registry
from pathsieve.stats.scaling import mean_filled, standardized

_GENES, _GENES_IN_R = 500, 4
_BOOTSTRAPS = 500


def _metabric():
    return cohort("metabric", outcome="her2", copy_number=data("metabric", "copy_number.tsv.gz"))


@case
def copy_number_scores(scratch):
    from pathsieve_tools.copy_number_score.scores import both_effects

    simulated = registry.tool("simulate")(design="copy-number", features=_GENES, samples=100, correlation=0.9)
    for name, dataset in (("metabric", _metabric()), ("simulated", simulated)):
        copies = standardized(mean_filled(dataset.matrix.read(np.arange(_GENES), "copy_number"))).T.copy()
        genes = standardized(dataset.values(np.arange(_GENES))).T.copy()
        folds = np.random.default_rng(0).permutation(genes.shape[1]) % 5
        scores = both_effects(genes, copies, folds, _GENES)
        ours = time_call(lambda: both_effects(genes, copies, folds, _GENES), 1)  # noqa: B023

        some = np.arange(0, _GENES, _GENES // _GENES_IN_R)
        for file, values in (("copies", copies.T), ("genes", genes[some].T), ("folds", folds)):
            np.savetxt(scratch / f"{file}.txt", values)
        theirs = time_peer([peer("r"), Path(__file__).with_name("copy_number_scores.R")], scratch)
        gap = np.abs(np.array(theirs.output.split(), float) - scores[some, 1]).max()
        yield Comparison(
            f"copy-number scores, {name}, {genes.shape[1]} x {_GENES}",
            ours,
            "a loop of cv.glmnet",
            Cost(theirs.seconds * _GENES / len(some)),
            10,
            f"R timed on {len(some)} genes and scaled; same folds; scores within {gap:.3f}",
        )


@case
def random_elastic_net(scratch):
    simulate = registry.tool("simulate")
    for name, dataset, size, fits_in_r in (
        ("simulated", simulate(design="copy-number", samples=100), 75, 500),
        ("simulated", simulate(design="copy-number", samples=100, features=500, correlation=0.9), 200, 250),
        ("metabric her2", _metabric(), 150, 50),
    ):
        yield from _both_stages(name, dataset, size, fits_in_r, scratch)


def _both_stages(name, dataset, size, fits_in_r, scratch):
    """R is told where each path ends, and so does no more than we do."""
    from pathsieve.solvers.bootstrap import fit_paths, totals
    from pathsieve_tools.fit_model._random_ensemble import Ensemble

    x, is_binary = standardized(dataset.values()), dataset.design.kind == "binary"
    ensemble = Ensemble.of(x, dataset.y, is_binary, np.zeros(x.shape[1], bool), np.ones(x.shape[1]), 0.5)
    penalties, rng = ensemble.penalties(), np.random.default_rng(0)
    importance, _ = ensemble.fit((size, size), (_BOOTSTRAPS // 5,) * 2, penalties, rng)
    ours = time_call(lambda: ensemble.fit((size, size), (_BOOTSTRAPS,) * 2, penalties, rng), 2)

    counts, subsets, last, sums = [], [], [], 0
    for chances in (np.ones(len(importance)), importance):
        rows, columns = ensemble.draw(chances, size, fits_in_r // 2, rng)
        paths, _, ends = fit_paths(ensemble.regression, rows, columns, penalties)
        sums += totals(paths, ends, columns, len(importance))[2][1:]
        counts, subsets, last = [*counts, *rows], [*subsets, *columns[:, 1:]], [*last, *ends]
    for file, values in (("x", x), ("y", dataset.y), ("penalties", penalties[1:]), ("last", last)):
        np.savetxt(scratch / f"{file}.txt", values)
    for file, lines in (("counts", counts), ("subsets", subsets)):
        (scratch / f"{file}.txt").write_text("".join(" ".join(map(str, line)) + "\n" for line in lines))
    script = Path(__file__).with_name("copy_number_bootstraps.R")
    # glmnet's default threshold leaves its coefficients far from the optimum on correlated genes.
    for threshold, name_of_peer in ((1e-7, "as by default"), (1e-9, "run to about our accuracy")):
        theirs = time_peer([peer("r"), script, "binomial" if is_binary else "gaussian", threshold], scratch)
        means = np.array(theirs.output.split(), float)
        gap = np.linalg.norm(sums / len(last) - means) / np.linalg.norm(means)
        yield Comparison(
            f"random elastic net, B = {_BOOTSTRAPS} a stage, {name}, {len(x)} x {x.shape[1]}, q = {size}",
            ours,
            f"the same loop over glmnet, {name_of_peer}",
            Cost(theirs.seconds * 2 * _BOOTSTRAPS / len(last)),
            10,
            f"R timed on {len(last)} of the fits and scaled; same draws and penalties; "
            f"mean coefficients within {gap:.1%}",
        )
