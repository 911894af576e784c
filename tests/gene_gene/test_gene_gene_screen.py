from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from pathsieve.base.context import Context
from pathsieve.data import Dataset, Design, GeneSets
from pathsieve.errors import UserError
from pathsieve.folds import inner_folds
from pathsieve.storage import h5ad
from pathsieve_tools.fit_model import fit_model
from pathsieve_tools.ogs_screen import ogs_screen
from pathsieve_tools.simulate import simulate
from pathsieve_tools.skat_test import gene_gene, iteration, skat_test
from pathsieve_tools.split import split


def study(signal, kind="continuous", rows=200, draw="standard_normal", seed=0):
    """Forty genes in five pathways of eight, and an outcome that follows `signal(genes)`."""
    rng = np.random.default_rng(seed)
    genes = getattr(rng, draw)(size=(rows, 40))
    noisy = signal(genes) + rng.standard_normal(rows)
    y, design = {
        "continuous": (noisy, Design("y", "continuous")),
        "binary": (np.where(noisy > 0, "yes", "no"), Design("y", "binary", "yes", "no")),
        "survival": (np.exp(-noisy), Design("y", "survival", event="event")),
    }[kind]
    samples = pd.DataFrame({"y": y, "event": 1.0 * (rng.random(rows) < 0.8), "age": rng.normal(size=rows)})
    features = pd.DataFrame(index=[f"g{i}" for i in range(40)])
    sets = GeneSets.match({f"P{k}": features.index[8 * k : 8 * k + 8] for k in range(5)}, features.index)
    design = replace(design, covariates=("age",))
    return Dataset.create(genes, samples.rename(index=str), features, design, gene_sets=sets)


def one_pair(genes):
    return 0.5 * genes[:, :8].sum(axis=1) + 3 * genes[:, 1] * genes[:, 20]


def screened(data, **options):
    return skat_test(ogs_screen(data, folds=3), interactions="gxg", **options)


def test_the_recipe_recovers_the_papers_simulation():
    data = split(simulate(design="gxg-1", seed=2027), test_fraction=0.25)
    fitted = fit_model(screened(data, exact_sets=0), model="gridge-adaptive-lasso", inner_folds=3)
    truth = data.tables["truth"].query("kind != 'pathway'").set_index("name")["coefficient"]
    found = fitted.tables["coefficients"].set_index("term")["coefficient"]
    pairs = truth.index[truth.index.str.contains(":")]
    assert {":".join(pair) for pair in fitted.interactions} == set(pairs)
    np.testing.assert_allclose(found[pairs], truth[pairs], atol=0.5)
    assert truth.index.isin(found.index).mean() > 0.95
    assert {"P1", "P7", "P13", "P19"} <= set(fitted.selected_pathways.names)


@pytest.mark.parametrize("kind", ["continuous", "binary", "survival"])
def test_a_strong_pair_enters_alone_and_its_set_leads(kind):
    tested = screened(study(one_pair, kind, rows=300))
    assert tested.interactions == (("g1", "g20"),)
    assert tested.features.loc[["g1", "g20"], "selected"].all()
    table = tested.tables["set-tests"]
    assert table.loc[0, ["set", "size", "pairs_kept"]].tolist() == ["P0 x P2", 64, 1]
    assert table["selected"].sum() == 1
    assert table["p_value"][0] < 1e-3


def test_the_single_pass_keeps_whole_sets_and_the_first_screen():
    before = ogs_screen(study(one_pair), folds=3)
    tested = skat_test(before, interactions="gxg", iterate=False)
    assert {(f"g{a}", f"g{b}") for a in range(8) for b in range(16, 24)} <= set(tested.interactions)
    np.testing.assert_array_equal(tested.selected, before.selected)
    table = tested.tables["set-tests"]
    assert table["selected"].equals(table["score"] > table["threshold"])


def test_many_weak_pairs_enter_as_a_set_and_do_so_in_inner_folds():
    signs = np.random.default_rng(1).choice([-0.25, 0.25], (8, 8))

    def diffuse(genes):
        return 0.5 * genes[:, :8].sum(axis=1) + ((genes[:, :8] @ signs) * genes[:, 8:16]).sum(axis=1)

    tested = screened(study(diffuse, rows=400))
    assert tested.tables["set-tests"].loc[0, ["set", "pairs_kept"]].tolist() == ["P0 x P1", 64]
    assert all(len(fold.interactions) >= 64 for fold in inner_folds(tested, Context("fit-model"), 3))


@pytest.mark.slow
@pytest.mark.parametrize("draw", ["standard_normal", "lognormal"])
def test_main_effects_and_outliers_do_not_pass_for_pairs(draw):
    def main_effects(genes):
        return 2 * genes[:, :8].sum(axis=1) + 40 * (np.arange(len(genes)) == 0)

    results = [screened(study(main_effects, draw=draw, seed=seed)) for seed in range(5)]
    assert sum(len(result.tables["pairs"]) for result in results) == 0


