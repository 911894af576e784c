"""`pathway-test` against limma, statsmodels and exact tails, and on the cohorts that users bring."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from cohorts import make_cohort
from pathsieve import registry
from pathsieve.data import Covariates, Dataset, Design, GeneSets
from pathsieve.settests.mixture import log_tail
from pathsieve.settests.whole_sets import competitive_t, mixed_log_p
from pathsieve.stats.multiplicity import log_two_sided
from pathsieve.stats.scaling import standardized
from pathsieve_tools.pathway_test.clusters import clusters

KINDS = ("binary", "continuous", "survival")


def run(tool, data, **options):
    return registry.tool(tool)(data, threads=1, **options)


def table(data, name="pathways"):
    found = run("pathway-test", data).tables[name]
    return found.set_index("feature" if name == "genes" else "pathway")


def score(data, pathway):
    (members,) = data.pathways.named([pathway]).members
    return standardized(standardized(data.values(members)).mean(axis=1, keepdims=True))[:, 0]


def covariates(data):
    return Covariates.learn(data).encode(data)


def test_genes_equal_limma(example_files, reference):
    expected = pd.read_table(reference / "limma" / "genes.tsv", index_col=0)
    values = pd.read_table(example_files / "expression.tsv.gz", index_col=0).loc[expected.index].T
    samples = pd.read_table(example_files / "clinical.tsv", index_col=0).loc[values.index]
    samples["batch"] = np.arange(1, len(samples) + 1) % 3
    design = Design("tissue", "binary", "tumor", "normal", covariates=("batch",))
    found = table(Dataset.create(values.to_numpy(), samples, expected[[]], design), "genes").loc[
        expected.index
    ]
    np.testing.assert_allclose(found[["effect", "low", "statistic", "p_value", "q_value"]], expected, 1e-6)


@pytest.mark.parametrize("kind", ["binary", "continuous"])
def test_a_pathway_is_its_scores_least_squares_fit(kind):
    from statsmodels.regression.linear_model import OLS

    data = make_cohort(kind)
    fit = OLS(score(data, "set0"), np.column_stack([data.y, covariates(data), np.ones(120)])).fit()
    found = table(data).loc["set0", ["effect", "low", "high", "p_value"]].to_numpy(float)
    np.testing.assert_allclose(found, [fit.params[0], *fit.conf_int()[0], fit.pvalues[0]], 1e-4)


def test_survival_is_coxs_fit_with_its_likelihood_ratio():
    from statsmodels.duration.hazard_regression import PHReg

    data = make_cohort("survival")
    data = replace(data, samples=data.samples.assign(y=data.samples["y"].round(1) + 0.1))
    tables = run("pathway-test", data).tables
    null = PHReg(data.y[:, 0], covariates(data), data.y[:, 1]).fit()
    for column, row in [
        (score(data, "set0"), tables["pathways"].query("pathway == 'set0'")),
        (data.values()[:, 1], tables["genes"].query("feature == 'g1'")),
    ]:
        fit = PHReg(data.y[:, 0], np.column_stack([column, covariates(data)]), data.y[:, 1]).fit()
        expected = [fit.params[0], fit.conf_int()[0, 1], stats.chi2.sf(2 * (fit.llf - null.llf), 1)]
        np.testing.assert_allclose(row[["effect", "high", "p_value"]].iloc[0], expected, 2e-3)


def test_a_bystander_that_follows_the_true_pathway_in_one_sex_does_not_interact():
    data = make_cohort("continuous", samples=400)
    values, male = data.values(), data.samples["sex"] == "male"
    values[male, 21:26] = values[male, :5]
    bystander, y = score(data.with_values(values), "set3"), data.y
    assert stats.pearsonr(bystander[male], y[male])[0] > stats.pearsonr(bystander[~male], y[~male])[0] + 0.4
    assert table(data.with_values(values), "pathway-interactions")["q_value"].min() > 0.05


@pytest.mark.parametrize("kind", KINDS)
def test_the_true_pathway_leads_with_its_true_genes(kind):
    data = make_cohort(kind, samples=200)
    result = run("pathway-test", data)
    best = result.tables["pathways"].iloc[0]
    assert (best["pathway"], best["direction"], best["cluster"]) == ("set0", "up", 1)
    assert set(best["leading_genes"].split(", ")[:5]) == {"g0", "g1", "g2", "g3", "g4"}
    assert result.features.equals(data.features) and result.selected_pathways is None


def test_genes_that_go_both_ways_show_in_the_mixed_test_alone():
    data = make_cohort("continuous", samples=200, effect=0)
    y = data.values()[:, :6] @ [1, -1, 1, -1, 1, -1] + data.y
    found = table(replace(data, samples=data.samples.assign(y=y))).loc["set0"]
    assert found["mixed_p"] < 1e-15 and found["p_value"] > 0.01


@pytest.mark.parametrize("kind", KINDS)
def test_a_planted_interaction_comes_first(kind):
    data = make_cohort(kind, samples=300)
    values, male = data.values(), data.samples["sex"] == "male"
    values[male, :10] = 16 - values[male, :10]
    found = table(data.with_values(values), "pathway-interactions")
    assert found.index[0] == "set0" and found["covariate"].iloc[0].startswith("sex=")
    assert found["q_value"].iloc[0] < 1e-3


def test_a_large_sets_mixed_p_is_near_that_from_all_its_eigenvalues():
    rng = np.random.default_rng(0)
    genes = rng.normal(size=(150, 20)) / np.arange(1, 21) @ rng.normal(size=(20, 100)) + rng.normal(
        size=(150, 100)
    )
    for residuals in (rng.normal(size=100), rng.normal(size=100) + genes[:5].mean(axis=0)):
        exact = log_tail(np.linalg.eigvalsh(genes.T @ genes), np.square(genes @ residuals).sum(keepdims=True))
        found = mixed_log_p(genes.astype(np.float32), residuals, [np.arange(150)], estimated_variance=False)
        np.testing.assert_allclose(found, exact, 0.01)


def test_the_competitive_test_of_unrelated_genes_is_students_and_correlation_tempers_it():
    rng = np.random.default_rng(0)
    genes, residuals, z = rng.normal(size=(100, 3000)), rng.normal(size=3000), rng.normal(size=100)
    students = stats.ttest_ind(z[:20], z[20:]).statistic
    assert competitive_t(genes, residuals, [np.arange(20)], z) == pytest.approx(students, rel=0.03)
    genes[:20] += rng.normal(size=3000)  # a correlation of one half
    inflation = (1 / 20 + 0.5 * 19 / 20 + 1 / 80) / (1 / 20 + 1 / 80)
    assert competitive_t(genes, residuals, [np.arange(20)], z) == pytest.approx(
        students / inflation**0.5, rel=0.06
    )


def test_p_values_stay_ordered_past_underflow():
    log_p = log_two_sided(np.array([3.0, 54.0, 55.0, 500.0]), 1000.0)
    assert log_p[0] == pytest.approx(np.log(2 * stats.t.sf(3, 1000))) and (np.diff(log_p) < 0).all()
    assert log_p[2] == pytest.approx(np.log(2 * stats.t.sf(55, 1000)), abs=0.01)


def test_clusters_gather_near_duplicates_without_chaining():
    sets = [np.arange(start, start + 10) for start in (0, 4, 8, 30)]
    cluster, leads = clusters(sets, np.array([3, 0, 1, 2]), 0.5)
    assert cluster.tolist() == [2, 2, 3, 1] and leads.tolist() == [True, False, True, True]


def test_pairs_of_samples_get_the_paired_test():
    data = make_cohort(samples=40, effect=0, covariates=("age",))
    people = np.arange(40) // 2
    samples = data.samples.assign(y=["case", "control"] * 20, person=people, age=50.0 + people)
    data = replace(data, samples=samples, design=replace(data.design, group="person"))
    values = score(data, "set1")
    assert table(data)["p_value"]["set1"] == pytest.approx(
        stats.ttest_rel(values[::2], values[1::2]).pvalue, 1e-4
    )


def test_repeats_of_a_person_are_no_further_evidence():
    data = make_cohort()
    samples = pd.concat([data.samples, data.samples.rename("{} again".format)])[["y", "age", "sex"]]
    samples["person"] = np.tile(np.arange(120), 2)
    design = replace(data.design, group="person")
    twice = Dataset.create(
        np.tile(data.values(), (2, 1)), samples, data.features, design, gene_sets=data.gene_sets
    )
    pd.testing.assert_frame_equal(table(twice), table(data))


def test_steps_that_used_the_outcome_do_not_bias_it():
    data = make_cohort(effect=0)
    pd.testing.assert_frame_equal(table(run("resample", run("prefilter", data, top=20))), table(data))


def test_a_screens_selection_is_kept():
    screened = run("ogs-screen", run("prefilter", make_cohort(), top=40))
    tested = run("pathway-test", screened)
    assert tested.selected_pathways.names == screened.selected_pathways.names != []


def test_without_gene_sets_it_tests_the_genes_that_vary():
    data = replace(make_cohort(), gene_sets=None)
    values = data.values()
    values[:, 7] = 3.0
    result = run("pathway-test", data.with_values(values))
    assert list(result.tables) == ["genes"] and not result.steps[-1].warnings
    assert set(data.features.index) - set(result.tables["genes"]["feature"]) == {"g7"}


@pytest.mark.parametrize("kind", KINDS)
def test_too_few_samples_give_a_word_and_no_failure(kind):
    result = run("pathway-test", make_cohort(kind, samples=4))
    assert "too few" in result.steps[-1].warnings[-1] and "genes" not in result.tables


def test_a_covariate_that_is_the_outcome_is_said_to_be():
    data = make_cohort()
    result = run("pathway-test", replace(data, samples=data.samples.assign(age=data.y)))
    assert result.steps[-1].warnings == ["Nothing was tested: the covariates predict the outcome perfectly."]


def test_one_set_of_every_gene_has_nothing_to_compete_with():
    data = make_cohort()
    found = table(replace(data, gene_sets=GeneSets.match({"all": data.features.index}, data.features.index)))
    assert found["competitive_p"].isna().all() and found["mixed_p"].item() < 0.05


@pytest.mark.slow
@pytest.mark.parametrize("cohort", ["tcga_brca", "metabric"])
def test_proliferation_leads_for_luminal_b(shared_data, cohort):
    folder = shared_data / "data" / cohort
    files = {"expression": folder / "expression.tsv.gz", "clinical": folder / "clinical.tsv"}
    data = run(
        "impute", registry.tool("import")(**files, outcome="luminal", positive="LumB", covariates="age")
    )
    found = table(run("pathway-map", data, gene_sets=shared_data / "data" / "genesets" / "hallmark.gmt"))
    assert found.index[0] in ("HALLMARK_E2F_TARGETS", "HALLMARK_G2M_CHECKPOINT")
    assert found["direction"].iloc[0] == "up"


def test_each_of_many_classes_is_set_against_the_rest():
    data = make_cohort()
    samples = data.samples.assign(y=np.where(data.y == 1, "case", ["a", "b"] * 60))
    design = Design("y", "multiclass", classes=("a", "b", "case"), covariates=data.design.covariates)
    many, two = run("pathway-test", replace(data, samples=samples, design=design)), run("pathway-test", data)
    for name, expected in two.tables.items():
        assert many.tables[name].iloc[:, 0].unique().tolist() == ["a", "b", "case"]
        found = many.tables[name].query("`class` == 'case'").drop(columns="class").reset_index(drop=True)
        pd.testing.assert_frame_equal(found, expected)


@pytest.mark.parametrize("places", [[0, 1, 3, 4], [0, 1, 2, 3]])
def test_a_rare_level_of_early_deaths_is_adjusted_for_and_given_no_interaction(places):
    data = make_cohort("survival", samples=500, effect=0.3)
    rare = np.isin(data.y[:, 0].argsort().argsort(), places)
    samples = data.samples.assign(rare=1.0 * rare, event=np.where(rare, 1.0, data.y[:, 1]))
    result = run(
        "pathway-test",
        replace(data, samples=samples, design=replace(data.design, covariates=("age", "rare"))),
    )
    assert not result.steps[-1].warnings and result.tables["pathways"]["pathway"][0] == "set0"
    assert set(result.tables["pathway-interactions"]["covariate"]) == {"age"}
