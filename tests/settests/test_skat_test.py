from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from scipy.stats import false_discovery_control, hypergeom

from pathsieve import registry
from pathsieve.data import Dataset, Design, GeneSets
from pathsieve.errors import UserError
from pathsieve.modeling.nulls import independent_samples
from pathsieve_tools.skat_test import skat_test

KINDS = ["binary", "continuous", "survival"]


def dataset(values, y, kind, covariates, sets, group=None):
    samples = pd.DataFrame(covariates).reset_index(drop=True)
    design = Design("y", kind, covariates=tuple(samples.columns))
    if kind == "binary":
        samples["y"], design = np.where(y, "case", "control"), replace(design, positive="case")
    elif kind == "survival":
        samples[["y", "event"]], design = y, replace(design, event="event")
    else:
        samples["y"] = y
    if group is not None:
        samples["patient"], design = group, replace(design, group="patient")
    features = pd.DataFrame(index=[f"g{i + 1}" for i in range(values.shape[1])])
    named = {name: features.index[members] for name, members in sets.items()}
    gene_sets = GeneSets.match(named, features.index)
    return Dataset.create(values, samples.rename(index="s{}".format), features, design, gene_sets=gene_sets)


def cohort(kind="binary", main=0.0, interaction=0.0, seed=0, n=300):
    """Twelve sets of five genes on a log scale. Any effect is that of set0."""
    rng = np.random.default_rng(seed)
    smoker, age = rng.random(n) < 0.35, rng.normal(60, 9, n)
    genes = rng.normal(size=(n, 60))
    signal = genes[:, :5].sum(axis=1) / np.sqrt(5) * (main + interaction * (smoker - 0.35)) + 0.4 * smoker
    time, end = rng.exponential(np.exp(-signal)), rng.exponential(2, n)
    y = {
        "binary": rng.random(n) < expit(signal - 1.2),
        "continuous": signal + rng.normal(size=n),
        "survival": np.column_stack([np.minimum(time, end), time < end]),
    }[kind]
    sets = {f"set{i}": np.arange(5 * i, 5 * i + 5) for i in range(12)}
    return dataset(genes + 8, y, kind, {"age": age, "smoker": np.where(smoker, "yes", "no")}, sets)


def results(data, **options):
    return skat_test(data, **options).tables["set-tests"].set_index("set").sort_index()


def with_columns(data, **columns):
    design = replace(data.design, covariates=(*data.design.covariates, *columns))
    return replace(data, samples=data.samples.assign(**columns), design=design)


def screened(data, *names):
    table = data.pathways.table()
    return data.with_tables({"pathways": table.assign(selected=table["pathway"].isin(names))})


def warnings_of(data):
    return " ".join(data.steps[-1].warnings)


@pytest.mark.parametrize("kind", KINDS)
def test_an_interaction_is_found_and_becomes_pairs(kind):
    tested = skat_test(cohort(kind, main=0.7, interaction=3))
    table = tested.tables["set-tests"]
    assert list(table.columns[:5]) == ["set", "p_value", "log10_p", "q_value", "selected"]
    assert table["set"][0] == "set0" and table["p_value"][0] < 1e-5
    np.testing.assert_allclose(table["q_value"], false_discovery_control(table["p_value"]))
    assert {("g1", "age"), ("g5", "smoker=yes")} <= set(tested.interactions)
    assert len(tested.interactions) == 10 * table["selected"].sum()


@pytest.mark.parametrize("kind", KINDS)
def test_main_effects_pass_for_interactions_only_in_the_joint_test(kind):
    data = cohort(kind, main=1.5)
    assert results(data)["p_value"]["set0"] > 0.01
    joint = skat_test(data, null="covariates")
    assert joint.tables["set-tests"].set_index("set")["p_value"]["set0"] < 1e-3
    assert joint.tables["set-tests"]["test"][0].startswith("joint") and "joint" in warnings_of(joint)


