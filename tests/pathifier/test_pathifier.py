from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from cohorts import make_cohort
from pathsieve import registry
from pathsieve.base.context import Context
from pathsieve.data import GeneSets
from pathsieve.errors import UserError
from pathsieve.folds import inner_folds
from pathsieve.storage.h5ad import read
from pathsieve_tools.pathifier import pathifier, stability

QUICK = {"attempts": 20, "threads": 1}
METHODS = [{"method": "mean"}, {"method": "curve"}, {"zero": "centroid"}]


@pytest.fixture(scope="module")
def cohort():
    """Cases are raised in the genes of set0, and in three of set1."""
    data = make_cohort(samples=160, features=38, effect=0)
    values = data.values()
    values[:, :10] += 2 * data.y[:, None]
    return data.with_values(values).holding_out(np.arange(160) % 8 == 0)


def with_sets(data, **sets):
    return replace(data, gene_sets=GeneSets.match(sets, data.features.index))


def relabelled(data, positive, negative):
    samples = data.samples.assign(y=np.where(data.y == 1, positive, negative))
    return replace(data, samples=samples, design=replace(data.design, positive=positive, negative=negative))


def test_the_raised_pathway_is_most_deregulated(cohort):
    scored = pathifier(cohort, **QUICK)
    values, held_out = scored.training.values(), scored.held_out

    assert scored.tables["pathway-scores"]["pathway"][0] == "set0"
    assert scored.features.loc["set0", "genes"] == 10
    np.testing.assert_allclose([values.min(axis=0), values.max(axis=0)], [[0] * 5, [1] * 5], atol=1e-5)
    assert held_out.values()[held_out.y == 1, 0].min() > held_out.values()[held_out.y == 0, 0].max()


@pytest.mark.parametrize("options", METHODS)
def test_a_sample_scores_the_same_alone_as_in_a_batch(cohort, options):
    scored = pathifier(cohort, **options, **QUICK)
    for row in (0, 1, 8, 77):
        alone = pathifier.apply(cohort.take(np.arange(160) == row), scored.steps[-1].state)
        np.testing.assert_allclose(alone.values()[0], scored.values()[row], atol=1e-10)


@pytest.mark.parametrize("zero", ["end", "centroid"])
@pytest.mark.parametrize("vertices", [16, 200])
def test_a_training_sample_projected_again_gets_its_fitted_score(cohort, zero, vertices):
    scored = pathifier(cohort, zero=zero, vertices=vertices, **QUICK)
    drawn = scored.tables["pathway-curves"].query("kind == 'sample'")
    fitted = drawn.pivot(index="sample", columns="pathway", values="score")
    np.testing.assert_allclose(scored.training.values(), fitted[scored.features.index], atol=1e-5)


@pytest.mark.parametrize("options", METHODS)
def test_held_out_rows_teach_nothing(cohort, options):
    values = cohort.values()
    values[::8] = 100 * values[::8] - 5
    one, other = (pathifier(data, **options, **QUICK) for data in (cohort, cohort.with_values(values)))
    np.testing.assert_array_equal(one.training.values(), other.training.values())
    pd.testing.assert_frame_equal(one.features, other.features)


def test_threads_change_nothing(cohort):
    one, two = (pathifier(cohort, attempts=20, threads=threads) for threads in (1, 2))
    np.testing.assert_allclose(one.values(), two.values(), atol=1e-9)


@pytest.mark.parametrize("scaling", ["z-score", "min-max"])
def test_default_floors_suit_scaled_data(cohort, scaling):
    """R's floor of 4 on expression would flatten these, and its floor of 0.4 on the SD would mute min-max."""
    scaled = registry.tool("normalize")(cohort, method=scaling)
    plain, rescaled = (pathifier(data, stability="off").values() for data in (cohort, scaled))
    np.testing.assert_allclose(rescaled, plain, atol=1e-4)
    with pytest.raises(UserError, match="Is --min-expression above most values"):
        pathifier(scaled, min_expression=4)


def test_the_sd_floor_tames_a_gene_that_is_silent_in_the_reference(cohort):
    values = cohort.values()
    values[:, 0] = 1e-3 * values[:, 0] * cohort.y
    state = pathifier(cohort.with_values(values), stability="off").steps[-1].state
    assert state["scale"][0] == pytest.approx(0.5, abs=0.05)


def test_zero_at_the_centroid(cohort):
    scored = pathifier(cohort, zero="centroid", **QUICK)
    train = cohort.training
    centroid = train.values()[train.y == 0].mean(axis=0, keepdims=True)
    at_centroid = pathifier.apply(
        cohort.take(np.arange(160) == 0).with_values(centroid), scored.steps[-1].state
    )
    np.testing.assert_allclose(at_centroid.values(), 0, atol=1e-9)
    assert scored.values().min() >= 0


def test_mean_is_the_mean_of_standardised_genes(cohort):
    train = cohort.training.values()
    standard = (cohort.values() - train.mean(axis=0)) / train.std(axis=0, ddof=1)
    expected = np.column_stack([standard[:, start : start + 10].mean(axis=1) for start in range(0, 29, 7)])
    np.testing.assert_allclose(pathifier(cohort, method="mean").values(), expected, atol=1e-12)


def test_genes_match_by_exact_name(cohort):
    names = ["INS", "INS-IGF2", *cohort.features.index[2:]]
    data = with_sets(
        replace(cohort, features=cohort.features.set_axis(names)), insulin=["INS", "g2", "g3", "g4"]
    )
    assert pathifier(data, **QUICK).steps[-1].inputs == ["INS", "g2", "g3", "g4"]


