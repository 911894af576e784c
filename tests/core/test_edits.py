"""A file that was edited with anndata either works, or gets one message."""

import anndata
import numpy as np
import pytest
from scipy import sparse

from cohorts import make_cohort
from pathsieve import registry
from pathsieve.errors import UserError
from pathsieve.storage import h5ad
from pathsieve.testing.examples import run_pipe, steps_in

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
COHORT = make_cohort(samples=60, features=20)


@pytest.fixture
def edited(tmp_path):
    def read(pipe, edit):
        h5ad.write(run_pipe(steps_in(pipe), COHORT), tmp_path / "ours")
        adata = anndata.read_h5ad(tmp_path / "ours")
        result = edit(adata)
        with anndata.settings.override(allow_write_nullable_strings=True):
            (adata if result is None else result.copy()).write_h5ad(tmp_path / "theirs")
        return h5ad.read(tmp_path / "theirs")

    return read


def setting(slot, key, value):
    return lambda adata: getattr(adata, slot).__setitem__(key, value(adata))


def joined(adata, **options):
    return anndata.concat([adata[:9], adata[9:]], **options)


@pytest.mark.parametrize(
    ("edit", "rows", "columns"),
    [
        (lambda adata: adata[10:], slice(10, None), slice(None)),
        (lambda adata: adata[::-1, :12], slice(None, None, -1), slice(12)),
        (lambda adata: joined(adata, merge="first", uns_merge="first"), slice(None), slice(None)),
        (setting("layers", "counts", lambda adata: sparse.csr_matrix(adata.X)), slice(None), slice(None)),
        (lambda adata: setattr(adata, "X", sparse.csr_matrix(adata.X)), slice(None), slice(None)),
    ],
)
def test_before_any_learning_an_edit_works(edited, edit, rows, columns):
    data = edited("split", edit)
    np.testing.assert_array_equal(data.values(), COHORT.values()[rows, columns])
    np.testing.assert_array_equal(data.y, COHORT.y[rows])
    assert len(registry.tool("fit-model")(data).tables["predictions"]) == len(data.held_out.samples) > 0


@pytest.mark.parametrize(
    ("pipe", "edit", "message"),
    [
        (
            "split | prefilter",
            setting("obs", "split", lambda adata: np.repeat(["test", "train"], 30)),
            "held-out",
        ),
        ("prefilter", setting("obs", "y", lambda adata: adata.obs["y"].to_numpy()[::-1]), "its outcomes"),
        ("split | fit-model", lambda adata: adata[adata.obs["sex"] == "male"], "its samples"),
        ("fit-model", lambda adata: adata[:, :5], "its features"),
        ("split", lambda adata: adata.obs.__delitem__("age"), "sample column 'age'"),
        ("split", lambda adata: setattr(adata, "var_names", ["g0", *adata.var_names[:-1]]), "named 'g0'"),
        ("split", lambda adata: adata.X.__setitem__((0, 2), np.inf), "'g2' hold infinite"),
        (
            "split",
            setting("obs", "y", lambda adata: adata.obs["y"].where(adata.obs["age"] > 50)),
            "no usable 'y'",
        ),
        ("split", lambda adata: joined(adata, uns_merge="first"), r"lost var\['eligible'\].*merge='same'"),
        ("split", joined, "pathsieve import"),
    ],
)
def test_an_edit_that_would_give_wrong_results_is_named(edited, pipe, edit, message):
    with pytest.raises(UserError, match=message):
        edited(pipe, edit)


def test_a_fitted_file_takes_annotations(edited):
    data = edited("split | impute | fit-model", setting("obs", "site", lambda adata: "north"))
    assert registry.tool("evaluate")(data)["value"].notna().any()
