"""`run --scored`, which merges the results of the pipeline's tasks."""

import pandas as pd
import pytest

from cohorts import make_cohort
from pathsieve import registry
from pathsieve.base.context import Context
from pathsieve.comparison import plan
from pathsieve.comparison.collect import collected
from pathsieve.errors import UserError
from pathsieve.storage import h5ad

STEPS = "fit-model --model {ridge,lda}"
cross_validate, split, fit_model = map(registry.tool, ["cross-validate", "split", "fit-model"])


@pytest.fixture(scope="module")
def cohort():
    return make_cohort(samples=60, features=12)


@pytest.fixture(scope="module")
def fitted(cohort, tmp_path_factory):
    folder = tmp_path_factory.mktemp("fits")
    paths = {(fold, model): folder / f"{fold}{model}" for fold in (2, 1) for model in ("lda", "ridge")}
    for (fold, model), path in paths.items():
        h5ad.write(fit_model(split(cohort, folds=2, fold=fold), model=model, threads=1), path)
    return paths


def collect(cohort, paths, seed=0):
    context = Context("run", seed)
    return collected(
        plan.comparison_for(cohort, context, steps=[STEPS], folds=2, baselines=False), context, paths
    )


def test_fits_in_any_order_give_the_tables_of_cross_validate(cohort, fitted):
    expected = cross_validate(cohort, steps=STEPS, folds=2, baselines=False, threads=1).tables
    tables = collect(cohort, list(fitted.values()))
    pd.testing.assert_frame_equal(tables["predictions"], expected["predictions"], check_dtype=False)
    assert tables["fits"]["recipe"].tolist() == expected["fits"]["recipe"].tolist()
    assert tables["selections"].empty


@pytest.mark.slow
@pytest.mark.parametrize(("lost", "winner"), [("ridge", "lda"), ("lda", "ridge")])
def test_a_recipe_with_a_missing_fit_cannot_win(cohort, fitted, lost, winner):
    scored = [path for fit, path in fitted.items() if fit != (1, lost)]
    files = registry.tool("run")(cohort, steps=STEPS, folds=2, baselines=False, scored=scored, threads=1)
    assert files["model.h5ad"].last_step("fit-model").options["model"] == winner
    metrics = files["metrics.tsv"]
    assert metrics["note"][metrics["steps"].str.endswith(lost)].iloc[0].startswith("failed in 1 of 2 splits")


def test_a_split_in_which_every_recipe_failed_keeps_its_errors(cohort, fitted, tmp_path):
    done = cross_validate(cohort, steps=STEPS, folds=2, baselines=False, only_split=1, threads=1)
    h5ad.write(cohort.with_tables({"fits": done.tables["fits"].assign(error="too few")}), tmp_path / "failed")
    tables = collect(cohort, [tmp_path / "failed", fitted[2, "ridge"], fitted[2, "lda"]])
    assert tables["fits"]["error"].tolist() == ["too few", "too few", "", ""]


def test_files_of_another_comparison_are_refused(cohort, fitted, tmp_path):
    with pytest.raises(UserError, match="no part of this comparison"):
        collect(cohort, list(fitted.values()), seed=1)
    h5ad.write(cohort, tmp_path / "cohort")
    with pytest.raises(UserError, match="holds no held-out results"):
        collect(cohort, [tmp_path / "cohort"])
