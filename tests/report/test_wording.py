"""What the first screen says in each situation, from made-up predictions."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from cohorts import make_cohort
from pathsieve import registry
from pathsieve.comparison.names import short_names, with_short_names
from pathsieve.comparison.verdict import COVARIATES_ONLY, rounded
from pathsieve.reporting.document import compose
from pathsieve.reporting.evidence import Analysis

MODEL, RIDGE = "impute | fit-model --model blend", "baseline: ridge"


def scored(skills, samples=400, folds=5, shift=0.0, seed=0, trained=True):
    """A comparison in which each recipe parts the classes by so many SDs, all with the same noise."""
    data = make_cohort(samples=samples, features=5, seed=seed)
    noise, fold = np.random.default_rng(seed).normal(size=samples), np.argsort(np.argsort(data.y)) % folds + 1
    place = {"repeat": 1, "fold": fold, "split": fold.astype(str)}
    rows = {"sample": data.samples.index, "group": data.samples.index, "observed": data.classes.to_numpy()}
    predictions = pd.concat(
        pd.DataFrame(
            {"recipe": recipe, **place, **rows, "probability": expit(skill * (data.y - 0.5) + noise + shift)}
        )
        for recipe, skill in skills.items()
    )
    predictions["predicted"] = np.where(predictions["probability"] > 0.5, "case", "control")
    sizes = {"test_groups": samples // folds, "train_groups": 4 * samples // folds * trained}
    fits = (
        predictions[["recipe", *place]]
        .drop_duplicates()
        .assign(**sizes, error="", warnings="", naive_error=1)
    )
    selections = pd.DataFrame(columns=["recipe", "split", "kind", "name"])
    return data.with_tables({"fits": fits, "predictions": predictions, "selections": selections})


def first_screen(*datasets):
    """The headline, and each question's reply and text, in order."""
    document = compose(Analysis(datasets), None)
    told = [
        (same[0].question, same[0].reply, " ".join(each.text for each in same)) for same in document.answers
    ]
    return document.headline, told


def test_a_perfect_score_on_a_few_samples_is_too_few_to_tell_and_says_what_to_do(capsys):
    data = scored({MODEL: 20}, samples=8, folds=1)
    headline, [(_, reply, text), *_] = first_screen(data)
    assert headline.startswith("There are too few samples to tell")
    assert reply == "Too few samples to tell"
    assert "ROC AUC is 1.00" in text
    assert "Only 8 samples were scored, 2 of them case. Use `cross-validate`" in text


@pytest.mark.parametrize(
    ("samples", "reply", "words"),
    [(1000, "No", "does not predict y"), (40, "No evidence either way", "too few samples to rule it out")],
)
def test_evidence_of_none_is_told_from_no_evidence(samples, reply, words):
    headline, answers = first_screen(scored({MODEL: -0.05}, samples, seed=1))
    assert answers[0][1] == reply
    assert words in headline


@pytest.mark.parametrize(
    ("covariates", "samples", "reply", "words"),
    [
        (0, 400, r"Yes, by 0\.3\d", r"expression data add 0\.3\d to the clinical covariates"),
        (1.5, 400, "No", "expression data add nothing to the clinical covariates"),
        (1.3, 120, "Not shown", "expression data are not shown to add"),
    ],
)
def test_the_headline_gives_the_gain_over_the_covariates(covariates, samples, reply, words):
    headline, answers = first_screen(scored({MODEL: 1.5, COVARIATES_ONLY: covariates}, samples))
    assert re.search(words, headline)
    assert re.fullmatch(reply, answers[1][1])
    assert "with the covariates alone (age, sex)" in answers[1][2]


def test_no_gain_is_claimed_over_covariates_that_are_worse_than_chance():
    headline, answers = first_screen(scored({MODEL: 0, COVARIATES_ONLY: -1}))
    assert "add" not in headline
    assert answers[1][1] == "Not shown"


def test_calls_of_one_class_lead_however_good_the_ranking():
    headline, answers = first_screen(scored({MODEL: 2}, shift=-12))
    assert headline.startswith("The calls failed: 0 of 400 held-out samples were called case.")
    assert "better than chance" not in headline
    assert answers[0][:2] == ("Can the model's calls be used?", "No")


def test_a_few_missed_samples_are_not_failed_calls():
    assert "calls failed" not in first_screen(scored({MODEL: 2}, samples=8, folds=1, shift=-12))[0]


def test_each_number_is_named():
    data = scored({MODEL: 1.5, RIDGE: 2.5})
    value = registry.tool("evaluate")(data).set_index(["steps", "metric"])["value"].map(rounded)
    text = first_screen(data)[1][0][2]
    assert f"the ROC AUC is {value[MODEL, 'roc_auc']} (95% interval" in text
    assert f"balanced accuracy is {value[MODEL, 'balanced_accuracy']}." in text
    assert f"worse than the best baseline, ridge, whose ROC AUC is {value[RIDGE, 'roc_auc']}." in text


