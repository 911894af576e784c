"""The penalised solvers and ogs-screen against grpreg, adelie and glmnet."""

from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse

from benchmarks.cases.every_tool import luad_like
from benchmarks.harness import Comparison, case, cohort, data, peer, time_call, time_peer, time_process
from pathsieve import registry
from pathsieve.base.context import Context
from pathsieve.folds import inner_folds
from pathsieve.solvers import ElasticNet, Fold, Groups, Ridge, cross_validate, fit_path
from pathsieve.storage import h5ad

SCRIPTS = Path(__file__).parent / "solver_peers"


def write_problem(folder, x, y, folds):
    x.tofile(folder / "x.bin")
    np.savetxt(folder / "y.txt", y)
    np.savetxt(folder / "folds.txt", folds + 1, "%d")


def numbers(cost):
    return [np.array(line.split(), dtype=float) for line in cost.output.splitlines()]


def luad_screen(folder):
    """Write the screen's input for pathsieve and for the peers; return its matrix, outcome and groups."""
    dataset = registry.tool("split")(cohort("tcga_luad", outcome="tissue", group="patient"))
    dataset = registry.tool("prefilter")(dataset, method="mi", top=3000)
    dataset = registry.tool("pathway-map")(dataset, gene_sets=data("genesets", "go_bp.gmt"))
    h5ad.write(dataset, folder / "luad.h5ad")
    train, members = dataset.training, dataset.pathways.members
    parts = inner_folds(train, Context("ogs-screen"), 10, samplers_only=True)
    folds = np.argmax([part.samples["split"] == "test" for part in parts], axis=0)
    features, columns = np.unique(np.concatenate(members), return_inverse=True)
    groups = np.repeat(np.arange(len(members)), [len(member) for member in members])
    x = train.values(features)
    write_problem(folder, x, train.y, folds)
    np.savetxt(folder / "members.txt", np.column_stack([columns, groups]), "%d")
    return x, train.y, sparse.csc_array((np.ones(len(columns)), (columns, groups)))


@case
def ogs_screen(scratch):
    x, _, membership = luad_screen(scratch)
    ours = time_process(
        "pathsieve ogs-screen luad.h5ad --form published -o screened.h5ad", repeats=3, cwd=scratch
    )
    theirs = time_peer([peer("grpreg"), SCRIPTS / "grpreg.R", SCRIPTS / "problem.R"], cwd=scratch)
    _, their_errors, _ = numbers(theirs)
    errors = h5ad.read(scratch / "screened.h5ad").tables["selection-path"]["cv_loss"].to_numpy()
    shared = min(len(errors), len(their_errors))
    yield Comparison(
        f"Published screen, whole process: 10 folds, {len(x)} x 3,000, {membership.shape[1]:,} GO BP sets",
        ours,
        "cv.grpreg, its computation alone",
        theirs,
        target=40,
        note=f"Same folds; {len(errors)} penalties against {len(their_errors)}; CV errors differ by at most "
        f"{np.abs(errors[:shared] / their_errors[:shared] - 1).max():.1%}; "
        f"1/{theirs.megabytes / ours.megabytes:.0f} of the memory (target 1/10).",
    )


@case
def group_lasso_path(scratch):
    x, y, membership = luad_screen(scratch)
    design = Groups(x, membership)
    path = fit_path(design, y, "binary")
    np.savetxt(scratch / "penalties.txt", path.penalties)
    ours = time_call(lambda: fit_path(Groups(x, membership), y, "binary"))
    theirs = time_peer([peer("adelie"), SCRIPTS / "adelie_path.py"], cwd=scratch)
    predictors = path.predict(x).T
    losses = np.mean(np.logaddexp(0, predictors) - y * predictors, axis=1)
    excess = (losses + path.penalties * (path.block_norms @ design.l1[path.blocks])) / numbers(theirs)[0] - 1
    yield Comparison(
        "One group-lasso path of 100 penalties on the same data",
        ours,
        "adelie, given the groups already expanded and orthonormalised",
        theirs,
        target=2,
        note=f"Our objective over adelie's, less 1: {excess.min():.0e} to {excess.max():.0e}.",
    )


def wide_problem(kind, p, n=300):
    """Columns correlated in blocks of 50, ten of which carry signal."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=(n, p)) + 0.7 * np.repeat(rng.normal(size=(n, p // 50)), 50, axis=1)
    if kind == "multiclass":  # five classes of falling size, each with two of the ten
        logits = 1.2 * x[:, :: p // 10].reshape(n, 5, 2).sum(axis=2) - 0.5 * np.arange(5)
        return x, (logits + rng.gumbel(size=(n, 5))).argmax(axis=1).astype(float)
    signal = 0.7 * x[:, :: p // 10].sum(axis=1)
    if kind == "binary":
        return x, (signal + rng.logistic(size=n) > 1).astype(float)
    time, censoring = rng.exponential(np.exp(-signal)), rng.exponential(3, n)
    return x, np.column_stack([np.minimum(time, censoring), time < censoring])


def against_glmnet(scratch, title, kind, alpha, target, x, y, count=10):
    folds = np.arange(len(y)) % count
    write_problem(scratch, x, y, folds)
    family = {"binary": "binomial", "multiclass": "multinomial", "survival": "cox"}[kind]
    theirs = time_peer([peer("r"), SCRIPTS / "glmnet.R", SCRIPTS / "problem.R", family, alpha], cwd=scratch)
    penalties, their_errors = numbers(theirs)

    def tune(penalties=None):
        single = x.astype(np.float32) if alpha else None  # as fit-model holds a large matrix

        def design(rows):
            return (
                ElasticNet(single, alpha, 1 - alpha, rows=np.flatnonzero(rows)) if alpha else Ridge(x[rows])
            )

        def fold(held_out):
            return Fold(design(~held_out), y[~held_out], x[held_out], y[held_out])

        builders = [partial(fold, folds == k) for k in range(count)]
        return cross_validate(design(folds >= 0), y, kind, builders, penalties)

    least = f"{tune().errors.min():.4f} against {their_errors.min():.4f}"
    note = f"We stop once past the minimum; least CV error {least}."
    if len(x) < x.shape[1]:
        whole_grid = time_call(partial(tune, penalties), repeats=1)
        note += f" On glmnet's whole grid: {theirs.seconds / whole_grid.seconds:.1f}x."
    what = f"{title}, {count} folds, {len(x):,} x {x.shape[1]:,}"
    return Comparison(what, time_call(tune, repeats=2), "cv.glmnet", theirs, target, note)


@case
def penalized_models(scratch):
    yield against_glmnet(scratch, "Logistic elastic net", "binary", 0.5, 2, *wide_problem("binary", 20_000))
    yield against_glmnet(scratch, "Logistic ridge", "binary", 0, 5, *wide_problem("binary", 20_000))


@case
def penalized_many_classes(scratch):
    problem = wide_problem("multiclass", 16_000, 500)
    yield against_glmnet(scratch, "Multinomial lasso, 5 classes", "multiclass", 1, 5, *problem)


@case
def penalized_tall(scratch):
    _, x, is_case = luad_like(10_000, 3_000, np.random.default_rng(0))
    for title, alpha in (("Logistic lasso", 1), ("Logistic elastic net", 0.5)):
        yield against_glmnet(scratch, title, "binary", alpha, 5, x, 1.0 * is_case, count=5)


@case
def penalized_cox(scratch):
    yield against_glmnet(scratch, "Cox elastic net", "survival", 0.5, 2, *wide_problem("survival", 2_000))
