from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from cohorts import make_cohort
from pathsieve import registry
from pathsieve.data import Dataset, Design
from pathsieve.errors import UserError
from pathsieve.storage import h5ad

survival = registry.tool("survival")


def clinical(design=None, **columns):
    table = pd.DataFrame(columns).rename(index="s{:03d}".format)
    design = design or Design("time", "survival", event="event")
    return Dataset.create(
        np.empty((len(table), 0)), table, pd.DataFrame(index=pd.Index([], dtype=str)), design
    )


def tied_cohort():
    """Made by arithmetic, so that R can make the same: see the test below."""
    i = np.arange(1, 121)
    bmi = 18 + i * 7 % 19
    return clinical(
        time=1.0 + i * 13 % 17 + (bmi >= 30) * 4,
        event=(i % 4 > 0).astype(int),
        bmi=bmi.astype(float),
        age=40.0 + i * 11 % 37,
        site=np.where(i % 3 == 0, "a", "b"),
    )


def rows(result, table, stratum="(all)"):
    return result.tables[table].query("stratum == @stratum")


def test_agrees_with_r_survival():
    # i <- 1:120; bmi <- 18 + (i * 7) %% 19; age <- 40 + (i * 11) %% 37; site <- i %% 3 == 0
    # s <- Surv(1 + (i * 13) %% 17 + (bmi >= 30) * 4, i %% 4 > 0)
    # g <- cut(bmi, c(0, 25, 30, Inf), right = FALSE)
    result = survival(tied_cohort(), by="bmi", cuts="25,30", covariates="age", strata="site", times="5,10.5")
    for stratum, coefficients, errors, chi_square in [
        # coxph(s ~ g + age); survdiff(s ~ g); then both with strata(site); then on site a alone
        ("(all)", [-0.0893924, -1.1806495, -0.0098061], [0.2704896, 0.2870184, 0.009323], 19.8483536),
        (
            "(all, stratified)",
            [-0.0664424, -1.1715563, -0.0148566],
            [0.2758987, 0.2869863, 0.0103434],
            20.0531222,
        ),
        ("a", [0.168004, -1.4592588, -0.0218348], [0.6814612, 1.1820939, 0.0459965], 7.1463478),
    ]:
        assert rows(result, "cox", stratum)["coefficient"].tolist() == pytest.approx(coefficients, abs=1e-6)
        assert rows(result, "cox", stratum)["standard_error"].tolist() == pytest.approx(errors, abs=1e-6)
        assert rows(result, "log-rank", stratum)["chi_square"].item() == pytest.approx(chi_square, abs=1e-6)
    # summary(survfit(s ~ g), times = c(5, 10.5))
    rates = rows(result, "survival-rates").query("group == 'under 25'")
    expected = [[0.7423503, 0.6219199, 0.8861013, 33], [0.4739468, 0.34373, 0.6534941, 17]]
    np.testing.assert_allclose(rates[["survival", "low", "high", "at_risk"]], expected, atol=1e-6)


def test_obesity_in_tcga_has_the_hazard_ratios_of_r(shared_data):
    file = shared_data / "data" / "tcga_bmi_clinical" / "clinical.tsv"
    data = registry.tool("import")(clinical=file, time="os_days", event="os_event", covariates="age,gender")
    result = survival(data, by="bmi", cuts="25,30", strata="cohort")
    obese = result.tables["cox"].query("term == 'bmi=30 or more'").set_index("stratum")["hazard_ratio"]
    assert obese[["(all)", "COAD"]].tolist() == pytest.approx([0.6989487, 0.2863635], abs=1e-5)
    assert any("415" in warning and "272" in warning for warning in result.steps[-1].warnings)


def test_a_gene_is_split_at_each_stratums_median_and_enters_cox_as_it_is():
    result = survival(make_cohort("survival", samples=200, effect=1.5), by="g0,g20", strata="sex")
    sizes = (
        result.tables["survival-curves"].groupby(["variable", "stratum", "group"])["at_risk"].max().unstack()
    )
    assert (sizes["low"] - sizes["high"]).isin([0, 1]).all()
    cox = rows(result, "cox").query("kind == 'compared'").set_index("term")
    assert cox.at["g0", "low"] > 1
    assert cox.at["g20", "low"] < 1 < cox.at["g20", "high"]


def test_rates_past_the_last_follow_up_are_unknown_unless_all_have_died():
    data = clinical(time=[1.0, 2, 3, 1, 2, 3], event=[1, 1, 1, 1, 1, 0], arm=list("aaabbb"))
    rates = survival(data, by="arm", times="0,2,9").tables["survival-rates"]
    np.testing.assert_allclose(rates["survival"], [1, 1 / 3, 0, 1, 1 / 3, np.nan])


