from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from cohorts import make_cohort
from pathsieve import registry
from pathsieve.data import Dataset, Design, gene_names
from pathsieve.errors import UserError
from pathsieve.storage import h5ad
from pathsieve.testing.examples import run_pipe, steps_in

predict, evaluate, share = map(registry.tool, ["predict", "evaluate", "share"])


@pytest.fixture(scope="module")
def fitted():
    return run_pipe(
        steps_in("impute | normalize --method z-score | prefilter --top 8 | fit-model"), make_cohort()
    )


@pytest.fixture
def cohort():
    data = make_cohort(samples=40, seed=1)
    return replace(data, samples=data.samples.rename(index=lambda name: f"new-{name}"))


def rebuilt(data, columns=slice(None), values=None, **fields):
    values = data.matrix.values if values is None else values
    samples = data.samples.drop(columns=["split", "synthetic", "excluded"])
    return replace(
        Dataset.create(values[:, columns], samples, data.features.iloc[columns], data.design), **fields
    )


def with_columns(data, **columns):
    return replace(data, samples=data.samples.assign(**columns))


def probabilities(data, model, **options):
    return predict(data, model=model, **options).tables["predictions"]["probability"].to_numpy()


def warnings(data, model, **options):
    return " ".join(predict(data, model=model, **options).steps[-1].warnings)


def test_features_match_by_name_and_only_those_that_the_model_uses_are_needed(fitted, cohort):
    assert warnings(cohort, fitted) == ""
    np.testing.assert_allclose(
        probabilities(rebuilt(cohort, fitted.selected[::-1]), fitted), probabilities(cohort, fitted)
    )


def test_a_sample_gets_the_same_prediction_alone(fitted, cohort):
    alone = cohort.take(np.arange(40) == 7)
    assert probabilities(alone, fitted) == pytest.approx(probabilities(cohort, fitted)[7])
    assert warnings(alone, fitted) == ""


def test_missing_features_stop_it_unless_filled(fitted, cohort):
    lacking = rebuilt(cohort, slice(1, None))
    with pytest.raises(UserError, match=r"lacks 1 of the model's 8 features: 'g0'.*--missing fill"):
        predict(lacking, model=fitted)
    values = cohort.values()
    values[:, 0] = make_cohort().values()[:, 0].mean()
    np.testing.assert_allclose(
        probabilities(lacking, fitted, missing="fill"), probabilities(cohort.with_values(values), fitted)
    )


def test_covariates_match_in_any_letter_case_and_a_missing_one_is_named(fitted, cohort):
    shouting = replace(cohort, samples=cohort.samples.assign(sex=cohort.samples["sex"].str.upper()))
    np.testing.assert_allclose(probabilities(shouting, fitted), probabilities(cohort, fitted))
    with pytest.raises(UserError, match=r"no column 'age'.*Did you mean 'Age'"):
        predict(replace(cohort, samples=cohort.samples.rename(columns={"age": "Age"})), model=fitted)
    with pytest.raises(UserError, match="Code it the same way"):
        predict(replace(cohort, samples=cohort.samples.assign(sex=np.arange(40) % 2)), model=fitted)


def test_another_scale_stops_it(fitted, cohort):
    lower = cohort.with_values(cohort.values() - 8)
    with pytest.raises(UserError, match=r"another scale: its typical feature lies 8.*--align cohort"):
        predict(lower, model=fitted)
    assert "differs much" in warnings(lower, fitted, align="none")
    with pytest.raises(UserError, match="another scale: it holds unlogged values"):
        predict(cohort.with_values(2 ** cohort.values()), model=fitted, align="none")


@pytest.mark.parametrize("change", [lambda age: age * 365, lambda age: age / 10, lambda age: (age - 60) / 10])
@pytest.mark.parametrize("align", [None, "cohort", "none"])
def test_a_covariate_in_another_unit_stops_it(fitted, cohort, change, align):
    with pytest.raises(UserError, match="'age' is on another scale"):
        predict(with_columns(cohort, age=change(cohort.samples["age"])), model=fitted, align=align)


