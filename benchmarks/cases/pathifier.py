"""Principal curves against R's princurve, `pathifier` on a whole cohort, and AEGAN against full width."""

import sys
import time
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from pathlib import Path

import numpy as np

from benchmarks.harness import ROOT, Comparison, case, cohort, data, peer, time_call, time_peer, time_process
from pathsieve import registry
from pathsieve.storage import h5ad

PRINCURVE = """
table <- as.matrix(read.table(commandArgs(TRUE)[1]))
x <- table[-(1:2), ]
fit <- function() princurve::principal_curve(x, start = table[1:2, ], thresh = 5e-4, maxit = 200)
cat(fit()$lambda, "\\n")
cat(system.time(for (i in 1:5) fit())[["elapsed"]] / 5, "\\n")
"""


@cache
def luad():
    imported = cohort("tcga_luad", outcome="tissue", positive="tumor")
    return registry.tool("pathway-map")(imported, gene_sets=data("genesets", "reactome.gmt"))


def with_random_pathways(dataset, count):
    sets = dataset.gene_sets
    names = np.random.default_rng(0).choice(dataset.pathways.names, count, replace=False).tolist()
    membership = sets.membership[:, [sets.names.index(name) for name in names]]
    return replace(dataset, gene_sets=replace(sets, names=names, membership=membership))


@case
def principal_curve(folder):
    from pathsieve_tools.pathifier.curve import MAX_ITERATIONS, Resolution, fit_curve, starting_segment
    from pathsieve_tools.pathifier.pathway import kept_axes

    (folder / "princurve.R").write_text(PRINCURVE)
    for samples, size in ((50, 50), (560, 10), (560, 50), (560, 200)):
        rows = np.linspace(0, 559, samples).astype(int)
        members = min(luad().pathways.members, key=lambda members: abs(len(members) - size))
        genes, normal = luad().values(members)[rows], luad().y[rows] == 0
        genes = (genes - genes.mean(axis=0)) / np.maximum(genes[normal].std(axis=0, ddof=1), 0.4)
        points = genes @ kept_axes(genes.T).T
        start = starting_segment(points, normal)
        np.savetxt(folder / "points.txt", np.vstack([start, points]))
        theirs = time_peer([peer("r"), "princurve.R", "points.txt"], cwd=folder)
        expected = np.array(theirs.output.split(), float)
        for vertices in sorted({min(samples, 128), samples}):
            fit = partial(fit_curve, points, start, Resolution(vertices), MAX_ITERATIONS)
            lengths = fit().lengths
            difference = np.abs(lengths / lengths.max() - expected / expected.max()).max()
            yield Comparison(
                f"principal curve, {samples} x {points.shape[1]}, {vertices} vertices",
                time_call(fit, 10),
                "princurve",
                theirs,
                target=30,
                note=f"scores differ by at most {difference:.1g}",
            )


@case
def pathifier(folder):
    h5ad.write(with_random_pathways(luad(), 300), folder / "luad.h5ad")
    some = partial(registry.tool("pathifier"), with_random_pathways(luad(), 80))
    some(attempts=2)  # compiles
    yield Comparison(
        "pathifier, 300 Reactome pathways on tcga_luad",
        time_process("pathsieve pathifier luad.h5ad --threads 2 -o scores.h5ad", cwd=folder),
        note="the whole command with its defaults, on two threads; the target is 60 s",
    )
    two, one = (time_call(partial(some, threads=threads), 1) for threads in (2, 1))
    yield Comparison("pathifier, 80 pathways, two threads", two, "one thread", one, target=1.6)


@case
def aegan(folder):
    whole = luad().take(np.arange(560) % 56 < 45)
    h5ad.write(
        whole.with_features(whole.values(np.arange(16_000)), whole.features[:16_000]), folder / "wide.h5ad"
    )
    command = [sys.executable, "-m", "benchmarks.cases.pathifier", folder / "wide.h5ad"]
    ours = second_run(command)
    epochs = int(ours.output)
    yield Comparison(
        "resample --method aegan, 450 x 16,000",
        ours,
        "the same networks at full width",
        second_run([*command, epochs]),
        target=5,
        note=f"{epochs} epochs; both sides load their compiled steps from a first run, and ours includes "
        "its quality checks; the memory target is 2 GB",
    )


def second_run(command):
    time_peer(command, cwd=ROOT)
    return time_peer(command, cwd=ROOT)


def full_width_aegan(dataset, epochs):
    from pathsieve_tools.resample.aegan import networks

    networks.keep_compiled_steps()
    rng, values, minority = np.random.default_rng(0), dataset.values(), dataset.y == 0
    rows = ((values - values.mean(axis=0)) / np.maximum(np.ptp(values, axis=0), 1e-9)).astype(np.float32)
    used = rng.permutation(len(rows))[len(rows) // 10 :]
    chances = np.where(minority, 1 / minority.sum(), 1 / (~minority).sum())[used]
    model = next(islice(networks.autoencoder_epochs(rows[used], chances / chances.sum(), rng), epochs, None))
    codes, _ = networks.generate_codes(model.encode(rows[minority]), len(rows) - 2 * minority.sum(), rng)
    return model.decode(codes)


def time_aegan(file, epochs=None):
    """One side of the comparison, in a process of its own so that it pays for tracing and loading."""
    import os

    import pathsieve_tools.resample.aegan.oversampling  # noqa: F401 - imports are not timed

    os.environ["PJRT_NPROC"] = "1"
    dataset = h5ad.read(Path(file))
    start = time.perf_counter()
    if epochs:
        full_width_aegan(dataset, int(epochs))
    else:
        table = registry.tool("resample")(dataset, method="aegan", threads=1).tables["synthetic-quality"]
        print(int(table.set_index("measure")["value"]["epochs"]))
    print(time.perf_counter() - start)


if __name__ == "__main__":
    time_aegan(*sys.argv[1:])