def test_what_cannot_be_estimated_is_empty_with_a_reason():
    data = tied_cohort()
    samples = data.samples.assign(twin=data.samples["age"] * 2)
    samples.loc[samples["site"] == "a", "event"] = 0
    result = survival(replace(data, samples=samples), by="site", covariates="age,twin", strata="site")
    cox = rows(result, "cox").set_index("term")
    assert cox["hazard_ratio"].notna().to_dict() == {"site=b": False, "age": True, "twin": False}
    assert "no finite" in cox.at["site=b", "note"]
    assert "determined" in cox.at["twin", "note"]
    undefined = result.tables["log-rank"].query("stratum != '(all)'")
    assert undefined["p_value"].isna().all()
    assert (undefined["note"] != "").all()


@pytest.mark.parametrize("group", ["patient", "site"])
def test_each_patient_counts_once_whatever_the_group(group):
    data = tied_cohort()
    once = data.samples.drop(columns=["split", "synthetic", "excluded"]).assign(patient=data.samples.index)
    twice = clinical(replace(data.design, group=group), **pd.concat([once, once[:50]], ignore_index=True))
    pd.testing.assert_frame_equal(
        survival(twice, by="bmi").tables["cox"], survival(data, by="bmi").tables["cox"]
    )


def test_another_outcome_named_columns_and_no_synthetic_rows():
    data = make_cohort(samples=120)
    follow_up = tied_cohort().samples
    status = np.where(follow_up["event"], "Dead", "Alive")
    data = replace(data, samples=data.samples.assign(days=follow_up["time"].to_numpy(), status=status))
    options = {"by": "g0", "time": "days", "event": "status"}
    with pytest.raises(UserError, match="--event-label"):
        survival(data, **options)
    balanced = registry.tool("resample")(data, method="smote")
    plain, resampled = (
        survival(each, event_label="Dead", **options).tables["cox"] for each in (data, balanced)
    )
    pd.testing.assert_frame_equal(plain, resampled)
    assert plain["events"][0] == 90


def test_named_times_may_be_in_two_columns_and_differ_by_rounding():
    data = tied_cohort()
    time, died = data.samples["time"] * (1 + 1e-13 * np.arange(120)), data.samples["event"] == 1
    data = replace(data, samples=data.samples.assign(death=time.where(died), contact=time.mask(died)))
    apart = survival(data, by="site", time="death,contact", event="event")
    pd.testing.assert_frame_equal(apart.tables["cox"], survival(data, by="site").tables["cox"])
    with pytest.raises(UserError, match="--time death,contact"):
        survival(data, by="site", time="death", event="event")


def test_missing_covariates_stop_it_unless_dropping_is_chosen():
    data = tied_cohort()
    data = replace(data, samples=data.samples.assign(age=data.samples["age"][3:]))
    with pytest.raises(UserError, match=r"3 samples \(3 with an event\) lack 'age'.*--drop-incomplete"):
        survival(data, by="bmi", covariates="age")
    assert survival(data, by="bmi", covariates="age", drop_incomplete=True).tables["cox"]["samples"][0] == 117


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "BMi"}, "Did you mean 'bmi'"),
        ({"by": "site", "cuts": "1"}, "cannot be cut"),
        ({"by": "bmi", "cuts": "250"}, "one group"),
        ({"by": "bmi", "time": "site", "event": "event"}, "needs numbers"),
        ({"by": "bmi", "time": "age"}, "Name those of 'age' with --event"),
        ({"by": "bmi", "strata_cuts": "3"}, "needs --strata"),
        ({}, "held-out"),
    ],
)
def test_mistakes_name_their_remedy(options, message):
    with pytest.raises(UserError, match=message):
        survival(tied_cohort(), **options)


def test_risk_comes_from_held_out_samples_only():
    split = registry.tool("split")(
        make_cohort("survival", samples=200, features=10, effect=2), test_fraction=0.4
    )
    result = survival(registry.tool("fit-model")(split))
    risk = rows(result, "cox").iloc[0]
    assert risk["samples"] == len(split.held_out.samples)
    assert risk["low"] > 1
    curves = rows(result, "survival-curves").groupby("group", sort=False)["at_risk"].max()
    assert curves.to_dict() == result.tables["predictions"]["risk_group"].value_counts().to_dict()


