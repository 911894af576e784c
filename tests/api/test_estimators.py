import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import pathsieve as ps
from cohorts import make_cohort

STEPS = "prefilter --top 10 | fit-model"


def frame_of(data):
    return pd.DataFrame(data.values(), data.samples.index, data.features.index).join(
        data.samples[["age", "sex"]]
    )


@pytest.mark.slow
@parametrize_with_checks([ps.RecipeClassifier(), ps.RecipeRegressor()])
def test_scikit_learn_s_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("kind", "steps"), [("binary", STEPS), ("binary", None), ("multiclass", STEPS), ("continuous", STEPS)]
)
def test_it_predicts_what_the_commands_do(kind, steps, cli, tmp_path):
    cohort = make_cohort(kind)
    frame, y, train = frame_of(cohort), cohort.samples["y"], slice(0, 90)
    for name, rows in (("old", train), ("new", slice(90, None))):
        frame.iloc[rows, :-2].T.to_csv(tmp_path / "e.tsv", sep="\t")
        cohort.samples.iloc[rows, :3].to_csv(tmp_path / "c.tsv", sep="\t")
        files = ["--expression", tmp_path / "e.tsv", "--clinical", tmp_path / "c.tsv", "-o", tmp_path / name]
        assert cli("import", *files, "--outcome", "y", "--covariates", "age,sex")[0] == 0
    last = tmp_path / "old"
    for number, step in enumerate((steps or "impute | fit-model --model blend").split(" | ")):
        assert cli(*step.split(), last, "--seed", 3, "-o", tmp_path / str(number))[0] == 0
        last = tmp_path / str(number)
    cli("predict", tmp_path / "new", "--model", last, "-o", tmp_path / "out")
    expected = ps.read(tmp_path / "out").tables["predictions"]

    estimator = ps.RecipeRegressor if kind == "continuous" else ps.RecipeClassifier
    model = estimator(steps, covariates=["age", "sex"], seed=3).fit(frame[train], y[train])
    if kind == "continuous":
        np.testing.assert_allclose(model.predict(frame[90:]), expected["predicted"], rtol=1e-6)
    else:
        assert model.predict(frame[90:]).tolist() == expected["predicted"].tolist()
        column = "probability" if kind == "binary" else f"probability_{model.classes_[0]}"
        np.testing.assert_allclose(model.predict_proba(frame[90:])[:, 0], expected[column], rtol=1e-5)


def test_it_works_in_pipelines_and_searches():
    cohort = make_cohort()
    x, y = cohort.values(), cohort.y.astype(int)
    pipeline = Pipeline([("scale", StandardScaler()), ("recipe", ps.RecipeClassifier())])
    grid = {"recipe__steps": ["prefilter --top 0 | fit-model", STEPS]}
    search = GridSearchCV(pipeline, grid, scoring="roc_auc", cv=2, error_score="raise").fit(x, y)
    assert search.best_params_ == {"recipe__steps": STEPS}
    assert search.best_score_ > 0.7
    balanced = make_pipeline(SMOTE(random_state=0), ps.RecipeClassifier(STEPS)).fit(x[:90], y[:90])
    rows, labels = SMOTE(random_state=0).fit_resample(x[:90], y[:90])
    alone = ps.RecipeClassifier(STEPS).fit(rows, labels)
    np.testing.assert_array_equal(balanced.predict_proba(x[90:]), alone.predict_proba(x[90:]))


def test_a_wrong_recipe_is_a_value_error():
    cohort = make_cohort(samples=40)
    with pytest.raises(ValueError, match="must end in"):
        ps.RecipeClassifier("impute").fit(cohort.values(), cohort.y)


def test_a_blank_row_gets_the_prevalence():
    cohort = make_cohort()
    model = ps.RecipeClassifier(STEPS).fit(cohort.values(), cohort.y)
    new = np.vstack([cohort.values()[:2], np.full(60, np.nan)])
    with pytest.warns(UserWarning, match="1 rows are mostly blank"):
        assert model.predict_proba(new)[2].tolist() == [0.75, 0.25]
