"""`fit-model --model sieve` and `--model blend` on cohorts whose truth is known."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import logit
from sklearn.metrics import roc_auc_score

from cohorts import DESIGNS, make_cohort
from pathsieve import registry
from pathsieve.data import Dataset, Design

fit_model, prefilter, resample = map(registry.tool, ["fit-model", "prefilter", "resample"])


def fitted(data, model="sieve"):
    return fit_model(data, model=model, inner_folds=2)


def with_outcome(data, y):
    return replace(data, samples=data.samples.assign(y=y))


def holding_out_after(data, training):
    return data.holding_out(np.arange(len(data.samples)) >= training)


def named(result):
    return result.tables["credible-groups"]["name"].tolist()


def outcome_of(kind, signal, rng):
    """Columns of the clinical table for an outcome that follows `signal`."""
    latent = signal + rng.normal(size=len(signal))
    if kind == "survival":
        return {"y": np.exp(-latent), "event": 1.0 * (rng.random(len(signal)) < 0.7)}
    return {"y": np.where(latent > 0.5, "case", "control") if kind == "binary" else latent}


@pytest.mark.parametrize("kind", ["binary", "continuous", "survival"])
def test_a_planted_pathway_and_a_planted_gene_are_told_apart(kind):
    data = make_cohort(kind, samples=300, features=200)
    x = data.values() - 8
    signal = x[:, 55] - x[:, 21:31].sum(axis=1) / 3
    data = replace(data, samples=data.samples.assign(**outcome_of(kind, signal, np.random.default_rng(1))))
    tables = fitted(data).tables
    found = set(tables["credible-groups"][["kind", "name", "direction"]].itertuples(index=False, name=None))
    assert found == {("pathway", "set3", "down"), ("gene", "g55", "up")}
    assert tables["pathways"].query("selected")["pathway"].tolist() == ["set3"]
    assert tables["genes"].query("probability > 0.5")["feature"].tolist() == ["g55"]


@pytest.mark.parametrize(("shifts", "direction"), [([-0.7] * 10, "down"), ([0.7, -0.7] * 5, "mixed")])
def test_a_strong_pathways_direction_is_that_of_its_genes(shifts, direction):
    data = make_cohort(samples=200, features=200, effect=0)
    values = data.values()
    values[:, 21:31] += np.outer(data.y, shifts)
    groups = fitted(data.with_values(values)).tables["credible-groups"]
    assert groups.query("name == 'set3'")["direction"].tolist() == [direction]


def test_each_class_has_its_own_findings():
    data = make_cohort("multiclass", samples=300, features=100)
    x = data.values() - 8 + 0.5 * np.random.default_rng(1).normal(size=(300, 100))
    classes = np.select([x[:, 40] > 0.9, x[:, 80] > 0.5], ["rare", "middling"], "common")
    tables = fitted(holding_out_after(with_outcome(data, classes), 250), "blend").tables
    raised = tables["credible-groups"].query("direction == 'up'")
    assert dict(zip(raised["class"], raised["name"], strict=True)) == {"rare": "g40", "middling": "g80"}
    chances = tables["predictions"][[f"probability_{name}" for name in DESIGNS["multiclass"]["classes"]]]
    assert chances.sum(axis=1).to_numpy() == pytest.approx(1)
    assert (tables["predictions"].eval("observed == predicted")).mean() > 0.65


def test_a_pathways_product_with_a_covariate_is_in_the_printed_equation():
    data = make_cohort("continuous", samples=260, features=100)
    x, age = pd.DataFrame(data.values(), columns=data.features.index), data.samples["age"].to_numpy()
    truth = (x.iloc[:, 14:24] - 8).sum(axis=1).to_numpy() * (age - 60) / 20
    y = truth + np.random.default_rng(1).normal(size=260)
    tables = fitted(holding_out_after(with_outcome(data, y), 200), "blend").tables
    assert tables["credible-groups"][["name", "covariate"]].to_numpy().tolist() == [["set2", "age"]]
    predicted = tables["predictions"]["predicted"].to_numpy(float)
    assert np.std(predicted - truth[200:]) < 0.3 * truth.std()

    sexes = {f"sex={sex}": data.samples["sex"].to_numpy() == sex for sex in ("female", "male")}
    columns = x.assign(age=age, **sexes, **{"(Intercept)": 1}).astype(float)
    terms = tables["coefficients"].set_index("term")["coefficient"]
    by_hand = sum(value * columns[term.split(":")].prod(axis=1) for term, value in terms.items())
    assert by_hand[200:].to_numpy() == pytest.approx(predicted, abs=1e-6)


def test_one_gene_of_three_is_named():
    data = make_cohort("continuous", features=3)
    assert named(
        fitted(with_outcome(data, data.values()[:, 1] + np.random.default_rng(1).normal(size=120)))
    ) == ["g1"]


@pytest.mark.parametrize("top", [3, 50])
def test_a_filter_that_saw_the_outcome_leads_to_no_finding(top):
    cohorts = (make_cohort(features=1000, effect=0, seed=seed) for seed in range(3))
    assert not any(named(fitted(prefilter(data, method="correlation", top=top))) for data in cohorts)


def test_repeats_of_a_person_are_no_further_evidence():
    people = make_cohort("continuous", samples=30, features=200, effect=0)
    rows = np.repeat(np.arange(30), 6)
    samples = people.samples.iloc[rows][["y"]].reset_index(names="person").rename(index=str)
    design = Design("y", "continuous", group="person")
    repeated = Dataset.create(people.values()[rows], samples, people.features[[]], design)
    once = Dataset.create(
        people.values(), people.samples[["y"]], people.features[[]], replace(design, group=None)
    )
    ours, expected = (
        fitted(each).tables["genes"].set_index("feature")["probability"] for each in (repeated, once)
    )
    assert ours[expected.index].to_numpy() == pytest.approx(expected.to_numpy(), abs=0.01)


@pytest.mark.parametrize("sampler", [None, "smote"])
def test_probabilities_are_calibrated(sampler):
    data = holding_out_after(make_cohort(samples=2300, features=100, prevalence=0.15), 300)
    predictions = fit_model(resample(data, method=sampler) if sampler else data, model="blend").tables[
        "predictions"
    ]
    y, chances = 1.0 * (predictions["observed"] == "case").to_numpy(), predictions["probability"].to_numpy()
    assert roc_auc_score(y, chances) > 0.85
    assert chances.mean() == pytest.approx(y.mean(), abs=0.04)
    assert 0.7 < sm.Logit(y, sm.add_constant(logit(chances))).fit(disp=0).params[1] < 1.4


def test_a_wide_assay_of_noise_does_not_drown_a_small_one():
    data = holding_out_after(make_cohort(samples=700, features=40, covariates=()), 150)
    noise = np.random.default_rng(1).normal(size=(700, 800))
    names = [*data.features.index, *(f"noise:n{i}" for i in range(800))]
    features = pd.DataFrame({"assay": np.repeat(["expression", "noise"], [40, 800]), "gene": names}, names)
    alone = replace(data, gene_sets=None)
    both = data.with_features(np.hstack([data.values(), noise]), features)
    areas = [
        roc_auc_score(data.held_out.y, fit_model(each, model="blend").tables["predictions"]["probability"])
        for each in (alone, both)
    ]
    assert areas[1] > areas[0] - 0.02 > 0.8


def test_a_tall_cohort_gets_nearly_the_least_squares_coefficients():
    data = make_cohort("continuous", samples=3200, features=12, covariates=())
    expected = np.linalg.lstsq(np.column_stack([np.ones(3200), data.values()]), data.y)[0][1:]
    terms = fitted(data, "blend").tables["coefficients"].set_index("term")["coefficient"]
    assert terms[data.features.index].to_numpy() == pytest.approx(expected, abs=0.04)


def test_with_no_features_the_covariates_still_predict():
    data = make_cohort("continuous")
    data = with_outcome(data, data.samples["age"] / 10 + np.random.default_rng(1).normal(0, 0.3, 120))
    tables = fitted(prefilter(data, method="variance", top=0), "blend").tables
    assert tables["coefficients"].set_index("term")["coefficient"]["age"] == pytest.approx(0.1, abs=0.01)
    assert tables["credible-groups"].empty


@pytest.mark.slow
def test_in_real_expression_noise_names_nothing_and_a_planted_pathway_is_found(example_files):
    files = {
        name: example_files / f"{name}.tsv{'.gz' * (name == 'expression')}"
        for name in ("expression", "clinical")
    }
    data = registry.tool("impute")(registry.tool("import")(**files, outcome="bmi"))
    data = registry.tool("pathway-map")(data, gene_sets=example_files / "go_cc.gmt")
    x, rng = data.values(), np.random.default_rng(0)
    x = (x - x.mean(axis=0)) / x.std(axis=0)

    def pathways(y):
        return fitted(replace(data, samples=data.samples.assign(bmi=y))).tables["pathways"]

    assert not any(pathways(rng.normal(size=len(x)))["selected"].any() for _ in range(10))
    found = 0
    for number in rng.choice([i for i, each in enumerate(data.pathways.members) if len(each) < 30], 10):
        mean = x[:, data.pathways.members[number]].mean(axis=1)
        table = pathways(1.5 * mean / mean.std() + rng.normal(size=len(x)))
        found += data.pathways.names[number] in table["pathway"][:5].tolist()
    assert found >= 8


def test_a_strongly_coexpressed_pathway_lends_nothing_to_its_neighbours():
    """Its signal starts out in the background, whose shape then changes."""
    fitted = registry.tool("fit-model")(
        registry.tool("simulate")(design="classes"), model="sieve", inner_folds=2
    )
    groups = fitted.tables["credible-groups"]
    assert groups.loc[groups["class"] != "A", "name"].tolist() == ["P1", "P12", "P23"]
