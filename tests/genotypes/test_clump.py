from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize, special, stats

from pathsieve import registry
from pathsieve.errors import UserError
from pathsieve.genetics.linkage import haplotype_r2
from pathsieve.stats.saddlepoint import saddlepoint
from pathsieve.storage import h5ad
from pathsieve_tools.clump import clump
from pathsieve_tools.snp_qc import snp_qc


def random_calls(rng, rows, snps, low=0.1, high=0.5):
    frequency = rng.uniform(low, high, snps).astype(np.float32)
    return sum((rng.random((rows, snps), np.float32) < frequency).view(np.int8) for _ in range(2))


def test_moderate_p_values_are_score_tests_and_large_effects_are_likelihood_estimates(make_study):
    rng = np.random.default_rng(0)
    calls, age = random_calls(rng, 800, 12), rng.normal(size=800)
    y = rng.random(800) < special.expit(-2.5 + age + 0.9 * calls[:, 0])
    found = clump(make_study(calls, y, age=age)).tables["association"]
    null = sm.GLM(y * 1.0, sm.add_constant(age), sm.families.Binomial()).fit()
    theirs = np.array([null.score_test(exog_extra=column[:, None])[1][0] for column in calls.T])
    assert np.allclose(found["p_value"][theirs > 0.05], theirs[theirs > 0.05])
    full = sm.Logit(y * 1.0, np.column_stack([np.ones(800), age, calls[:, 0]])).fit(disp=0)
    assert found["beta"][0] == pytest.approx(full.params[2], rel=0.05)


@pytest.mark.parametrize("score", [6.5, 9.5, 14.5, 25.5])
def test_saddlepoint_tails_follow_the_exact_distribution(score):
    rng = np.random.default_rng(1)
    chance, dosage = rng.uniform(0.005, 0.035, 60), rng.choice([1, 2], 60, p=[0.8, 0.2])
    exact = np.ones(1)
    for p, copies in zip(chance, dosage, strict=True):
        exact = np.convolve(exact, [1 - p, *[0] * (copies - 1), p])
    (log_p,), (tilt,) = saddlepoint(dosage[None] * 1.0, chance, np.array([score - dosage @ chance]))
    for_whole_numbers = tilt / 2 / np.sinh(tilt / 2)  # Daniels' correction for a score on a lattice
    assert np.exp(log_p) * for_whole_numbers == pytest.approx(exact[int(score) + 1 :].sum(), rel=0.05, abs=0)


@pytest.mark.parametrize("copies", [17, 21, 30])
def test_tails_given_the_number_of_cases_follow_the_permutation_distribution(copies):
    """Twenty cases among 420 samples, of whom 300 have no copy, 100 one and 20 two."""
    dosage = np.repeat([0, 1, 2], [300, 100, 20])
    draws = np.array([(20 - one - two, one, two) for one in range(21) for two in range(21 - one)])
    exact = stats.multivariate_hypergeom.pmf(draws, [300, 100, 20], 20)[draws @ [0, 1, 2] >= copies].sum()
    adjusted, score = dosage[None] - dosage.mean(), np.array([copies - 0.5 - 20 * dosage.mean()])
    (log_p,), (tilt,) = saddlepoint(adjusted, np.full(420, 1 / 21), score, given_cases=True)
    assert np.exp(log_p) * tilt / 2 / np.sinh(tilt / 2) == pytest.approx(exact, rel=0.03, abs=0)


@pytest.mark.slow
def test_null_p_values_are_uniform_with_one_case_to_twenty_controls(make_study):
    rng = np.random.default_rng(2)
    calls, p = random_calls(rng, 1050, 40_000, 0.01, 0.2), []
    for _ in range(25):
        age = rng.normal(size=1050)
        y = stats.rankdata(0.5 * age + rng.logistic(size=1050)) > 1000
        p.append(clump(make_study(calls, y, age=age)).features["p_value"])
    for level in (0.05, 1e-2, 1e-3, 1e-4):
        expected = level * np.size(p)
        assert abs(np.sum(np.array(p) < level) - expected) < 3 * np.sqrt(expected) + 0.1 * expected


