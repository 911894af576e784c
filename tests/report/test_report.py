import re
import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from cohorts import make_cohort
from pathsieve import registry
from pathsieve.base.context import Context
from pathsieve.reporting import fonts
from pathsieve.reporting.document import compose
from pathsieve.reporting.evidence import Analysis
from pathsieve.reporting.files import report_files
from pathsieve.stats.kaplan_meier import kaplan_meier
from pathsieve.stats.metrics import calibration_intercept
from pathsieve.testing.examples import example_folder, example_steps, run_pipe, steps_in

report, cross_validate, evaluate = map(registry.tool, ["report", "cross-validate", "evaluate"])
MARKUP = "<img src=x onerror=\"document.title='run'\"> & $\\frac$"


@pytest.fixture(scope="module")
def story():
    """A comparison and its final model, with markup in the names of a gene, a pathway and a class."""
    data = make_cohort(features=31)
    data = replace(
        data,
        features=data.features.rename(index={"g0": f"gene {MARKUP}"}),
        gene_sets=replace(data.gene_sets, names=[f"set {MARKUP}", *data.gene_sets.names[1:]]),
        samples=data.samples.replace({"y": {"case": f"class {MARKUP}"}}),
        design=replace(data.design, positive=f"class {MARKUP}"),
    )
    steps = "ogs-screen --folds 3 | resample --method smote | fit-model --inner-folds 2"
    final = run_pipe(steps_in(steps), replace(data, interactions=(("g1", "age"), ("g2", "g3"))))
    return cross_validate(data, steps=steps, folds=3), final


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not shutil.which("chromium"):
        pytest.skip("needs chromium")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)


def document_of(*datasets):
    return compose(Analysis(datasets), None)


def table_in(document, title):
    return next(
        table.rows for part in document.sections for table in part.tables if table.title.startswith(title)
    )


def figures_in(page):
    return re.findall(r'<img alt="([^"]*)"', page.decode())


@pytest.mark.slow
def test_in_a_browser_the_page_is_offline_complete_and_leaves_names_as_text(story, browser, tmp_path):
    (tmp_path / "report.html").write_bytes(report(*story))
    page, requests, errors = browser.new_page(viewport={"width": 400, "height": 800}), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: errors.append(message.text))
    page.goto((tmp_path / "report.html").as_uri())

    assert [url for url in requests if not url.startswith("data:")] == [page.url]
    assert errors == []
    assert page.title() == "pathsieve report: y"
    assert f"(class {MARKUP} against control)" in page.inner_text(".headline")
    assert page.locator("h2").all_inner_texts()[:3] == ["Prediction", "Pathway screen", "Resampling"]
    drawn = page.eval_on_selector_all("img", "all => all.filter(i => i.naturalWidth > 0).map(i => i.alt)")
    assert len(drawn) == page.locator("img").count()
    wanted = ["ROC curve", "Precision-recall curve", "Calibration", "Decision curve", "Selection path"]
    wanted += [
        "Largest weights",
        "Interaction network",
        "Real and synthetic rows",
    ]
    assert set(wanted) <= set(drawn)
    assert page.evaluate("document.documentElement.scrollWidth") <= 400

    auc = evaluate(story[0]).query("metric == 'roc_auc'")["value"].iloc[0]
    assert f"ROC AUC is {auc:.2f}" in page.inner_text("#finding")
    effects = page.locator("details", has_text="Effects in the data's own units")
    effects.locator("summary").click()
    assert f"gene {MARKUP}" in effects.inner_text()
    assert "doi:10.3390/math12142209" in page.inner_text("main")
    assert "| pathsieve" not in page.inner_text(".headline")
    assert "pathsieve cross-validate --steps" in page.inner_text("pre")


@pytest.mark.slow
def test_the_pdf_has_pages_and_is_chosen_by_its_name(story, cli, tmp_path):
    from pathsieve.storage import h5ad

    h5ad.write(story[1], tmp_path / "final")
    assert cli("report", tmp_path / "final", "-o", tmp_path / "report.pdf")[0] == 0
    content = (tmp_path / "report.pdf").read_bytes()
    assert content.startswith(b"%PDF")
    assert len(re.findall(rb"/Type /Page\b", content)) >= 2


def test_a_model_that_was_never_tested_makes_no_claim(story):
    document = document_of(story[1])
    assert document.headline == "How well this model predicts has not been measured."
    assert "Prediction" not in [section.title for section in document.sections]


