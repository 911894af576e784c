"""`import pathsieve`: AnnData in and out, and the tools as functions."""

import inspect
import pydoc
from dataclasses import replace

import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import pathsieve as ps
from cohorts import make_cohort
from pathsieve import registry
from pathsieve.api.functions import function_for
from pathsieve.errors import UserError

SETS = {"first": [f"g{j}" for j in range(6)], "second": [f"g{j}" for j in range(20, 30)]}


@pytest.fixture
def adata():
    cohort = make_cohort(samples=60, features=30)
    values = cohort.values()
    made = anndata.AnnData(values, cohort.samples[["y", "age", "sex"]].copy(), cohort.features[[]].copy())
    made.raw = made.copy()
    made.obsm["X_pca"] = values[:, :2].copy()
    made.obsm["notes"] = pd.DataFrame({"lab": np.repeat(["a", "b"], 30), "passed": True}, made.obs_names)
    made.varm["loadings"] = values[:3].T.copy()
    made.obsp["neighbors"] = sparse.eye(60, k=1, format="csr")
    made.layers["counts"] = sparse.csr_matrix(np.where(values > 8, values.round(), 0))
    made.var["chromosome"] = np.repeat(["1", "X"], 15)
    made.uns["mine"] = {"depth": 3}
    return made


def test_from_an_anndata_to_a_table_of_pathways_as_on_the_command_line(adata, cli, tmp_path):
    data = ps.from_anndata(adata, outcome="y", covariates=["age"])
    tested = ps.tl.pathway_test(ps.tl.pathway_map(data, gene_sets=SETS))
    table = tested.tables["pathways"]
    assert table.loc[0, ["pathway", "direction"]].tolist() == ["first", "up"]
    assert "pathways" not in data.tables

    (tmp_path / "sets.gmt").write_text("".join("\t".join([name, "", *SETS[name]]) + "\n" for name in SETS))
    data.write(tmp_path / "0")
    cli("pathway-map", tmp_path / "0", "--gene-sets", tmp_path / "sets.gmt", "-o", tmp_path / "1")
    cli("pathway-test", tmp_path / "1", "-o", tmp_path / "2")
    np.testing.assert_allclose(ps.read(tmp_path / "2").table("pathways")["p_value"], table["p_value"])


def test_what_another_program_added_survives_steps_and_files(adata, tmp_path):
    adata.obs.loc["s0003", "y"] = None
    data = ps.tl.split(ps.from_anndata(adata, outcome="y"))
    data = ps.tl.normalize(ps.tl.prefilter(data, top=10), method="z-score")
    ps.tl.resample(data, method="smote").write(tmp_path / "file")
    fitted = ps.tl.fit_model(ps.read(tmp_path / "file"))
    out, kept = fitted.to_anndata(), adata[adata.obs["y"].notna()]
    real = out[~out.obs["synthetic"]]
    assert out.n_obs > real.n_obs == 59
    np.testing.assert_array_equal(real.obsm["X_pca"], kept.obsm["X_pca"])
    np.testing.assert_array_equal(real.raw.X, kept.raw.X)
    np.testing.assert_array_equal(real.varm["loadings"], kept.varm["loadings"])
    assert real.obsm["notes"]["lab"].tolist() == kept.obsm["notes"]["lab"].tolist()
    assert (real.layers["counts"] != kept.layers["counts"]).nnz == 0
    assert (real.obsp["neighbors"] != kept.obsp["neighbors"]).nnz == 0
    assert np.isnan(out.obsm["X_pca"][-1]).all()
    assert out.var["chromosome"].tolist() == adata.var["chromosome"].tolist()
    assert out.uns["mine"] == {"depth": 3}
    assert ps.from_anndata(out).tables["predictions"].equals(fitted.tables["predictions"])

    shared = ps.tl.share(fitted).to_anndata()
    assert (list(shared.uns), list(shared.obsm), shared.raw) == (["pathsieve"], [], None)


def test_what_described_replaced_features_is_set_aside(adata, tmp_path):
    data = ps.tl.pathway_map(ps.from_anndata(adata, outcome="y"), gene_sets=SETS)
    ps.tl.pathifier(data, method="mean").write(tmp_path / "file")
    aside = ps.read(tmp_path / "file").to_anndata().uns["replaced_features"]
    assert (aside["layers"]["counts"] != adata.layers["counts"]).nnz == 0
    assert list(aside["var_names"]) == list(adata.var_names)


def test_changing_an_anndata_leaves_the_dataset_as_it_was(adata):
    data = ps.from_anndata(adata, outcome="y")
    before = data.values()
    adata.X[:] = 0
    data.to_anndata().X[:] = 0
    np.testing.assert_array_equal(data.values(), before)


def test_every_tool_shows_its_own_signature_and_help():
    assert len(dir(ps.tl)) == len(registry.tools())
    for name in dir(ps.tl):
        function, tool = getattr(ps.tl, name), registry.tool(name.strip("_").replace("_", "-"))
        assert {option.name for option in tool.parameters} < set(inspect.signature(function).parameters)
    text = pydoc.render_doc(ps.tl.prefilter, renderer=pydoc.plaintext)
    assert "top: int = 3000" in text
    assert "How many features to keep" in text


def test_mistakes_are_named_as_python_arguments(adata):
    data = ps.from_anndata(adata, outcome="y")
    with pytest.raises(TypeError, match="tpo"):
        ps.tl.prefilter(data, tpo=5)
    with pytest.raises(ps.UserError, match="`top` must be at least 0"):
        ps.tl.prefilter(data, top=-1)
    with pytest.raises(ps.UserError, match=r"tl\.pathway_map"):
        ps.tl.ogs_screen(data)


def test_synthetic_rows_never_come_back_as_patients(adata):
    balanced = ps.tl.resample(ps.from_anndata(adata, outcome="y"), method="smote").to_anndata()
    del balanced.uns["pathsieve"]  # as concatenation does
    with pytest.raises(UserError, match=r"resample.* made up"):
        ps.from_anndata(balanced, outcome="y")


def test_a_folder_lists_only_the_files_that_were_made():
    def write(context):
        """Write a file."""
        return {"made.txt": "text", "absent.txt": None}

    assert function_for(replace(registry.tool("example"), function=write))() == {"made.txt": "text"}
