import sys
from dataclasses import replace

import numpy as np
import pytest

from cohorts import make_cohort
from pathsieve import registry
from pathsieve.base.context import Context
from pathsieve.errors import UserError
from pathsieve.folds import inner_folds

pytest.importorskip("jax")

from pathsieve_tools.resample.aegan import networks, oversampling, quality, synthesis


def aegan(data, **options):
    return registry.tool("resample")(data, method="aegan", threads=1, **options)


def made_and_real(data):
    synthetic, values = data.samples["synthetic"].to_numpy(), data.values()
    training = (data.samples["split"] == "train").to_numpy()
    return values[synthetic], values[~synthetic & training & (data.y == data.y[-1])]


def assert_like_the_minority(data):
    made, real = made_and_real(data)
    varying = real.std(axis=0) > 0
    assert np.abs((made.mean(axis=0) - real.mean(axis=0))[varying] / real.std(axis=0)[varying]).max() < 0.3
    assert 0.7 < made.var(axis=0).sum() / real.var(axis=0).sum() < 1.4


@pytest.fixture(scope="module")
def cohort():
    return make_cohort(samples=140, features=300, prevalence=0.15).holding_out(np.arange(140) % 7 == 0)


@pytest.fixture(scope="module")
def balanced(cohort):
    return aegan(cohort)


def test_balances_with_rows_like_the_minority(cohort, balanced):
    assert balanced.training.y.mean() == 0.5
    assert_like_the_minority(balanced)
    np.testing.assert_array_equal(balanced.real.values(), cohort.values())
    added = balanced.samples[balanced.samples["synthetic"]]
    assert set(added["sex"]) == {"female", "male"}
    assert added["age"].between(10, 110).all()


def test_rows_are_affine_mixes_of_training_rows(cohort, balanced):
    mix = balanced.matrix.mix.toarray()
    np.testing.assert_allclose(mix.sum(axis=1), 1, atol=1e-9)
    assert not mix[:, ::7].any()


def test_the_table_holds_what_the_rows_show(cohort, balanced):
    measured = balanced.tables["synthetic-quality"].set_index("measure")["value"]
    span = np.ptp(cohort.training.values(), axis=0)
    made, real = (rows / span for rows in made_and_real(balanced))
    assert measured["spread"] == pytest.approx(made.var(axis=0).sum() / real.var(axis=0).sum(), abs=0.05)
    assert measured["copied"] == 0
    assert 0.6 < measured["nearest_real"] < 1.3
    assert 0.5 < measured["reconstruction_error"] < 1.2  # independent genes cannot be compressed
    assert 10 <= measured["epochs"] < 500


def test_the_seed_fixes_the_rows_and_held_out_ones_do_not_matter(cohort, balanced):
    values = cohort.values()
    values[::7] *= -3
    np.testing.assert_array_equal(
        aegan(cohort.with_values(values)).training.values(), balanced.training.values()
    )
    assert not np.allclose(aegan(cohort, seed=1).values(), balanced.values())


def test_inner_folds_are_balanced_from_their_own_training_rows(balanced):
    for fold in inner_folds(balanced.training, Context("fit-model"), 2):
        assert fold.training.y.mean() == 0.5
        assert not fold.matrix.mix[:, fold.held_out.matrix.rows].nnz


@pytest.mark.slow
def test_a_forests_probabilities_are_calibrated():
    data = make_cohort(samples=1700, features=150, effect=0.5, prevalence=0.2)
    balanced = aegan(data.holding_out(np.arange(1700) >= 200))
    fitted = registry.tool("fit-model")(
        balanced, model="extra-trees", trees=[100], split_features=[12], inner_folds=3
    )
    assert fitted.tables["predictions"]["probability"].mean() == pytest.approx(data.y[:200].mean(), abs=0.025)