def test_unsettled_sets_show_a_floor_and_no_p_value():
    data = study(one_pair)
    every, few = (screened(data, exact_sets=count).tables["set-tests"].set_index("set") for count in (99, 1))
    skipped = few.index[few["p_value"].isna()]
    assert len(skipped)
    assert every["p_value"].notna().all()
    assert (few["p_at_least"][skipped] <= every["p_value"][skipped]).all()
    shown = few.index.difference(skipped)
    np.testing.assert_allclose(few["p_value"][shown], every["p_value"][shown])
    assert (few["q_value"][shown] >= every["q_value"][shown] * (1 - 1e-9)).all()
    assert few["selected"].sort_index().equals(every["selected"].sort_index())


def test_the_command_agrees_with_the_reference(reference):
    table = pd.read_table(reference / "skat_interactions" / "data.tsv").rename(index=str)
    genes = table.filter(regex="^g")
    sets = GeneSets.match({"A": genes.columns[9:12], "B": genes.columns[12:20]}, genes.columns)
    design = Design("continuous", "continuous", covariates=("e1", "e2", "e3"))
    data = Dataset.create(genes.to_numpy(), table.iloc[:, :5], genes.T[[]], design, gene_sets=sets)
    tested = skat_test(data, interactions="gxg", null="covariates", weights="beta", iterate=False)
    expected = pd.read_table(reference / "skat_interactions" / "expected.tsv", index_col=[0, 1, 2])["p_exact"]
    found = tested.tables["set-tests"].set_index("set").loc["A x B"]
    assert found["p_value"] == pytest.approx(expected["continuous", "GGcross:10-12x13-20", "beta_1_25"])
    assert found["test"].startswith("joint")


def test_a_large_search_starts_from_the_selected_genes(monkeypatch):
    monkeypatch.setattr(iteration, "_FULL_SEARCH_WORK", 0)
    assert screened(study(one_pair)).interactions == (("g1", "g20"),)


@pytest.mark.parametrize(
    ("signal", "kind", "rows"),
    [
        (one_pair, "continuous", 200),
        (lambda genes: 0 * genes[:, 0], "continuous", 60),
        (lambda genes: 100 * np.sign(genes[:, 0]), "binary", 60),
        (one_pair, "continuous", 6),
    ],
    ids=["pair", "noise", "separated", "tiny"],
)
def test_any_result_can_be_saved_and_modelled(signal, kind, rows, tmp_path):
    data = study(signal, kind, rows)
    values = data.values()
    values[:, 3], values[:, 32:] = 7.0, 0.0  # a constant gene, and a constant pathway
    h5ad.write(screened(data.with_values(values)), tmp_path / "tested.h5ad")
    tested = h5ad.read(tmp_path / "tested.h5ad")
    assert tested.tables["set-tests"]["p_value"].between(1e-308, 1).all()
    assert "model" in fit_model(tested, model="gridge-adaptive-lasso", inner_folds=2).has


@pytest.mark.parametrize(("limit", "remedy"), [("_MOST_SETS", "`ogs-screen` first"), ("_MOST_WORK", "--top")])
def test_requests_past_the_limits_are_refused(limit, remedy, monkeypatch):
    monkeypatch.setattr(gene_gene, limit, 3)
    with pytest.raises(UserError, match=remedy):
        skat_test(study(one_pair), interactions="gxg")


def test_generalized_ridge_leaves_covariates_unpenalised():
    data = study(lambda genes: genes[:, :3].sum(axis=1), rows=60)
    shifted = replace(data, samples=data.samples.assign(y=data.y + 50 * data.samples["age"]))
    plain, moved = (
        fit_model(each, model="generalized-ridge").tables["coefficients"].set_index("term")["coefficient"]
        for each in (data, shifted)
    )
    assert moved["age"] - plain["age"] == pytest.approx(50)
    np.testing.assert_allclose(
        moved.filter(regex="^g").sort_index(), plain.filter(regex="^g").sort_index(), atol=1e-5
    )


def test_generalized_ridge_is_not_fooled_by_a_filter():
    from pathsieve_tools.prefilter import prefilter

    noise = simulate(design="noise", outcome_type="continuous", samples=200, features=2000)
    data = prefilter(split(noise, test_fraction=0.5), method="correlation", top=50)
    safe, published = (
        fit_model(data, model="generalized-ridge", ridge_tuning=way).last_step("fit-model").chosen["penalty"]
        for way in ("auto", "gcv")
    )
    assert safe * 100 > 5 * published  # the first is for each row


@pytest.mark.parametrize("model", ["generalized-ridge", "gridge-adaptive-lasso"])
@pytest.mark.parametrize("kind", ["binary", "survival"])
def test_the_models_extend_to_other_outcomes(model, kind):
    data = study(lambda genes: 2 * genes[:, 0] - 2 * genes[:, 1], kind)
    found = fit_model(data, model=model).tables["coefficients"].set_index("term")["coefficient"]
    assert found.filter(regex="^g").agg(["idxmax", "idxmin"]).tolist() == ["g0", "g1"]


def test_gcv_is_refused_for_other_outcomes():
    with pytest.raises(UserError, match="for continuous outcomes"):
        fit_model(study(one_pair, "binary"), model="generalized-ridge", ridge_tuning="gcv")
