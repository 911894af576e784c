"""Each learner's inner scores and final predictions against its library at the settings that it chose."""

import lightgbm
import numpy as np
import pytest
from scipy import optimize, special
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import GradientBoostingClassifier, GradientBoostingRegressor, RandomForestRegressor
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.svm import SVC, SVR

from pathsieve import registry
from pathsieve.base.context import Context
from pathsieve.errors import UserError
from pathsieve.modeling import Fold, Part, Problem
from pathsieve.stats.logistic import fit_logistic
from pathsieve_tools.fit_model.learners import leafwise, perceptron, support_vectors
from pathsieve_tools.fit_model.learners.nearest_rows import neighbor_means

KINDS = ["binary", "continuous"]


def part(x, y):
    p = x.shape[1]
    return Part(x.copy, y, np.ones(len(y), bool), [f"g{j}" for j in range(p)], np.zeros(p, bool), np.ones(p))


class Case:
    def __init__(self, kind, n=180, p=6, noise=1.0):
        rng = np.random.default_rng(p)
        x, self.new = rng.normal(size=(n, p)), rng.normal(size=(40, p))
        self.x = x = (x - x.mean(axis=0)) / x.std(axis=0)
        y = x[:, 0] + x[:, 1] * x[:, 2] + noise * rng.normal(size=n)
        self.y = y = {"binary": (y > 0.5) * 1.0, "multiclass": np.digitize(y, [0, 1.5]) * 1.0}.get(
            kind, 20 + 3 * y
        )
        self.held = [np.arange(n) % 3 == fold for fold in range(3)]
        folds = [Fold(part(x[~held], y[~held]), part(x[held], y[held])) for held in self.held]
        self.problem = Problem(kind, part(x, y), folds)

    def fit(self, name, **options):
        self.model, self.context = registry.load(registry.MODELS, name), Context("fit-model")
        self.fitted = self.model.function(self.problem, self.context, **options)
        return self.fitted.chosen

    def predict(self):
        state = self.fitted.state
        if self.fitted.is_linear or self.model.apply is None:
            return state["intercept"] + self.new @ state["coefficients"]
        return self.model.apply(self.new, state)

    def check(self, peer, atol=1e-9, folds=True):
        """`peer(x, y)` gives the function that scores new rows."""
        np.testing.assert_allclose(self.predict(), peer(self.x, self.y)(self.new), atol=atol)
        for held, scores in zip(self.held, self.fitted.validation, strict=True) if folds else ():
            np.testing.assert_allclose(scores, peer(self.x[~held], self.y[~held])(self.x[held]), atol=atol)


def scoring(estimator):
    def peer(x, y):
        estimator.fit(x, y)
        return getattr(estimator, "decision_function", estimator.predict)

    return peer


def standardizing(estimator):
    def peer(x, y):
        estimator.fit(x, (y - y.mean()) / y.std())
        return lambda new: y.mean() + y.std() * estimator.predict(new)

    return peer


def test_logistic_is_the_maximum_likelihood_fit():
    from statsmodels.discrete.discrete_model import Logit

    def peer(x, y):
        estimate = Logit(y, np.column_stack([np.ones(len(x)), x])).fit(disp=0).params
        return lambda new: estimate[0] + new @ estimate[1:]

    case = Case("binary")
    assert case.fit("logistic") == {}
    case.check(peer, atol=1e-7)
    assert (case.fitted.scale, case.context.warnings) == ("log-odds", [])


def test_an_empty_cell_gets_the_odds_ratio_with_a_half_added_to_each():
    x, y = np.repeat([[0.0, 0, 1], [0, 1, 1]], [30, 10, 6], axis=1)
    fitted = fit_logistic(x[:, None], y)
    assert np.exp(fitted.coefficients) == pytest.approx([(6.5 / 0.5) / (10.5 / 30.5)], rel=1e-5)
    assert special.expit(fitted.intercept + x * fitted.coefficients).mean() == pytest.approx(y.mean())


@pytest.mark.parametrize("cause", ["a gene", "rare level"])
def test_separated_classes_get_firths_estimate(cause):
    case = Case("binary")
    case.x[:, 5] += 8 * case.y
    if cause == "rare level":
        case.x[:, 5] = np.isin(np.arange(180), np.flatnonzero(case.y)[:6]) * 5
    design = np.column_stack([np.ones(180), case.x])

    def penalized_loss(estimate):
        chances = special.expit((2 * case.y - 1) * (design @ estimate))
        return -np.log(chances).sum() - np.linalg.slogdet(design.T * chances * (1 - chances) @ design)[1] / 2

    assert case.fit("logistic") == {"estimate": "Firth"}
    expected = optimize.minimize(penalized_loss, np.zeros(7), jac="3-point").x
    np.testing.assert_allclose(case.fitted.state["coefficients"], expected[1:], atol=1e-4)
    assert (case.fitted.scale, case.context.warnings) == ("log-odds", [])