@pytest.mark.parametrize("kind", ["binary", "continuous"])
@pytest.mark.parametrize(("weights", "in_r"), [("flat", "flat"), ("beta", "beta_1_25")])
def test_the_published_test_matches_r(reference, kind, weights, in_r):
    table = pd.read_table(reference / "skat_interactions" / "data.tsv")
    expected = pd.read_table(reference / "skat_interactions" / "expected.tsv")
    expected = expected[(expected["outcome"] == kind) & (expected["weights"] == in_r)].set_index("group")
    sets = {f"GE:{a}-{b}": np.arange(a - 1, b) for a, b in [(1, 3), (7, 10), (7, 7), (15, 40)]}
    data = dataset(table.filter(regex="^g").to_numpy(), table[kind], kind, table[["e1", "e2", "e3"]], sets)
    found = results(data, null="covariates", weights=weights)["p_value"]
    np.testing.assert_allclose(found, expected["p_exact"][found.index], rtol=1e-6)


def test_only_screened_pathways_are_tested_and_none_is_a_result():
    assert list(results(screened(cohort(), "set3", "set7")).index) == ["set3", "set7"]
    empty = skat_test(screened(cohort()))
    assert empty.tables["set-tests"].empty and not empty.interactions and not warnings_of(empty)


def test_a_main_effect_test_selects_features_and_is_not_repeated_as_a_p_value():
    once = skat_test(cohort(main=2), interactions="none")
    assert once.tables["set-tests"]["p_value"][0] < 1e-10
    assert set(range(5)) <= set(once.selected) and len(once.selected) < 20 and not once.interactions
    assert "set0" in once.selected_pathways.names
    twice = skat_test(once, interactions="none")
    assert twice.tables["set-tests"][["p_value", "log10_p", "q_value"]].isna().all(axis=None)
    assert twice.tables["set-tests"]["selected"][0] and "would not be valid" in warnings_of(twice)


@pytest.mark.parametrize("method", ["smote-tomek", "rus"])
def test_balancing_changes_the_selection_only_on_request_and_never_the_p_values(method):
    data = cohort()
    resampled = registry.tool("resample")(data, method=method)
    plain, balanced = results(data), results(resampled, select_on="balanced")
    pd.testing.assert_frame_equal(results(resampled), plain)
    np.testing.assert_allclose(balanced["p_value"], plain["p_value"])
    assert not np.allclose(balanced["score"], plain["score"])


def test_repeated_samples_of_a_patient_add_no_evidence():
    once = cohort("continuous")
    rows = np.repeat(np.arange(300), 2)
    sets = dict(zip(once.pathways.names, once.pathways.members, strict=True))
    covariates = once.samples[["age", "smoker"]].iloc[rows]
    twice = dataset(once.values()[rows], once.y[rows], "continuous", covariates, sets, group=rows)
    np.testing.assert_allclose(results(twice)["p_value"], results(once)["p_value"])


@pytest.mark.parametrize(("lone_cases", "controls_kept"), [(0, 5), (30, 10)])
def test_paired_samples_keep_the_scarcer_class(lone_cases, controls_kept):
    y = np.concatenate([np.tile([1, 0], 10), np.ones(lone_cases)])
    group = np.concatenate([np.repeat(np.arange(10), 2), 10 + np.arange(lone_cases)])
    kept = independent_samples(dataset(np.ones((len(y), 1)), y, "binary", {"e": y}, {}, group))
    assert len(kept.y) == len(set(kept.groups)) == 10 + lone_cases
    assert (kept.y == 0).sum() == controls_kept


@pytest.mark.parametrize("balance", ["none", "smote"])
def test_classes_that_main_effects_separate_give_no_hits(balance):
    data = cohort()
    data = registry.tool("resample")(data.with_values(data.values() + 3 * data.y[:, None]), method=balance)
    tested = skat_test(data)
    assert "main effects separate the classes" in warnings_of(tested)
    assert tested.tables["set-tests"]["p_value"].isna().all() and not tested.interactions