@pytest.mark.parametrize(
    ("kind", "figure"),
    [
        ("continuous", "Predicted against observed"),
        ("survival", "Survival by predicted risk"),
        ("multiclass", "Confusion matrix"),
    ],
)
def test_other_outcomes_get_their_own_figure(kind, figure):
    assert figure in figures_in(report(run_pipe(steps_in("split | fit-model"), make_cohort(kind))))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("tool", "then", "wanted"),
    [
        ("survival", "", ["Survival by G1"]),
        ("enrich", "", ["Enriched gene sets"]),
        ("pathifier", "", ["Pathway scores", "Most deregulated pathways", "A curve with its samples"]),
        ("clump", "", ["Manhattan plot", "QQ plot"]),
        (
            "copy-number-score",
            "| fit-model --model lasso",
            ["Driver genes", "Selected against dropped genes"],
        ),
        ("expression-modules", "", []),
    ],
)
def test_each_analysis_has_its_section(tool, then, wanted):
    declared = registry.tool(tool)
    with example_folder():
        page = report(run_pipe(example_steps(declared, f"{declared.example} {then}")))
    assert set(wanted) <= set(figures_in(page))
    assert b"Other results" not in page


def test_a_table_that_no_section_knows_is_still_shown():
    page = report(make_cohort().with_tables({"from-a-plugin": pd.DataFrame({"answer": ["forty-two"]})}))
    assert b"<td>forty-two</td>" in page


def test_the_title_and_cohort_are_those_that_the_verdict_is_about(story):
    other = make_cohort(samples=70)
    other = replace(
        other, samples=other.samples.rename(columns={"y": "z"}), design=replace(other.design, outcome="z")
    )
    document = document_of(story[0], run_pipe(steps_in("impute | pathifier --method mean"), other))
    assert document.title == "pathsieve report: y"
    assert "had 120 samples" in document.cohort


def test_sets_that_could_not_be_tested_are_not_shown_as_plain_negatives():
    data = make_cohort()
    page = report(registry.tool("skat-test")(data.with_values(data.values() + 5 * data.y[:, None]))).decode()
    assert "Sets with no p-value were not tested: main effects separate the classes" in page


@pytest.mark.slow
def test_each_figure_is_a_vector_file_beside_the_numbers_that_it_shows(story):
    files = report_files(story, Context("run"))
    names = {name.removesuffix(".svg") for name in files if name.endswith(".svg")}
    assert names == {name.removesuffix(".tsv") for name in files if name.endswith(".tsv")}
    assert len(names) == len(figures_in(files["report.html"]))
    labels = {text for name in names for text in ElementTree.fromstring(files[f"{name}.svg"]).itertext()}
    assert {"covariates only", "1 - specificity"} <= labels


def test_the_curves_are_those_of_the_predictions(story):
    rows = {figure.name: figure.rows for figure in document_of(*story).figures}
    area = evaluate(story[0]).query("metric == 'roc_auc'").set_index("recipe")["value"]
    roc = rows["roc"].query("curve == 'covariates only'")
    drawn = np.trapezoid(roc["sensitivity"], roc["1 - specificity"])
    assert drawn == pytest.approx(area["baseline: covariates only"], abs=0.005)

    own = story[0].tables["predictions"].query("not recipe.str.startswith('baseline')")
    is_case = own["observed"][own["probability"] >= 0.2] != "control"
    benefit = rows["decision-curve"].query("curve == 'the model' and threshold == 0.2")["net benefit"]
    assert benefit.item() == pytest.approx((is_case.sum() - (~is_case).sum() / 4) / 120)


def test_kaplan_meier_gives_the_textbook_curve():
    # R: summary(survfit(Surv(time, status) ~ 1, aml, subset = x == "Maintained"))
    time = np.array([9, 13, 13, 18, 23, 28, 31, 34, 45, 48, 161.0])
    curve = pd.DataFrame(kaplan_meier(time, np.array([1, 1, 0, 1, 1, 0, 1, 1, 0, 1, 0]))).set_index("time")
    assert curve.loc[23, ["at_risk", "survival", "low", "high"]].tolist() == pytest.approx(
        [7, 0.614, 0.3769, 0.999], abs=1e-3
    )
    assert curve["censored"].sum() == 4


def test_the_methods_are_sentences_with_this_runs_numbers_and_no_flags(story):
    methods = next(section for section in document_of(*story).sections if section.title == "Methods")
    [text] = methods.text
    added = story[1].samples["synthetic"].sum()
    assert f"balanced by SMOTE, which added {added} synthetic ones" in text
    assert "by 3-fold cross-validation" in text
    assert not re.search(r"--|`| \| ", text)
    cited = {number for group in re.findall(r"\[([\d, ]+)\]", text) for number in group.split(", ")}
    assert cited == {str(number + 1) for number in range(len(methods.points))}