def test_logistic_with_more_terms_than_rows_is_finite_and_recalibrated():
    case = Case("binary", p=300)
    case.fit("logistic")
    assert case.fitted.scale == "margin" and np.isfinite(case.predict()).all()


def test_many_classes_get_scikit_learns_discriminants_and_votes():
    case = Case("multiclass")
    case.fit("lda", shrinkage=[0])
    peer = LinearDiscriminantAnalysis(solver="lsqr").fit(case.x, case.y)
    chances = special.softmax(case.predict() + np.log(peer.priors_), axis=1)
    np.testing.assert_allclose(chances, peer.predict_proba(case.new), atol=1e-9)
    neighbors = case.fit("knn")["neighbors"]
    case.check(lambda x, y: KNeighborsClassifier(neighbors).fit(x, y).predict_proba)


@pytest.mark.parametrize("kernel", ["radial", "linear"])
def test_many_classes_get_a_machine_each(kernel):
    case = Case("multiclass")
    chosen = case.fit("svm", kernel=kernel, cost=[0.1, 1], gamma=[0.1] * (kernel == "radial"))
    machine = SVC(kernel=kernel.replace("radial", "rbf"), C=chosen["cost"], gamma=0.1)
    case.check(scoring(OneVsRestClassifier(machine)), atol=0.03)


@pytest.mark.parametrize(("p", "shrinkage"), [(6, 0), (6, 0.3), (250, 0.1)])
def test_lda(p, shrinkage):
    case = Case("binary", p=p)
    case.fit("lda", shrinkage=[shrinkage])

    def at_equal_priors(x, y):
        fitted = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=shrinkage).fit(x, y)
        return lambda new: fitted.decision_function(new) - np.log(y.mean() / (1 - y.mean()))

    case.check(at_equal_priors, atol=1e-7, folds=not shrinkage)


@pytest.mark.parametrize("p", [6, 250])
@pytest.mark.parametrize("kernel", ["radial", "linear"])
@pytest.mark.parametrize("kind", KINDS)
def test_svm(kind, kernel, p):
    case = Case(kind, p=p)
    chosen = case.fit("svm", kernel=kernel, cost=[10, 0.1, 1], gamma=[0.3 / p, 1 / p] * (kernel == "radial"))
    shared = {"kernel": kernel.replace("radial", "rbf"), "C": chosen["cost"], "gamma": chosen.get("gamma", 1)}
    peer = (
        scoring(SVC(**shared))
        if kind == "binary"
        else standardizing(SVR(epsilon=chosen["epsilon"], **shared))
    )
    case.check(peer, atol=0.03)  # libsvm stops within 0.001 of optimality, at a point that rounding can move
    assert case.fitted.keeps_rows == (kernel == "radial")


@pytest.mark.parametrize("kind", KINDS)
def test_svm_compares_settings_on_a_sample_but_fits_all_rows(kind, monkeypatch):
    case, options = Case(kind), {"cost": [0.1, 1, 10], "gamma": [0.05, 0.2]}
    case.fit("svm", **options)
    on_all_rows = case.fitted.tuning["loss"]
    monkeypatch.setattr(support_vectors, "_MOST_ROWS_COMPARED", 60)
    chosen = case.fit("svm", **options)
    assert case.fitted.tuning["loss"].min() > on_all_rows.min()
    assert len(case.fitted.tuning) == len(on_all_rows)
    shared = {"C": chosen["cost"], "gamma": chosen["gamma"]}
    peer = (
        scoring(SVC(**shared))
        if kind == "binary"
        else standardizing(SVR(epsilon=chosen["epsilon"], **shared))
    )
    case.check(peer, atol=0.03)


def test_svm_losses_are_the_same_with_and_without_sharing():
    case = Case("continuous", p=250)
    case.fit("svm", cost=[1, 10, 100, 1000], gamma=[0.001, 0.004])
    for _, row in case.fitted.tuning.iterrows():
        case.fit("svm", cost=[row["cost"]], gamma=[row["gamma"]], epsilon=[row["epsilon"]])
        assert case.fitted.tuning["loss"][0] == pytest.approx(row["loss"], rel=1e-3)


