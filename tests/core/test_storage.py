import io
from dataclasses import replace

import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cohorts import make_cohort
from pathsieve import registry
from pathsieve.data import Dataset, Design, Matrix
from pathsieve.errors import UserError
from pathsieve.storage import h5ad
from pathsieve.storage.packing import pack, unpack
from pathsieve.storage.tsv import to_tsv
from pathsieve.testing.examples import run_pipe, steps_in


@pytest.fixture(scope="module")
def resampled():
    pipe = "split | prefilter --top 30 | normalize --method rank | resample --method smote"
    return run_pipe(steps_in(pipe), make_cohort())


def reloaded(content):
    return h5ad.read_stream(io.BytesIO(content), "the file")


def test_anndata_opens_the_file_and_finds_the_documented_parts(resampled, tmp_path):
    h5ad.write(resampled, tmp_path / "data.dat")
    opened = anndata.read_h5ad(tmp_path / "data.dat")
    synthetic = opened.obs["synthetic"].to_numpy()
    assert opened.shape == resampled.matrix.shape
    assert synthetic.sum() == 48
    np.testing.assert_allclose(opened.obsp["mix"][synthetic] @ opened.X, opened.X[synthetic])
    assert opened.var["candidate"].sum() == 30
    assert opened.varm["gene_sets"].shape == (60, 8)
    assert opened.raw.X.shape == opened.shape
    assert opened.uns["pathsieve"]["format_version"] == 2


def test_a_file_saved_again_by_anndata_still_opens(resampled, tmp_path):
    h5ad.write(resampled, tmp_path / "ours.h5ad")
    opened = anndata.read_h5ad(tmp_path / "ours.h5ad")
    opened.obs["count"] = pd.array(range(opened.n_obs), dtype="Int64")
    with anndata.settings.override(allow_write_nullable_strings=True):
        opened.write_h5ad(tmp_path / "theirs.h5ad", compression="gzip")
    again = h5ad.read(tmp_path / "theirs.h5ad")
    np.testing.assert_array_equal(again.values(), resampled.values())
    assert [record.tool for record in again.steps] == [record.tool for record in resampled.steps]
    assert again.samples["count"].iloc[-1] == opened.n_obs - 1


def test_only_the_oldest_encodings_are_written(resampled):
    encodings = set()
    with h5py.File(io.BytesIO(h5ad.to_bytes(resampled))) as file:
        file.visititems(lambda name, element: encodings.add(element.attrs.get("encoding-type", "")))
    assert {"categorical", "string-array"} <= encodings
    assert not [encoding for encoding in encodings if "nullable" in encoding]


def test_awkward_names_and_columns_survive():
    samples = pd.DataFrame(
        {
            "PI3K/AKT": [1.5, np.nan, 2],
            "_index": ["a", None, "c"],
            "mixed": [1, "a", None],
            "nullable": pd.array([1, None, 3], dtype="Int64"),
            "nothing": [None, None, None],
        },
        index=["007", "a/b", 'é "x"'],
    )
    data = Dataset.create(np.eye(3), samples, pd.DataFrame(index=["A/B", ".", "=1"]), Design())
    again = reloaded(h5ad.to_bytes(data))
    assert again.samples.index.tolist() == samples.index.tolist()
    assert again.features.index.tolist() == ["A/B", ".", "=1"]
    assert again.samples.columns[:5].tolist() == samples.columns.tolist()
    assert again.samples["mixed"].tolist()[:2] == ["1", "a"]
    assert again.samples[samples.columns].isna().equals(samples.isna())


def test_mixed_genotypes_are_stored_as_bytes_and_read_exactly():
    pipe = "simulate --design genotypes --samples 60 --features 200 | impute | resample --method smote"
    data = run_pipe(steps_in(pipe))
    content = h5ad.to_bytes(data)
    with h5py.File(io.BytesIO(content)) as file:
        assert file["X"].dtype == np.int8
    np.testing.assert_allclose(reloaded(content).values(), data.values())
    assert (data.values()[-1] % 1 != 0).any()


def test_the_same_work_gives_the_same_bytes():
    first, second = (h5ad.to_bytes(registry.tool("split")(make_cohort(), seed=4)) for _ in range(2))
    assert first == second


@settings(max_examples=40, deadline=None, derandomize=True)
@given(place=st.floats(0, 1, exclude_max=True), bit=st.integers(0, 7))
def test_a_flipped_bit_is_refused(resampled, place, bit):
    content = bytearray(h5ad.to_bytes(resampled))
    content[8 + int(place * (len(content) - 40))] ^= 1 << bit
    with pytest.raises(UserError, match="corrupted"):
        reloaded(content)


@pytest.mark.parametrize("share", [0.001, 0.5, 0.99])
def test_a_truncated_file_is_refused(resampled, share):
    content = h5ad.to_bytes(resampled)
    with pytest.raises(UserError, match="truncated"):
        reloaded(content[: int(share * len(content))])


def test_a_newer_format_and_a_foreign_file_are_named(resampled, tmp_path):
    h5ad.write(resampled, tmp_path / "data.h5ad")
    opened = anndata.read_h5ad(tmp_path / "data.h5ad")
    with anndata.settings.override(allow_write_nullable_strings=True):
        opened.uns["pathsieve"]["format_version"] = 3
        opened.write_h5ad(tmp_path / "newer.h5ad")
        del opened.uns["pathsieve"]
        opened.write_h5ad(tmp_path / "foreign.h5ad")
    with pytest.raises(UserError, match=r"format version 3.*Upgrade"):
        h5ad.read(tmp_path / "newer.h5ad")
    with pytest.raises(UserError, match="pathsieve import"):
        h5ad.read(tmp_path / "foreign.h5ad")


def test_state_is_data_only():
    state = unpack(pack({"names": np.array(["a", None], dtype=object), "deep": [{"x": np.float32(0.5)}]}))
    assert state["names"].tolist() == ["a", None]
    assert state["deep"] == [{"x": 0.5}]
    with pytest.raises(TypeError, match="cannot be stored"):
        pack({"model": object()})


def test_formulas_stay_text_in_a_spreadsheet_and_numbers_stay_numbers():
    names = ["=1+1", "@SUM(A1)", "+cmd|x", "-2+3", " =x", "-1.5", "+", "HLA-A", 'say "a"\tb']
    table = pd.DataFrame({"=name": names, "value": -1.0})
    read = pd.read_csv(io.BytesIO(to_tsv(table)), sep="\t")
    assert read["'=name"].tolist() == [*(f"'{name}" for name in names[:5]), *names[5:]]
    assert (read["value"] == -1).all()


def test_anndata_reads_layers_and_long_tables_survive(tmp_path):
    data = make_cohort(samples=300, features=500)
    data = replace(data, matrix=Matrix.of(data.matrix.values, {"copy_number": -data.matrix.values}))
    data = data.with_tables({"long": pd.DataFrame({"x": np.arange(100_000.0), "flag": True})})
    h5ad.write(data, tmp_path / "data")
    opened, again = anndata.read_h5ad(tmp_path / "data"), h5ad.read(tmp_path / "data")
    np.testing.assert_array_equal(opened.X, data.values())
    np.testing.assert_array_equal(opened.layers["copy_number"], -data.values())
    np.testing.assert_array_equal(again.matrix.read(layer="copy_number"), -data.values())
    assert again.tables["long"].equals(data.tables["long"])
