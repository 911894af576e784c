"""`plan`, whose tasks the pipeline runs."""

import json

import pandas as pd
import pytest

from cohorts import make_cohort
from pathsieve import recipes, registry
from pathsieve.base.context import Context
from pathsieve.comparison.collect import collected
from pathsieve.comparison.plan import comparison_for
from pathsieve.errors import UserError
from pathsieve.storage import h5ad

cross_validate = registry.tool("cross-validate")


@pytest.fixture(scope="module")
def cohort():
    return make_cohort(samples=60, features=12)


def plan(cohort, grid=None, **comparison):
    return json.loads(registry.tool("plan")(cohort, comparison=json.dumps(comparison), **grid or {}))


@pytest.mark.slow
def test_the_tasks_together_give_the_predictions_of_the_whole(cohort, tmp_path):
    options = {"steps": ["fit-model --model {ridge,lda}"], "test_fraction": 0.3, "repeats": 2}
    tasks = plan(cohort, **options)["tasks"]
    assert len({task["id"] for task in tasks}) == 2 * 3
    for task in tasks:
        h5ad.write(cross_validate(cohort, **options | task["options"], threads=1), tmp_path / task["id"])
    context = Context("run")
    found = collected(comparison_for(cohort, context, **options), context, list(tmp_path.iterdir()))
    expected = cross_validate(cohort, **options, threads=1).tables
    pd.testing.assert_frame_equal(found["predictions"], expected["predictions"], check_dtype=False)


def test_more_recipes_and_repeats_leave_the_earlier_tasks_as_they_were(cohort):
    before = plan(cohort, {"models": "ridge"}, baselines=False)["tasks"]
    after = plan(cohort, {"models": "lda,ridge"}, baselines=False, repeats=2, preset=["default"])["tasks"]
    assert (len(before), len(after)) == (5 * 3, 10 * 7)
    assert all(task in after for task in before)


def test_the_grid_spells_each_steps_options_and_samples_only_classes():
    grid = {"prefilter": json.dumps({"exclude": ["it's, odd"]}), "skip_skat_test": True}
    [recipe] = plan(make_cohort("continuous"), grid)["gather"]["steps"]
    [steps] = recipes.parse(recipe)
    assert [step.tool.name for step in steps] == [
        "impute",
        "prefilter",
        "pathway-map",
        "ogs-screen",
        "fit-model",
    ]
    assert steps[1].options["exclude"] == ["it's, odd"]


def test_a_recipe_that_cannot_apply_stops_the_plan(cohort):
    with pytest.raises(UserError, match="needs genotypes"):
        plan(cohort, steps=["snp-qc | fit-model"])


def test_the_tasks_take_every_option_of_run():
    of_run = {option.name for option in registry.tool("run").parameters if not option.option.for_clusters}
    assert of_run == {option.name for option in cross_validate.parameters if not option.option.for_clusters}