@pytest.mark.parametrize("kind", ["binary", "continuous"])
@pytest.mark.parametrize("interactions", ["gxe", "none"])
def test_a_covariate_that_gives_the_outcome_away_is_named(kind, interactions):
    data = cohort(kind)
    stage = data.y * 3 + (np.linspace(0, 1, 300) if kind == "binary" else 0)
    tested = skat_test(with_columns(data, stage=stage), interactions=interactions)
    assert "predicted perfectly by the covariate 'stage'" in warnings_of(tested)
    assert not tested.tables["set-tests"]["selected"].any()


@pytest.mark.parametrize("kind", ["binary", "survival"])
def test_a_level_with_one_outcome_is_named_and_the_rest_is_tested(kind):
    data = cohort(kind, interaction=3)
    level = ((data.y if kind == "binary" else data.y[:, 1]) == 0) & (np.arange(300) < 40)
    tested = skat_test(with_columns(data, site=np.where(level, "north", "south")))
    assert f"{level.sum()} samples is predicted perfectly by the covariate 'site'" in warnings_of(tested)
    found = tested.tables["set-tests"].set_index("set").sort_index()
    np.testing.assert_allclose(found["log10_p"], results(data.take(~level))["log10_p"], rtol=1e-4)


@pytest.mark.parametrize("kind", KINDS)
def test_too_few_samples_is_a_result(kind):
    assert "too few" in warnings_of(skat_test(cohort(kind, n=6)))


def test_the_value_nine_is_a_value_and_constant_genes_are_harmless():
    data = cohort(main=2)
    values = np.round(data.values())
    values[:, 55:] = 9
    assert (values[:, :5] == 9).any()
    for interactions in ("gxe", "none"):
        found, shifted = (
            results(data.with_values(values + s), interactions=interactions) for s in (0, 100.1)
        )
        np.testing.assert_allclose(found["log10_p"], shifted["log10_p"], atol=1e-6)
        assert found["p_value"]["set11"] == shifted["p_value"]["set11"] == 1


def test_p_values_too_small_for_a_float_keep_their_logarithm():
    best = results(cohort("continuous", main=30, n=3000), interactions="none").loc["set0"]
    assert best["log10_p"] < -400 and 0 < best["p_value"] <= best["q_value"] < 1e-300


def test_mistakes_are_explained():
    data = cohort()
    with pytest.raises(UserError, match="needs covariates"):
        skat_test(replace(data, design=replace(data.design, covariates=())))
    with pytest.raises(UserError, match="needs genotypes"):
        skat_test(data, weights="frequency")
    with pytest.raises(UserError, match="Add `--interactions none`"):
        skat_test(data, test="burden")
    with pytest.raises(UserError, match="Put `impute` before"):
        skat_test(data.with_values(np.where(np.eye(300, 60), np.nan, data.values())))


@pytest.mark.parametrize("kind", ["binary", "continuous"])
def test_genotype_tests_match_r(shared_data, kind):
    folder = shared_data / "reference" / "skat_genotype"
    table, expected = pd.read_table(folder / "data.tsv"), pd.read_table(folder / "expected.tsv")
    expected = expected[expected["outcome"] == kind].set_index("test")["p"]
    dosages = table.filter(regex="^v").to_numpy(np.int8)
    data = dataset(dosages, table[kind], kind, table[["x1", "x2"]], {"gene": np.arange(67)})
    for name, options, tolerance in [
        ("skat", {}, 1e-4),
        ("skat_flat", {"weights": "flat"}, 1e-4),
        ("burden", {"test": "burden"}, 1e-6),
        ("skato_SKATO", {"test": "skat-o"}, 0.04),
    ]:
        found = results(data, interactions="none", **options)["p_value"]["gene"]
        assert found == pytest.approx(expected[name], rel=tolerance)


