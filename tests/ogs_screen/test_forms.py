"""What the standard screen does and the published one does not."""

from dataclasses import replace

import numpy as np
import pytest

from cohorts import make_cohort
from pathsieve import registry
from pathsieve.base.context import Context
from pathsieve.data import Design, GeneSets
from pathsieve.folds import inner_folds
from pathsieve.modeling import screening


def run(tool, data, **options):
    return registry.tool(tool)(data, threads=1, **options)


def selected(screened):
    return screened.tables["pathways"].query("selected")["pathway"].tolist()


@pytest.mark.slow
def test_a_filter_does_not_make_noise_look_predictive():
    cohorts = [make_cohort(features=400, effect=0, seed=seed, covariates=()) for seed in range(4)]
    filtered = [run("prefilter", data, top=80) for data in cohorts]
    assert sum(bool(selected(run("ogs-screen", data, folds=5))) for data in filtered) <= 1
    assert all(selected(run("ogs-screen", data, folds=5, form="published")) for data in filtered)


def test_a_large_coexpressed_pathway_enters_through_its_mean():
    data, rng = make_cohort("continuous", features=200, effect=0), np.random.default_rng(1)
    values, activity, names = data.values(), rng.normal(size=120), data.features.index
    values[:, :100] += activity[:, None]
    sets = {"large": names[:100]} | {f"small {i}": rng.choice(names, 5) for i in range(30)}
    data = replace(
        data.with_values(values),
        samples=data.samples.assign(y=data.y + activity),
        gene_sets=GeneSets.match(sets, names),
    )
    assert selected(run("ogs-screen", data))[0] == "large"
    assert "large" not in selected(run("ogs-screen", data, form="published"))


def test_a_pathway_that_a_filter_cut_short_still_enters_and_gives_its_candidates():
    data = make_cohort("continuous", samples=200, effect=0)
    data = replace(
        data,
        samples=data.samples.assign(y=data.y + data.values()[:, :10].sum(axis=1)),
        gene_sets=replace(data.gene_sets, min_size=5),
    )
    left = ~np.isin(np.arange(60), np.arange(3, 10))
    screened = run("ogs-screen", replace(data, features=data.features.assign(candidate=left, selected=left)))
    assert "set0" not in screened.pathways.names and selected(screened)[0] == "set0"
    assert screened.selected[:3].tolist() == [0, 1, 2] and left[screened.selected].all()


def test_means_are_screened_where_the_filter_leaves_no_set_large_enough():
    data = make_cohort()
    filtered = run("prefilter", replace(data, gene_sets=replace(data.gene_sets, min_size=4)), top=4)
    assert not all(len(fold.pathways) for fold in inner_folds(filtered, Context("ogs-screen"), 10))
    assert selected(run("ogs-screen", filtered))[0] == "set0"


@pytest.mark.parametrize("form", ["standard", "published"])
def test_each_of_many_classes_gets_its_own_pathway(form):
    data = make_cohort(samples=240, effect=0)
    values, codes = data.values(), np.arange(240) % 3
    for code, start in enumerate((3, 24, 45)):
        values[codes == code, start : start + 4] += 1.2
    design = Design("y", "multiclass", classes=("a", "b", "c"))
    samples = data.samples.assign(y=np.take(design.classes, codes))
    screened = run(
        "ogs-screen", replace(data.with_values(values), samples=samples, design=design), form=form, folds=3
    )
    for each in (screened, inner_folds(screened, Context("fit-model"), 2)[0]):
        first = each.tables["pathways"].groupby("class")["pathway"].first()
        assert first.to_dict() == {"a": "set0", "b": "set3", "c": "set6"}
        assert {3, 24, 45} <= set(each.selected)


def test_the_screen_keeps_earlier_tests_beside_its_selection():
    tested = run("pathway-test", make_cohort())
    before, after = (
        each.tables["pathways"].set_index("pathway") for each in (tested, run("ogs-screen", tested))
    )
    assert after["p_value"].to_dict() == before["p_value"].to_dict() and after["selected"]["set0"]


def test_a_large_cohort_is_validated_on_a_few_of_its_folds(monkeypatch):
    counts, cross_validate = [], screening.cross_validate

    def counting(design, y, kind, folds, **options):
        counts.append(len(folds))
        return cross_validate(design, y, kind, folds, **options)

    monkeypatch.setattr(screening, "cross_validate", counting)
    data = make_cohort("continuous", samples=3000, features=17)
    assert [selected(run("ogs-screen", data, form=form))[0] for form in ("standard", "published")] == [
        "set0"
    ] * 2
    assert counts == [3, 10]