@pytest.mark.parametrize(
    ("other", "start", "place"),
    [
        ({"skills": {MODEL: 0}}, "Validation failed in cohort 2 (ROC AUC 0.", 0),
        ({"skills": {MODEL: 2}, "shift": 12}, "Validation failed in cohort 2. The calls failed", 0),
        ({"skills": {MODEL: 3}}, "The model predicts y", -1),
    ],
)
def test_a_failed_validation_leads_and_a_good_one_is_no_rival(other, start, place):
    headline, answers = first_screen(scored({MODEL: 1.5}), scored(**other, folds=1, seed=1, trained=False))
    assert headline.startswith(start)
    assert "(ROC AUC 0.8" in headline
    assert answers[place][0] == "Does the model hold in another cohort?"


def test_confounding_leads():
    data = scored({MODEL: 2})
    headline, answers = first_screen(replace(data, samples=data.samples.assign(study=data.y)))
    assert headline.startswith("The outcome is confounded with study.")
    assert "study alone predicts y (ROC AUC 1.00)" in answers[0][2]


def test_what_each_assay_adds_is_set_against_the_others():
    data = scored({MODEL: 2, "baseline: only expression": 2, "baseline: only protein": 0})
    prediction = compose(Analysis([data]), None).sections[0]
    adds = next(table.rows for table in prediction.tables if table.title == "What each assay adds")
    assert adds["assay"].tolist() == ["expression", "protein"]
    assert [float(cell.split()[0]) for cell in adds["it adds to the rest"]] == pytest.approx(
        [0.42, 0], abs=0.06
    )


def shifted_pathway(shift):
    data = make_cohort(effect=0)
    values = data.values()
    values[:, 21:31] += shift * data.y[:, None]
    names = [*data.gene_sets.names[:3], "HALLMARK_DNA_REPAIR", *data.gene_sets.names[4:]]
    data = replace(data.with_values(values), gene_sets=replace(data.gene_sets, names=names))
    return registry.tool("pathway-test")(data)


@pytest.mark.parametrize(("shift", "direction"), [(1, "higher in case"), (-1, "lower in case")])
def test_the_headline_names_the_pathway_and_its_direction(shift, direction):
    document = compose(Analysis([shifted_pathway(shift)]), None)
    assert document.headline == f"The pathway that differs most is DNA repair (Hallmark): {direction}."
    assert set(document.answers[0][0].rows["leading genes"].iloc[0].split(", ")) < {
        f"g{j}" for j in range(21, 31)
    }


def test_a_pathways_measured_genes_are_listed():
    section = compose(Analysis([shifted_pathway(1)]), None).sections[0]
    table = next(table.rows for table in section.tables if table.title == "Their measured genes")
    assert table.iloc[0].tolist() == ["DNA repair (Hallmark)", ", ".join(f"g{j}" for j in range(21, 31))]


def test_on_noise_no_pathway_is_named_or_drawn():
    document = compose(Analysis([shifted_pathway(0)]), None)
    [[answer]] = document.answers
    assert (answer.reply, len(answer.rows)) == ("No evidence for any", 0)
    assert "does not show that none is involved" in answer.text
    assert [figure.name for figure in document.figures] == ["pca-outcome"]


def test_only_steady_choices_are_listed_and_none_is_charted_or_called_a_finding():
    data = scored({MODEL: 2})
    chosen = [(str(fold), "interaction", f"g{fold}:age") for fold in range(1, 6)]
    chosen += [(str(fold), "pathway", "set0") for fold in range(1, 6)]
    selections = pd.DataFrame(chosen, columns=["split", "kind", "name"]).assign(recipe=MODEL)
    document = compose(Analysis([data.with_tables({"selections": selections})]), None)
    section = next(section for section in document.sections if section.title == "Stability")
    assert "1 of 1 pathways and none of 5 interactions" in section.text[0]
    assert (section.tables[0].rows["name"].tolist(), section.figures) == (["set0"], [])
    assert document.answers[-1][0].reply == "Not tested"


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.737, "0.74"), (0.504, "0.504"), (-0.002, "-0.002"), (1, "1.00"), (-1e-9, "0.00"), (0.0341, "0.03")],
)
def test_rounding_keeps_the_side_of_a_limit(value, text):
    assert rounded(value) == text


def test_an_error_in_a_small_unit_is_not_rounded_to_nothing():
    assert rounded(0.000312, "rmse") == "0.000312"


def test_recipes_are_named_by_what_sets_them_apart():
    recipes = {
        "impute | resample --method none | fit-model --model ridge": "no resample",
        "impute | resample --method smote | fit-model --model ridge": "smote",
        "impute | fit-model --model ridge": "ridge",
        "snp-qc | clump | fit-model": "gwas",
        RIDGE: RIDGE,
    }
    fits = pd.DataFrame({"recipe": list(recipes), "name": ["", "", "", "gwas", ""]})
    assert short_names(fits) == recipes
    assert with_short_names(fits, fits).to_dict("list") == {
        "recipe": list(recipes.values()),
        "steps": list(recipes),
    }