@pytest.mark.parametrize("kind", KINDS)
def test_knn(kind):
    case = Case(kind)
    case.check(scoring(KNeighborsRegressor(case.fit("knn")["neighbors"])))
    assert case.fitted.keeps_rows


def test_knn_chooses_the_number_with_the_least_inner_error():
    case = Case("continuous")
    x, y = case.x, case.y
    errors = {
        k: sum(
            ((KNeighborsRegressor(k).fit(x[~h], y[~h]).predict(x[h]) - y[h]) ** 2).sum() for h in case.held
        )
        for k in (1, 4, 9, 60)
    }
    assert case.fit("knn", neighbors=list(errors)) == {"neighbors": min(errors, key=errors.get)}
    np.testing.assert_allclose(case.fitted.tuning["loss"][::-1], np.array(list(errors.values())) / len(y))


def test_equally_distant_rows_share_their_places():
    rows, y = np.array([[0.0], [1], [1], [-1], [-1], [5]]), np.array([1.0, 1, 0, 0, 0, 1])
    for order in (slice(None), slice(None, None, -1)):
        means = neighbor_means(rows[order], y[order], np.zeros((1, 1)), 3)
        np.testing.assert_allclose(means[:, 0], [1, 1.25 / 2, 1.5 / 3])


@pytest.mark.parametrize("kind", KINDS)
def test_gradient_boosting(kind):
    case = Case(kind)
    chosen = case.fit("gradient-boosting", trees=[5, 30], depth=[1, 2], min_leaf=15, subsample=1)
    peer = (GradientBoostingClassifier if kind == "binary" else GradientBoostingRegressor)(
        n_estimators=chosen["trees"], max_depth=chosen["depth"], min_samples_leaf=15, random_state=0
    )
    case.check(scoring(peer), folds=kind == "continuous")  # on classes, the first trees' cuts can tie
    peer.fit(case.x, case.y)
    np.testing.assert_allclose(case.fitted.by_term["importance"], peer.feature_importances_, atol=1e-9)


@pytest.mark.parametrize("kind", KINDS)
def test_lightgbm(kind):
    case = Case(kind)
    chosen = case.fit("lightgbm", trees=[10, 40])
    settings = leafwise.FIXED | {
        "objective": kind.replace("continuous", "l2"),
        "num_leaves": chosen["leaves"],
    }

    def peer(x, y):
        rows = lightgbm.Dataset(x.astype(np.float32), y)
        booster = lightgbm.train(settings | {"min_data_in_leaf": 5, "num_threads": 1}, rows, chosen["trees"])
        return lambda new: booster.predict(new.astype(np.float32), raw_score=True)

    case.check(peer)


@pytest.mark.parametrize("kind", KINDS)
def test_mlp(kind):
    case = Case(kind)
    chosen = case.fit("mlp", hidden_units=[4], weight_decay=[2, 50])
    seed = int(Context("fit-model").rng.integers(2**31))
    shared = {"hidden_layer_sizes": 4, "activation": "tanh", "solver": "lbfgs", "max_iter": 3000}
    shared |= {"alpha": chosen["weight_decay"], "random_state": seed}

    def log_odds(x, y):
        network = MLPClassifier(**shared).fit(x, y)
        return lambda new: np.diff(np.log(network.predict_proba(new)))[:, 0]

    case.check(log_odds if kind == "binary" else standardizing(MLPRegressor(**shared)), atol=1e-6)


def test_out_of_bag_error_is_scikit_learns():
    case = Case("continuous", n=300)
    case.fit("random-forest", out_of_bag=True, trees=[200], split_features=[1, 6], min_leaf=1)
    for tried, loss in zip((1, 6), case.fitted.tuning["loss"], strict=True):
        peer = RandomForestRegressor(200, max_features=tried, oob_score=True, random_state=0).fit(
            case.x, case.y
        )
        assert loss == pytest.approx(np.mean((peer.oob_prediction_ - case.y) ** 2), rel=0.05)


def test_a_setting_that_does_not_converge_is_named_and_never_chosen(monkeypatch):
    monkeypatch.setattr(support_vectors, "_ITERATIONS_PER_ROW", 2)
    case = Case("binary")
    assert case.fit("svm", kernel="linear", cost=[0.001, 1000]) == {"cost": 0.001}
    assert case.fitted.tuning["converged"].tolist() == [True, False]
    assert "1 of 2 settings did not converge" in case.context.warnings[0]


def test_no_converged_setting_is_an_error(monkeypatch):
    monkeypatch.setattr(perceptron, "_ITERATIONS", 2)
    with pytest.raises(UserError, match="did not converge"):
        Case("binary").fit("mlp")