@pytest.mark.parametrize("seed", range(40))
def test_haplotype_r2_maximises_the_likelihood(seed):
    rng = np.random.default_rng(seed)
    table = rng.multinomial(200, rng.dirichlet(np.full(9, 0.7))).reshape(3, 3).astype(float)
    first, second = (table.sum(axis=axis) @ [0, 0.5, 1] / 200 for axis in (1, 0))

    def misfit(both):
        haplotypes = np.array([[1 - first - second + both, second - both], [first - both, both]]).clip(1e-300)
        pairs = np.zeros((3, 3))
        for i, j in np.ndindex(2, 2):
            pairs[i : i + 2, j : j + 2] += haplotypes[i, j] * haplotypes
        return -(table * np.log(pairs.clip(1e-300))).sum()

    grid = np.linspace(max(first + second - 1, 0), min(first, second), 60)
    best = np.argmin([misfit(both) for both in grid])
    bounds = grid[max(best - 1, 0)], grid[min(best + 1, 59)]
    both = optimize.minimize_scalar(misfit, bounds=bounds, options={"xatol": 1e-9}).x
    r2 = (both - first * second) ** 2 / (first * (1 - first) * second * (1 - second))
    assert haplotype_r2(table) == pytest.approx(r2, abs=1e-5)


@pytest.mark.parametrize("kind", ["binary", "continuous"])
def test_p_values_that_underflow_still_rank_and_clump(make_study, kind):
    rng = np.random.default_rng(3)
    calls = random_calls(rng, 4000, 6, 0.4)
    y = calls[:, 3] > 0 if kind == "binary" else calls[:, 3] + rng.normal(0, 0.3, 4000)
    calls[:, 1] = np.where(rng.random(4000) < 0.03, calls[:, 1], calls[:, 3])
    clumps = clump(make_study(calls, y)).tables["clumps"]
    assert clumps[["feature", "p_value", "members"]].to_numpy().tolist() == [["v3", 0, "v1"]]
    assert -1e4 < clumps["log10_p"][0] < -400


def test_a_snp_that_separates_the_classes_gets_the_chance_of_that_outcome(make_study):
    y = np.arange(100) < 10
    found = clump(make_study(y[:, None], y)).features
    assert found["p_value"].iloc[0] == pytest.approx(0.1**10 * 0.9**90, rel=1e-6, abs=0)


def test_clumps_end_at_the_window_and_the_chromosome(make_study):
    rng = np.random.default_rng(4)
    calls = np.repeat(random_calls(rng, 200, 1), 4, axis=1)
    places = {"chromosome": ["1", "2", "1", "1"], "position": [1000, 1000, 251_000, 250_999]}
    found = clump(make_study(calls, calls[:, 0] + rng.normal(size=200), **places), r2=1).tables["association"]
    assert found["index_snp"].tolist() == ["v0", "v1", "v2", "v0"]


def test_no_hit_is_a_result_with_its_reason(make_study, cli, tmp_path):
    rng = np.random.default_rng(5)
    calls = random_calls(rng, 200, 30)
    calls[:, 0], calls[:, 1] = 1, -1
    h5ad.write(make_study(calls, rng.random(200) < 0.3, age=rng.normal(size=200)), tmp_path / "in")
    status, _, messages = cli("clump", tmp_path / "in", "-o", tmp_path / "out")
    assert status == 0
    assert "the smallest p-value is" in messages
    assert "2 could not be tested, 28 have p above 0.0001, and 0 are in LD" in messages
    result = h5ad.read(tmp_path / "out")
    assert result.tables["clumps"].empty and "members" in result.tables["clumps"]
    assert registry.tool("fit-model")(result).tables["coefficients"]["term"].iloc[-1] == "age"


def test_a_covariate_that_separates_the_classes_is_named(make_study):
    rng = np.random.default_rng(6)
    y = np.arange(80) < 20
    result = clump(make_study(random_calls(rng, 80, 5), y, glucose=y + rng.random(80) / 2))
    assert not len(result.candidates)
    assert "predicted perfectly by the covariate 'glucose'" in result.steps[-1].warnings[0]


def test_repeated_samples_of_one_person_count_once(make_study):
    rng = np.random.default_rng(7)
    calls, y = random_calls(rng, 100, 20), rng.random(100) < 0.3
    twice = make_study(np.tile(calls, (2, 1)), np.tile(y, 2), group=[f"f{i % 100}" for i in range(200)])
    assert np.allclose(clump(twice).features["p_value"], clump(make_study(calls, y)).features["p_value"])
    assert "leaves out 100 of 200" in clump(twice).steps[-1].warnings[0]


