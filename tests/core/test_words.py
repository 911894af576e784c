"""What steps need and make, and their roles: a plugin's own words work as the built-in ones do."""

from dataclasses import replace

import numpy as np
import pytest

from cohorts import make_cohort
from pathsieve import recipes
from pathsieve.comparison import presets
from pathsieve.comparison.plan import BASELINE, comparison_for
from pathsieve.declare import Context, step
from pathsieve.errors import UserError
from pathsieve.recipes import Step
from pathsieve.steps import Learned
from pathsieve.storage import h5ad
from pathsieve.testing.examples import run_pipe, steps_in


@step(example="baseline-correct", makes=("batches", "log_scale"))
def baseline_correct(train, context):
    """Finds batches."""
    return Learned("found", "nothing")


@step(example="by-batch", needs=("batches",))
def by_batch(train, context):
    """Uses batches."""
    return Learned("used", "nothing")


def test_a_plugin_s_word_is_kept_in_the_file_and_meets_a_later_need(tmp_path):
    data = make_cohort()
    with pytest.raises(UserError, match="by-batch needs batches"):
        by_batch(data)
    h5ad.write(baseline_correct(data), tmp_path / "file")
    assert by_batch(h5ad.read(tmp_path / "file")).steps[-1].summary == "used"


def test_baselines_take_a_plugin_s_normaliser_whatever_it_is_called():
    recipe = (Step(baseline_correct, {}), Step(by_batch, {}), Step.of("fit-model"))
    ridge = presets.baseline("ridge", recipe, make_cohort())
    assert [each.tool.name for each in ridge] == ["impute", "baseline-correct", "fit-model"]
    assert not recipes.label_of(recipe).startswith(BASELINE)


@pytest.mark.parametrize(
    ("text", "lack"),
    [("skat-test | fit-model", "covariates"), ("normalize --method cpm | fit-model", "log scale")],
)
def test_a_need_that_depends_on_options_is_checked_before_the_run(text, lack):
    data = make_cohort(covariates=())
    counts = data.with_values(np.exp(2 * data.values() - 12).round()) if "cpm" in text else data
    with pytest.raises(UserError, match=f"In the recipe .* needs .*{lack}"):
        comparison_for(counts, Context("run"), steps=[text])


def test_a_feature_named_like_a_term_changes_nothing():
    def fitted(name):
        data = make_cohort()
        data = replace(data, features=data.features.rename({"g1": name}), interactions=(("g0", "age"),))
        return run_pipe(steps_in("fit-model"), data).tables["coefficients"]["coefficient"]

    for name in ("sex=male", "sex=female", "g0:age"):
        np.testing.assert_allclose(fitted(name), fitted("g1"))