def test_skipped_pathways_are_listed_with_the_reason(cohort):
    values = cohort.values()
    values[:, 20] = 7
    values[:, 31:34] = values[:, [30]]
    sets = {"fine": range(6), "flat": range(20, 23), "copies": range(30, 34), "tiny": range(2)}
    data = with_sets(cohort.with_values(values), **{name: [f"g{j}" for j in js] for name, js in sets.items()})
    scored = pathifier(replace(data, gene_sets=replace(data.gene_sets, min_size=3)), **QUICK)

    assert scored.features.index.tolist() == ["fine"]
    assert dict(scored.tables["skipped-pathways"].to_numpy()) == {
        "flat": "fewer than 3 of its genes vary",
        "copies": "fewer than 3 components have an SD above 0.25",
        "tiny": "it has 2 candidate genes, and pathway-map asks for 3 or more",
    }
    assert "why 3 were not" in scored.steps[-1].summary


@pytest.mark.parametrize("method", ["curve", "mean"])
@pytest.mark.parametrize("selected", [[], ["set3"]])
def test_only_pathways_that_a_screen_selected_are_scored(cohort, method, selected):
    table = cohort.pathways.table().assign(selected=lambda table: table["pathway"].isin(selected))
    scored = pathifier(cohort.with_tables({"pathways": table}), method=method, **QUICK)
    assert scored.features.index.tolist() == selected
    assert scored.values().shape == (160, len(selected))


def test_the_reference_is_named_or_unambiguous(cohort):
    data = relabelled(cohort, "LumB", "LumA")
    with pytest.raises(UserError, match=r"'LumA', 'LumB'\? Name it with --reference"):
        pathifier(data)
    with pytest.raises(UserError, match="Did you mean 'LumA'"):
        pathifier(data, reference="Lum A")
    named, implied = pathifier(data, reference="luma", **QUICK), pathifier(cohort, **QUICK)
    np.testing.assert_array_equal(named.values(), implied.values())
    assert "from 'Normal'" in pathifier(relabelled(cohort, "Normal", "Tumor"), **QUICK).steps[-1].summary


@pytest.mark.parametrize("kind", ["continuous", "survival"])
def test_outcomes_without_classes(kind):
    data = make_cohort(kind, features=17)
    assert pathifier(data, **QUICK).features["deregulation"].isna().all()
    by_sex = pathifier(data, reference="sex=female", **QUICK)
    female = (data.samples["sex"] == "female").to_numpy()
    np.testing.assert_allclose(
        by_sex.features["reference_mean"], by_sex.values()[female].mean(axis=0), atol=1e-5
    )
    for options, message in [
        ({"reference": "female"}, "COLUMN=LABEL"),
        ({"reference": "sx=female"}, "Did you mean 'sex'"),
        ({"zero": "centroid"}, "needs a reference class"),
    ]:
        with pytest.raises(UserError, match=message):
            pathifier(data, **options)


def test_without_a_reference_the_score_rises_with_expression(cohort):
    scored = pathifier(cohort, reference="none", **QUICK)
    assert np.corrcoef(scored.values()[:, 0], cohort.values()[:, :10].mean(axis=1))[0, 1] > 0.9


def test_too_few_samples_are_refused(cohort):
    with pytest.raises(UserError, match="A curve needs 10 training samples"):
        pathifier(cohort.take(np.arange(160) < 8))
    with pytest.raises(UserError, match="'control' has too few training samples"):
        pathifier(cohort.training.take((cohort.training.y == 1) | (np.cumsum(cohort.training.y == 0) == 1)))


def test_a_curve_that_does_not_settle_is_reported(cohort, monkeypatch):
    monkeypatch.setattr(stability, "MAX_ITERATIONS", 1)
    scored = pathifier(cohort, stability="off")
    assert not scored.features["converged"].any()
    assert "still moved" in scored.steps[-1].warnings[0]


def test_inner_folds_drop_the_same_components_without_searching(cohort, monkeypatch):
    noisier_cases = (cohort.values() - 8) * (1 + 2 * cohort.y[:, None])
    scored = pathifier(cohort.with_values(noisier_cases), **QUICK)
    assert scored.features["components_dropped"].any()
    monkeypatch.setattr(stability, "draw_subsamples", None)
    for fold in inner_folds(scored.training, Context("fit-model")):
        assert fold.features["instability"].isna().all()
        assert fold.steps[-1].chosen == scored.steps[-1].chosen


def test_a_saved_chain_predicts_what_it_fitted(cli, example_files, tmp_path):
    cohort, mapped, scored, fitted, predicted = (tmp_path / f"{i}.h5ad" for i in range(5))
    files = (
        "--expression",
        example_files / "expression.tsv.gz",
        "--clinical",
        example_files / "clinical.tsv",
    )
    sets = ("--gene-sets", example_files / "go_cc.gmt", "--min-size", 20, "--max-size", 24)
    for command in [
        ("import", *files, "--outcome", "tissue", "-o", cohort),
        ("pathway-map", cohort, *sets, "-o", mapped),
        ("pathifier", mapped, "--attempts", 10, "-o", scored),
        ("fit-model", scored, "--model", "ridge", "-o", fitted),
        ("predict", cohort, "--model", fitted, "-o", predicted),
    ]:
        status, _, messages = cli(*command)
        assert status == 0, messages

    again = pathifier.apply(read(cohort), read(fitted).last_step("pathifier").state)
    np.testing.assert_allclose(again.values(), read(scored).values(), atol=1e-12)
    predictions = read(predicted).tables["predictions"]
    assert (predictions["observed"] == predictions["predicted"]).mean() > 0.95