def test_a_recoded_or_unseen_level_stops_it(fitted, cohort):
    model = registry.tool("fit-model")(with_columns(make_cohort(), sex=np.arange(120) % 2.0))
    with pytest.raises(UserError, match="'sex' is on another scale"):
        predict(with_columns(cohort, sex=np.arange(40) % 2.0 + 1), model=model)
    unseen = with_columns(cohort, sex=["other", *cohort.samples["sex"][1:]])
    with pytest.raises(UserError, match=r"holds 'other'.*--missing fill"):
        predict(unseen, model=fitted)
    assert "holds 'other'" in warnings(unseen, fitted, missing="fill")


def test_what_is_wholly_blank_gets_no_confident_call(fitted, cohort):
    values = cohort.values()
    values[:, 0] = np.nan
    with pytest.raises(UserError, match=r"lacks 1 of the model's 8.*blank in every sample"):
        predict(cohort.with_values(values), model=fitted)
    values = cohort.values()
    values[3] = np.nan
    with pytest.raises(UserError, match="'new-s0003' lack most of the values"):
        predict(cohort.with_values(values), model=fitted)
    others = probabilities(cohort.with_values(values), fitted, missing="fill")
    np.testing.assert_allclose(others, np.delete(probabilities(cohort, fitted), 3))


def test_a_model_and_a_cohort_match_across_kinds_of_id(cohort):
    genes = pd.read_csv(gene_names.FOLDER / "genes.tsv.gz", sep="\t", dtype=str, nrows=3000).dropna()[::5][
        :60
    ]

    def named(data, names):
        return replace(data, features=data.features.set_axis(list(names)))

    model = registry.tool("fit-model")(named(make_cohort(), genes["ensembl_gene_id"] + ".3"))
    expected = probabilities(named(cohort, model.features.index), model)
    for column in ("symbol", "entrez_id", "ensembl_gene_id"):
        np.testing.assert_allclose(
            probabilities(rebuilt(named(cohort, genes[column]), slice(None, None, -1)), model), expected
        )


def test_many_classes_are_matched_by_name():
    def three(data, names):
        design = Design(outcome="y", kind="multiclass", classes=tuple(sorted(names)))
        return replace(
            with_columns(data, y=np.take(names, data.values()[:, :3].argmax(axis=1))), design=design
        )

    model = registry.tool("fit-model")(three(make_cohort(), ["a", "b", "c"]), model="sieve")
    table = predict(three(make_cohort(seed=1), ["A", "b", "C"]), model=model).tables["predictions"]
    np.testing.assert_allclose(table.filter(like="probability_").sum(axis=1), 1)
    assert (table["predicted"] == table["observed"]).mean() > 0.7
    with pytest.raises(UserError, match="Label them as in training"):
        predict(three(make_cohort(seed=1), ["a", "b", "x"]), model=model)


def test_times_in_another_unit_stop_it():
    model, new = registry.tool("fit-model")(make_cohort("survival")), make_cohort("survival", seed=1)
    with pytest.raises(UserError, match="in one unit"):
        predict(with_columns(new, y=new.samples["y"] * 30), model=model)


def test_training_samples_are_recognised_under_new_names_and_not_scored(fitted, cohort):
    values = cohort.values()
    values[:5] = make_cohort().values()[:5]
    mixed = predict(cohort.with_values(values), model=fitted)
    assert "5 samples were in the training data" in mixed.steps[-1].warnings[0]
    rest = predict(cohort.take(np.arange(40) >= 5), model=fitted)
    np.testing.assert_allclose(evaluate(mixed)["value"], evaluate(rest)["value"])
    with pytest.raises(UserError, match="trained on every one"):
        evaluate(predict(make_cohort(), model=fitted))


def test_the_training_s_positive_class_holds_whatever_the_new_minority_is(fitted, cohort):
    other_way = replace(cohort, design=replace(cohort.design, positive="control", negative="case"))
    assert evaluate(predict(other_way, model=fitted)).equals(evaluate(predict(cohort, model=fitted)))


def test_a_cohort_without_outcomes_is_predicted_but_not_scored(fitted, cohort):
    unknown = predict(
        replace(cohort, samples=cohort.samples.drop(columns="y"), design=Design()), model=fitted
    )
    assert unknown.tables["predictions"]["probability"].notna().all()
    with pytest.raises(UserError, match="no known outcome"):
        evaluate(unknown)