def test_a_risk_is_given_alone_and_beside_the_covariates():
    data = tied_cohort()
    risk = data.samples["bmi"] + np.arange(120) % 3
    table = pd.DataFrame({"sample": risk.index, "predicted": risk.to_numpy(), "probability": np.nan})
    samples = data.samples.assign(bmi=data.samples["bmi"][2:], score=risk / risk.std())
    data = replace(data, samples=samples, design=replace(data.design, covariates=("bmi",)))
    cox = survival(data.with_tables({"predictions": table})).tables["cox"].query("kind == 'compared'")
    assert cox[["adjusted_for", "samples"]].to_numpy().tolist() == [["", 120], ["bmi", 118]]
    for row, options in zip(
        cox.itertuples(), [{"covariates": "none"}, {"drop_incomplete": True}], strict=True
    ):
        same = survival(data, by="score", **options).tables["cox"].iloc[0]
        assert (row.hazard_ratio, row.adjusted_for) == (
            pytest.approx(same["hazard_ratio"]),
            same["adjusted_for"],
        )


def test_proportional_hazards_are_tested_as_r_tests_them():
    # cox.zph(coxph(s ~ g + age), terms = FALSE), of the cohort above; then with strata(site)
    result = survival(tied_cohort(), by="bmi", cuts="25,30", covariates="age", strata="site")
    for stratum, expected in [
        ("(all)", [0.2940275, 0.377378, 0.2488096]),
        ("(all, stratified)", [0.2645497, 0.4243468, 0.5365764]),
    ]:
        assert rows(result, "cox", stratum)["proportional_p"].tolist() == pytest.approx(expected, abs=1e-6)


def test_hazards_that_cross_get_a_ratio_for_each_period():
    treated, exposure = np.arange(1000) % 2, np.random.default_rng(0).exponential(size=1000)
    early, late = np.where(treated, 2, 1), np.where(treated, 0.4, 1)  # they change at time 0.5
    time = np.where(exposure < early / 2, exposure / early, 0.5 + (exposure - early / 2) / late)
    result = survival(clinical(time=time, event=1, treated=treated), by="treated")
    first, second = result.tables["cox-periods"].itertuples()
    assert first.low < 2 < first.high
    assert second.low < 0.4 < second.high
    assert "but it changes with time" in result.steps[-1].summary
    assert "cox-periods" not in survival(tied_cohort(), by="bmi", cuts="25,30").tables


def test_a_gene_picked_from_noise_for_its_survival_is_not_significant():
    data = make_cohort("survival", features=300, effect=0)
    picked = registry.tool("prefilter")(data, top=1)
    name = picked.features.index[picked.selected][0]
    plain, allowed = (survival(each, by=name).tables["cox"].iloc[0] for each in (data, picked))
    assert plain["p_value"] < 0.05 < allowed["p_value"]
    assert allowed["low"] < 1 < allowed["high"]


@pytest.mark.slow
def test_cross_validated_risk_counts_each_sample_once():
    data = make_cohort("survival", features=10, effect=2)
    validated = registry.tool("cross-validate")(data, steps=["fit-model"], folds=3, repeats=2)
    tests = survival(validated).tables["log-rank"]
    assert (tests["samples"] == 120).all()
    assert tests["p_value"][0] < 1e-3


@pytest.mark.slow
def test_cross_validated_risk_holds_its_level_on_noise():
    p_values = []
    for seed in range(400):
        data = make_cohort("survival", samples=100, features=30, effect=0, seed=seed, covariates=())
        x, fold = data.values() - 8, np.arange(100) % 5
        early = data.y[:, 1] - data.y[:, 0] * data.y[:, 1].sum() / data.y[:, 0].sum()
        risk = (x @ x.T * (fold[:, None] != fold)) @ early
        table = {"sample": data.samples.index, "predicted": risk, "probability": np.nan, "fold": fold}
        result = survival(data.with_tables({"predictions": pd.DataFrame(table)}))
        p_values.append([result.tables[name]["p_value"][0] for name in ("cox", "log-rank")])
    rejected = np.mean(np.array(p_values) < 0.05, axis=0)
    print("rejected at 5%:", rejected)
    assert (rejected < 0.08).all()


def test_command_line(cli, tmp_path):
    (tmp_path / "in").write_bytes(h5ad.to_bytes(tied_cohort()))
    status, _, said = cli(
        "survival", tmp_path / "in", "--by", "bmi", "--cuts", "25,30", "-o", tmp_path / "out"
    )
    assert status == 0
    assert "for bmi=30 or more against under 25" in said
    assert h5ad.read(tmp_path / "out").tables["cox"]["term"].tolist() == ["bmi=25 to 30", "bmi=30 or more"]


def test_a_covariate_that_orders_the_events_perfectly_gets_no_estimate():
    data = make_cohort("survival")
    result = registry.tool("survival")(data, by="g0", time="age", event="event")
    assert result.tables["cox"]["note"].str.startswith("no finite estimate").all()
