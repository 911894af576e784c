"""Agreement with glmnet and grpregOverlap, whose results are stored under test-data/reference."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from pathsieve.solvers import Accuracy, ElasticNet, Fold, Groups, Ridge, cross_validate, fit_path, loss_of
from pathsieve.solvers.path import Tracer

REFERENCE = Path(__file__).parents[2] / "test-data" / "reference"
KINDS = {"gaussian": "continuous", "binomial": "binary", "cox": "survival", "cox_tied": "survival"}
TIGHT = Accuracy(tolerance=1e-8, stop_when_saturated=False)
DEFAULT = Accuracy(stop_when_saturated=False)


def read(folder, name):
    return pd.read_csv(folder / f"{name}.tsv", sep="\t")


def outcome(folder, family):
    columns = {"cox": ["time", "status"], "cox_tied": ["time_tied", "status"]}.get(family, family)
    return read(folder, "y")[columns].to_numpy(float)


def mean_losses(path, x, y, kind):
    loss = loss_of(y, kind)
    return np.array([loss.deviance(column) / (2 * len(y)) + loss.floor() for column in path.predict(x).T])


def folds_of(folder, make_design, x, y):
    def fold(held_out):
        return Fold(make_design(x[~held_out]), y[~held_out], x[held_out], y[held_out])

    numbers = read(folder, "y")["fold"].to_numpy()
    return [partial(fold, numbers == number) for number in np.unique(numbers)]


@pytest.mark.parametrize("factors", ["ones", "mixed"])
@pytest.mark.parametrize(("alpha", "rotated"), [(0, True), (0, False), (0.5, False), (1, False)])
@pytest.mark.parametrize("family", KINDS)
def test_elastic_net_matches_glmnet(family, alpha, rotated, factors):
    folder, kind, name = REFERENCE / "glmnet", KINDS[family], f"{family}|{alpha}|{factors}"
    x, y = read(folder, "X").to_numpy(), outcome(folder, family)
    expected = read(folder, "path_and_cv").query(f"fit == {name!r}")
    weights = read(folder, "penalty_factors")[factors].to_numpy()
    l1, l2 = alpha * weights / weights.mean(), (1 - alpha) * weights / weights.mean()
    make_design = partial(Ridge, l2=l2) if rotated else partial(ElasticNet, l1=l1, l2=l2)
    penalties = expected["lambda"].to_numpy()

    def objective(path):
        b = path.coefficients() * x.std(axis=0)
        spread = y.std() if kind == "continuous" else 1
        return mean_losses(path, x, y, kind) + penalties * (np.abs(b) @ l1 + b**2 @ l2 / (2 * spread))

    design, folds = make_design(x), folds_of(folder, make_design, x, y)
    tuning = cross_validate(design, y, kind, folds, penalties, accuracy=TIGHT)
    assert tuning.usable.all()
    np.testing.assert_allclose(objective(tuning.path), expected["objective"], rtol=1e-9)
    np.testing.assert_allclose(
        objective(fit_path(design, y, kind, penalties, DEFAULT)), expected["objective"], rtol=1e-4
    )
    beta = read(folder, "beta").query("fit == @name and term != '(Intercept)'").filter(like="L").to_numpy()
    np.testing.assert_allclose(tuning.path.coefficients().T, beta, atol=1e-5)
    np.testing.assert_allclose(tuning.errors, expected["cvm"], rtol=1e-5)
    np.testing.assert_allclose(tuning.standard_errors, expected["cvsd"], rtol=1e-5)
    best = expected.iloc[expected["cvm"].argmin()]
    assert tuning.choose("min") == expected["cvm"].argmin()
    assert tuning.choose("1se") == (expected["cvm"] <= best["cvm"] + best["cvsd"]).argmax()


@pytest.mark.parametrize("factors", ["ones", "mixed"])
@pytest.mark.parametrize("alpha", [0, 0.5, 1])
def test_multinomial_matches_glmnet(alpha, factors):
    folder, name = REFERENCE / "glmnet", f"{alpha}|{factors}"
    x, y = read(folder, "X").to_numpy(), read(folder, "multinomial_y")["class"].to_numpy(float)
    expected = read(folder, "multinomial_path_and_cv").query(f"fit == {name!r}")
    weights = read(folder, "penalty_factors")[factors].to_numpy()
    l1, l2 = alpha * weights / weights.mean(), (1 - alpha) * weights / weights.mean()
    make_design = partial(ElasticNet, l1=l1, l2=l2) if alpha else partial(Ridge, l2=l2)
    folds, penalties = folds_of(folder, make_design, x, y), expected["lambda"].to_numpy()

    tuning = cross_validate(make_design(x), y, "multiclass", folds, penalties, accuracy=TIGHT)
    assert tuning.usable.all()
    np.testing.assert_allclose(tuning.errors, expected["cvm"], rtol=1e-5)
    np.testing.assert_allclose(tuning.standard_errors, expected["cvsd"], rtol=1e-5)
    for path, tolerance in (
        (tuning.path, 1e-7),
        (fit_path(make_design(x), y, "multiclass", penalties), 5e-3),
    ):
        deviances = [loss_of(y, "multiclass").deviance(logits) for logits in path.predict(x).swapaxes(0, 1)]
        np.testing.assert_allclose(deviances, expected["deviance"], rtol=tolerance)
    beta = read(folder, "multinomial_beta_L4").query("fit == @name").filter(like="X").to_numpy()
    found = np.vstack([tuning.path.intercepts[3], tuning.path.coefficients()[3]])
    unpenalized = np.append(True, weights == 0)  # these are defined only up to a constant
    gaps = found - beta
    np.testing.assert_allclose(gaps - unpenalized[:, None] * gaps[:, :1], 0, atol=1e-5)


def group_problem(folder):
    table, pairs = read(folder, "X"), read(folder, "groups")
    codes, names = pd.factorize(pairs["group"])
    genes = table.columns.get_indexer(pairs["gene"])
    membership = sparse.csc_array((np.ones(len(pairs)), (genes, codes)), (table.shape[1], len(names)))
    return table.to_numpy(float), membership, names


def check_group_lasso(folder, family):
    x, membership, names = group_problem(folder)
    y, kind, expected = outcome(folder, family), KINDS[family], read(folder, f"{family}_path")
    design, penalties = Groups(x, membership), expected["lambda"].to_numpy()
    assert Tracer(design, y, kind).largest_penalty == pytest.approx(expected["lambda_max"][0], rel=1e-5)
    ranks = read(folder, f"{family}_group_norms").set_index("group")["rank"][names]
    np.testing.assert_allclose(design.l1**2, ranks)

    for accuracy, tolerance in ((DEFAULT, 1e-4), (TIGHT, 1e-7)):
        path = fit_path(design, y, kind, penalties, accuracy)
        assert path.converged.all()
        objective = mean_losses(path, x, y, kind) + penalties * (path.block_norms @ design.l1[path.blocks])
        np.testing.assert_allclose(objective, expected["objective"], rtol=tolerance)
        selected = [set(names[path.blocks[norms > 0]]) for norms in path.block_norms]
        assert selected == [set(filter(None, text.split(","))) for text in expected["groups"].fillna("")]
    beta = read(folder, f"{family}_beta").query("term != '(Intercept)'").filter(like="L").to_numpy()
    np.testing.assert_allclose(path.coefficients().T, beta, atol=1e-5)


@pytest.mark.parametrize(
    ("case", "family"),
    [("ogl_small", family) for family in ("gaussian", "binomial", "cox")]
    + [("ogl_rank_deficient", family) for family in ("gaussian", "binomial")],
)
def test_group_lasso_matches_grpreg_overlap(case, family):
    check_group_lasso(REFERENCE / case, family)


def test_group_lasso_matches_grpreg_overlap_on_real_pathways(shared_data):
    check_group_lasso(shared_data / "reference" / "ogl_p53", "binomial")


@pytest.mark.parametrize("family", ["gaussian", "binomial"])
def test_group_lasso_errors_match_cv_grpreg(family):
    folder = REFERENCE / "ogl_small"
    x, membership, _ = group_problem(folder)
    y, expected, design = outcome(folder, family), read(folder, f"{family}_cv"), Groups(x, membership)
    folds = folds_of(folder, partial(Groups, membership=membership, weights=design.l1), x, y)
    tuning = cross_validate(design, y, KINDS[family], folds, expected["lambda"].to_numpy(), accuracy=TIGHT)
    np.testing.assert_allclose(tuning.errors, expected["cve"], rtol=1e-4)
    assert tuning.choose() == expected["is_min"].argmax()