def test_a_logarithm_is_not_taken_twice(cohort):
    log2 = steps_in("normalize --method log2 --no-check-scale")
    model = run_pipe([*log2, *steps_in("fit-model")], make_cohort())
    with pytest.raises(UserError, match="through `normalize` already"):
        predict(run_pipe(log2, cohort), model=model)


def test_classes_coded_otherwise_follow_the_positive_class_named_at_import(cli, tmp_path):
    def imported(seed, codes, *options):
        data = make_cohort(seed=seed)
        pd.DataFrame(data.values().T, data.features.index, data.samples.index).to_csv(tmp_path / "x")
        pd.DataFrame({"y": np.take(codes, data.y.astype(int))}, data.samples.index).to_csv(tmp_path / "y")
        files = ["--expression", tmp_path / "x", "--clinical", tmp_path / "y", "-o", tmp_path / "out"]
        cli("import", *files, "--outcome", "y", *options)
        return h5ad.read(tmp_path / "out")

    model = registry.tool("fit-model")(imported(0, [0, 1]))
    alike = evaluate(predict(imported(1, [0, 1]), model=model))
    assert evaluate(predict(imported(1, [1, 2], "--positive", 2), model=model)).equals(alike)
    with pytest.raises(UserError, match="Import it with --positive"):
        predict(imported(1, [1, 2]), model=model)


def test_each_cohort_is_scored_apart(fitted, cohort):
    results = [predict(each, model=fitted) for each in (cohort, make_cohort(seed=2))]
    together, apart = evaluate(*results), pd.concat([evaluate(result) for result in results])
    np.testing.assert_allclose(together["value"], apart["value"])
    np.testing.assert_allclose(together["low"], apart["low"], atol=0.08)


def test_shared_names_alone_do_not_make_a_training_sample():
    model = registry.tool("fit-model")(make_cohort(features=6))
    other = predict(make_cohort(features=6, seed=1), model=model)
    assert not other.tables["predictions"]["in_training"].any()
    assert "the same names as training samples" in other.steps[-1].warnings[0]


def test_swapped_alleles_and_the_other_strand_are_recounted():
    source = "simulate --design genotypes --samples 150 --features 300"
    model = run_pipe(steps_in(f"{source} | snp-qc --components 2 | fit-model"))
    new = run_pipe(steps_in(f"{source} --seed 0")).take(np.arange(150) < 20)
    new = replace(new, matrix=type(new.matrix).of(new.matrix.stored(np.arange(300))))
    values, features = new.matrix.values.copy(), new.features.copy()
    swap, alleles = np.arange(300) % 2 == 0, ["counted_allele", "other_allele"]
    values[:, swap] = np.where(values[:, swap] < 0, -1, 2 - values[:, swap])
    features.loc[swap, alleles] = features.loc[swap, alleles[::-1]].to_numpy()
    opposite = features[alleles].replace({"A": "T", "T": "A", "C": "G", "G": "C"})
    flip = (np.arange(300) % 3 == 0) & (opposite["counted_allele"] != features["other_allele"])
    features.loc[flip, alleles] = opposite[flip]
    recoded = rebuilt(new, values=values, features=features)
    np.testing.assert_allclose(probabilities(recoded, model), probabilities(new, model))
    features = features.assign(
        counted_allele=features["counted_allele"].mask(np.arange(300) == model.selected[0], "AT")
    )
    with pytest.raises(UserError, match="lacks 1 of"):
        predict(rebuilt(new, values=values, features=features), model=model)


@pytest.mark.parametrize(
    "steps", ["resample | fit-model", "pathifier --reference control | fit-model --model lightgbm"]
)
def test_a_shared_model_predicts_the_same_and_holds_no_patient(steps, cohort, tmp_path):
    train = make_cohort()
    model = run_pipe(steps_in(f"split | impute | {steps}"), train)
    h5ad.write(share(model), tmp_path / "shared")
    np.testing.assert_allclose(probabilities(cohort, tmp_path / "shared"), probabilities(cohort, model))
    content = (tmp_path / "shared").read_bytes()
    assert not [name for name in train.samples.index if name.encode() in content]
    assert not [row for row in train.values() if row[:2].tobytes() in content]


@pytest.mark.parametrize("model", ["knn", "svm"])
def test_a_model_made_of_patients_is_not_shared(model):
    with pytest.raises(UserError, match="stored training samples"):
        share(registry.tool("fit-model")(make_cohort(), model=model))