@pytest.mark.parametrize(
    "options", [{}, *({"interactions": "none", "test": test} for test in ("skat", "burden", "skat-o"))]
)
def test_missing_calls_count_as_the_mean_whichever_allele_is_counted(options):
    rng = np.random.default_rng(0)
    dosages = rng.binomial(2, rng.uniform(0.01, 0.2, 12), (400, 12))
    y, covariates = dosages[:, :6].sum(axis=1) + rng.normal(size=400), {"age": rng.normal(size=400)}
    gaps = rng.random(dosages.shape) < 0.1
    gaps[:, 11] = True
    sets = {"a": np.arange(6), "b": np.arange(6, 12)}
    plain, swapped = (
        dataset(np.where(gaps, -1, calls).astype(np.int8), y, "continuous", covariates, sets)
        for calls in (dosages, np.where(np.arange(12) % 2, 2 - dosages, dosages))
    )
    means = np.ma.array(dosages, mask=gaps).mean(axis=0).filled(0)
    filled = replace(plain, matrix=replace(plain.matrix, fill=means))
    for other in (swapped, filled):
        np.testing.assert_allclose(results(other, **options)["log10_p"], results(plain, **options)["log10_p"])


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_level_and_threshold_with_main_effects_alone(kind):
    tables = [results(cohort(kind, main=1.5, seed=seed)) for seed in range(100)]
    assert 0.03 < np.mean([table["p_value"] < 0.05 for table in tables]) < 0.07
    assert 0.3 < np.mean([table["selected"].any() for table in tables]) < 0.65


def test_rare_variants_in_rare_cases_get_p_values_near_the_exact_ones():
    # Three of ten carriers are cases, where 1 in 21 is expected; no other variant is carried.
    y, dosages = np.arange(2100) < 100, np.zeros((2100, 2), np.int8)
    dosages[97:107, 0] = 1
    # The number of cases varies under the null, which splits ties evenly: the mid-p-value.
    exact = hypergeom.sf([2, 3], 2100, 100, 10).mean()
    data = dataset(dosages, y, "binary", {"constant": np.ones(2100)}, {"gene": np.arange(2)})
    for test in ("skat", "burden", "skat-o"):
        found = results(data, interactions="none", test=test).loc["gene"]
        assert 10 ** -found["score"] < exact / 15
        assert exact / 1.5 < found["p_value"] < exact * 1.5


def test_noise_that_differs_with_a_covariate_is_no_interaction():
    p_values = []
    for seed in range(6):
        data = cohort("continuous", seed=seed)
        noisier = data.y * np.where(data.samples["smoker"] == "yes", 4, 1)
        p_values += results(replace(data, samples=data.samples.assign(y=noisier)))["p_value"].tolist()
    assert np.mean(np.array(p_values) < 0.05) < 0.1 and 0.4 < np.mean(p_values) < 0.6


@pytest.mark.parametrize("interactions", ["gxe", "gxg"])
def test_a_joint_test_of_features_that_the_outcome_chose_gives_no_p_values(interactions):
    filtered = registry.tool("prefilter")(cohort(), top=20)
    found = results(filtered, interactions=interactions, null="covariates")
    assert found["p_value"].isna().all() and found["score"].notna().any()


def test_many_classes_are_refused_before_anything_runs():
    with pytest.raises(UserError, match="this one is multiclass"):
        skat_test.check(skat_test.bind({}), {"outcome", "covariates", "gene_sets", "log_scale"}, "multiclass")


def test_a_group_with_several_of_many_classes_gives_the_scarcest():
    data = dataset(np.ones((7, 1)), np.zeros(7), "binary", {"e": np.ones(7)}, {}, [0, 0, 0, 1, 1, 2, 3])
    design = Design("y", "multiclass", classes=("a", "b", "c"), group="patient")
    kept = independent_samples(replace(data, samples=data.samples.assign(y=list("abcbcaa")), design=design))
    assert kept.samples.index.tolist() == ["s1", "s4", "s5", "s6"]