@pytest.mark.slow
def test_every_smaller_class_is_grown():
    result = aegan(make_cohort("multiclass", samples=119, features=300))
    assert np.ptp(np.bincount(result.y.astype(int))) == 0
    assert result.tables["synthetic-quality"]["class"].nunique() == 2
    added = result.samples["synthetic"].to_numpy()
    mix, y = result.matrix.mix.toarray(), result.y
    assert (mix * (y[added, None] == y[~added])).sum(axis=1).mean() == pytest.approx(1, abs=0.1)


def test_more_samples_than_features_and_more_than_the_cap(monkeypatch):
    monkeypatch.setattr(oversampling, "_MOST_PER_CLASS", 80)
    result = aegan(make_cohort(samples=400, features=6, prevalence=0.15))
    assert_like_the_minority(result)
    assert len(np.unique(result.matrix.mix.indices)) == 60 + 80


def test_the_gan_learns_a_shape_that_a_gaussian_lacks():
    rng = np.random.default_rng(0)
    codes = rng.normal(size=(80, networks.CODE_SIZE)).astype(np.float32)
    codes[:, 0] += np.tile([-12, 12], 40)
    made, _ = networks.generate_codes(codes, 1000, rng)
    assert np.mean(np.abs(made[:, 0]) < 6) < 0.2  # a Gaussian puts 38% between the clusters


def test_the_autoencoder_learns_a_low_rank_structure():
    rng = np.random.default_rng(0)
    rows = (rng.normal(size=(200, 4)) @ rng.normal(size=(4, 128)) / 2).astype(np.float32)
    model, _ = networks.train_autoencoder(rows[:150], np.ones(150), rng)
    assert model.error(rows[150:]) < 0.05 * np.square(rows).sum(axis=1).mean()


@pytest.mark.parametrize("fault", ["collapsed", "copies"])
def test_unfit_rows_are_refused(cohort, monkeypatch, fault):
    def unfit(rows, minority, number, rng):
        own = np.eye(len(rows))[minority]
        weights = np.tile(own.mean(axis=0), (number, 1)) if fault == "collapsed" else rng.choice(own, number)
        return synthesis.Synthesis(weights, own, 1, 1)

    monkeypatch.setattr(oversampling, "synthesize", unfit)
    with pytest.raises(UserError, match=f"aegan made are {fault}"):
        aegan(cohort)


def test_measures_pass_fresh_draws_and_doubt_shrunken_ones():
    rng = np.random.default_rng(0)
    real, fresh = rng.normal(size=(2, 100, 40))
    good, shrunken = (quality.measure(real, 0.5 * real, made, rng) for made in (fresh, 0.6 * fresh))

    assert (good.fault, good.doubts) == ("", [])
    assert good == pytest.approx((0.25, 0.14, 1, 1, 0, 0.5), abs=0.15)
    assert [doubt.split()[0] for doubt in shrunken.doubts] == ["keep", "can"]


def test_hopeless_minorities_are_refused(cohort):
    train = cohort.training
    with pytest.raises(UserError, match="'case' has 3 training samples, and aegan needs 5"):
        aegan(train.take((train.y == 0) | (np.cumsum(train.y) <= 3)))
    with pytest.raises(UserError, match="all alike"):
        aegan(train.with_values(np.where(train.y[:, None] == 1, 8.0, train.values())))


def test_nothing_to_do_adds_nothing(cohort):
    unselected = replace(cohort, features=cohort.features.assign(selected=False))
    for data in (make_cohort(prevalence=0.5), unselected):
        assert not aegan(data).samples["synthetic"].any()


def test_without_the_extra_one_line_says_how_to_install_it(cohort, monkeypatch):
    monkeypatch.setitem(sys.modules, "jax", None)
    with pytest.raises(UserError, match=r"^[^\n]*pip install 'pathsieve\[gan\]'$"):
        aegan(cohort)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "outcome"), [("gse25066", "response"), ("tcga_luad", "tissue")])
def test_real_cohorts(shared_data, name, outcome):
    folder = shared_data / "data" / name
    files = {"expression": folder / "expression.tsv.gz", "clinical": folder / "clinical.tsv"}
    assert_like_the_minority(aegan(registry.tool("import")(**files, outcome=outcome)))