def test_a_covariates_effect_names_its_reference_level(story):
    commonest, other = story[1].real.samples["sex"].value_counts().index
    assert (
        f"sex {other} against {commonest}"
        in table_in(document_of(story[1]), "The covariates")["comparison"].tolist()
    )


def test_the_cohort_is_described_by_outcome_with_its_gaps():
    data = make_cohort()
    data = replace(
        data,
        samples=data.samples.assign(
            age=data.samples["age"].mask(np.cumsum(data.y) * data.y == 1), batch=["a", "b"] * 60
        ),
    )
    flow = pd.DataFrame({"reason": ["in the file", "outcome missing"], "samples": [127, 7]})
    document = document_of(data.with_tables({"sample-flow": flow}))
    table = table_in(document, "Characteristics").set_index("")
    assert table.loc["age: missing"].to_dict() == {"all": "1", "case": "1", "control": "0"}
    assert table.loc["age", "control"].startswith(f"{data.samples['age'][data.y == 0].median():.3g} (")
    assert table_in(document, "Samples in and out")["samples"].tolist() == [127, 7, 120]
    assert [figure.name for figure in document.figures] == ["pca-outcome", "pca-batch"]


def test_letters_that_no_font_has_are_spelled_out_in_the_pdf_and_never_boxes(monkeypatch):
    if not shutil.which("pdftotext"):
        pytest.skip("needs poppler")
    monkeypatch.setattr(fonts.font_manager, "findSystemFonts", list)
    data, context = make_cohort(), Context("report")
    data = replace(
        data,
        samples=data.samples.replace({"y": {"case": "病例"}}),
        design=replace(data.design, positive="病例"),
    )
    files = report_files([data], context)
    text = subprocess.run(["pdftotext", "-", "-"], input=files["report.pdf"], capture_output=True).stdout
    assert text.count(b"<75C5><4F8B>") == 4  # the first line, the table, the legend and the methods
    assert "Noto Sans CJK" in context.warnings[0]
    assert "病例" in files["figures/pca-outcome.svg"].decode()


def test_an_installed_font_supplies_the_letters_that_the_usual_one_lacks(monkeypatch):
    installed = fonts.font_manager.findfont("STIXGeneral")
    monkeypatch.setattr(fonts.font_manager, "findSystemFonts", lambda: [installed])
    assert fonts.fonts_for("aの病") == (["STIXGeneral"], {"病"})


@pytest.mark.slow
def test_a_risk_scores_hazard_ratio_is_given_alone_and_adjusted():
    from statsmodels.duration.hazard_regression import PHReg

    fitted = run_pipe(steps_in("split | fit-model"), make_cohort("survival", covariates=["age"]))
    test, risk = fitted.held_out, fitted.tables["predictions"]["predicted"].to_numpy()
    terms = np.column_stack([risk / risk.std(), test.samples["age"]])
    fits = [PHReg(test.y[:, 0], terms[:, :count], test.y[:, 1]).fit() for count in (1, 2)]
    table = table_in(document_of(fitted), "Hazard ratio")
    assert table["adjusted for"].tolist() == ["nothing", "age"]
    expected = np.exp([[fit.params[0], *fit.conf_int()[0]] for fit in fits])
    np.testing.assert_allclose(table[["hazard ratio", "low", "high"]], expected, rtol=2e-3)


@pytest.mark.slow
def test_credible_groups_lead_unless_the_features_were_chosen_by_the_outcome():
    data = make_cohort(samples=200, features=200, effect=0)
    values = data.values()
    values[:, 21:31] -= 0.5 * data.y[:, None]
    data = data.with_values(values)
    document = document_of(run_pipe(steps_in("pathway-test | fit-model --model sieve"), data))
    assert "set3 carries signal that nothing else explains: lower in case." in document.headline
    assert document.answers[-1][0].reply == "1 singled out"
    filtered = document_of(run_pipe(steps_in("prefilter --top 50 | fit-model --model sieve"), data))
    assert "set3" not in filtered.headline


@pytest.mark.slow
def test_a_model_shared_without_its_patients_has_a_report():
    fitted = run_pipe(steps_in("impute | pathway-test | fit-model --model blend | share"), make_cohort())
    assert "Largest weights" in figures_in(report(fitted))


def test_the_calibration_intercept_is_that_of_a_logistic_model_with_an_offset():
    # R: coef(glm(y ~ offset(qlogis(p)), binomial))
    y, p = np.array([1, 0, 1, 1, 0, 1]) == 1, np.array([0.2, 0.1, 0.6, 0.5, 0.4, 0.9])
    assert calibration_intercept(y, p, np.arange(6))[0] == pytest.approx(1.219114, abs=1e-6)