def test_x_is_clumped_by_the_sex_that_quality_control_was_given(study):
    def clumps(data, **options):
        checked = snp_qc(data, components=0, **options)
        return clump(checked, p1=1, r2=0.2).tables["association"]["index_snp"].tolist()

    renamed = replace(study, samples=study.samples.rename(columns={"fam_sex": "gender"}))
    assert clumps(renamed, sex_column="gender") == clumps(study)


def test_synthetic_rows_and_threads_change_no_p_value(study):
    checked = snp_qc(study, components=1)
    balanced = registry.tool("resample")(checked, method="smote")
    first, second = clump(checked, threads=1), clump(balanced, threads=2)
    assert np.allclose(first.features["p_value"], second.features["p_value"], equal_nan=True)
    assert first.candidates.tolist() == second.candidates.tolist()


def test_the_clumps_hold_the_causal_snps():
    study = registry.tool("simulate")(design="genotypes", samples=3000, features=1000, seed=1)
    found = clump(snp_qc(study, components=1), r2=0.1).tables["association"].set_index("feature")
    truth = study.tables["truth"].set_index("name")["coefficient"]
    assert (found["index_snp"][truth.index] != "").all()
    assert (np.sign(found["beta"][truth.index]) == np.sign(truth)).all()


def test_comparing_every_pair_of_a_genome_is_refused(make_study):
    rng = np.random.default_rng(8)
    unplaced = make_study(
        random_calls(rng, 30, 50_000, 0.3), rng.normal(size=30), chromosome="", position=[0] * 50_000
    )
    assert "no positions" in clump(unplaced).steps[-1].warnings[-1]
    with pytest.raises(UserError, match="Lower --p1 or --kb"):
        clump(unplaced, p1=1)


def with_survival(data, time, event):
    design = replace(data.design, outcome="time", kind="survival", event="event")
    return replace(data, samples=data.samples.assign(time=time, event=event.astype(int)), design=design)


def test_survival_gets_nearly_the_hazard_ratios_of_a_full_cox_model(make_study):
    from statsmodels.duration.hazard_regression import PHReg

    rng = np.random.default_rng(0)
    calls, age = rng.binomial(2, 0.3, (800, 3)), rng.normal(size=800)
    death, censoring = rng.exponential(size=(2, 800)) / [np.exp(age + calls @ [0.3, -0.25, 0]), np.ones(800)]
    time, event = np.minimum(death, censoring), death < censoring
    found = clump(with_survival(make_study(calls, age, age=age), time, event)).tables["association"]
    fits = [PHReg(time, np.column_stack([snp, age]), event).fit() for snp in calls.T]
    assert found["beta"].tolist() == pytest.approx([fit.params[0] for fit in fits], rel=0.06)
    assert found["log10_p"].tolist() == pytest.approx([np.log10(fit.pvalues[0]) for fit in fits], rel=0.1)


def test_many_classes_each_meet_the_rest(make_study):
    rng = np.random.default_rng(0)
    labels = np.repeat(["a", "b", "c"], [300, 200, 50])
    calls = rng.binomial(2, 0.3, (550, 400))
    calls[labels == "c", 0] = rng.binomial(2, 0.7, 50)
    data = make_study(calls, labels == "c")
    many = replace(data.design, outcome="type", kind="multiclass", positive=None, classes=("a", "b", "c"))
    found = clump(replace(data, samples=data.samples.assign(type=labels), design=many))
    (lead,), alone = found.tables["clumps"].to_dict("records"), clump(data).tables["clumps"].iloc[0]
    assert (lead["class"], lead["beta"], lead["p_value"]) == (
        "c",
        alone["beta"],
        pytest.approx(3 * alone["p_value"], rel=1e-6, abs=0),
    )
    assert 0.02 < (found.features["p_value"][1:] < 0.05).mean() < 0.08


@pytest.mark.slow
def test_survival_p_values_hold_their_level_with_few_events_and_rare_alleles(make_study):
    rng = np.random.default_rng(0)
    calls = (rng.random((2, 600, 50_000), np.float32) < rng.uniform(0.01, 0.1, 50_000)).sum(axis=0)
    death, censoring = rng.exponential(12, 600), rng.uniform(0, 2, 600)
    data = with_survival(make_study(calls, death), np.minimum(death, censoring), death < censoring)
    p = clump(data).features["p_value"]
    # Carriers expect so few events that having none is seldom significant, which costs up to one tail.
    assert all(0.45 < (p < level).mean() / level < 1.1 for level in (0.05, 0.01, 0.001))
