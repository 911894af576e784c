"""Files as format version 1 wrote them, which every later release must open and predict with.

Never rewrite one. For a new kind of step, add its pipe here and run this module to write its file.
"""

import gzip
import io
from pathlib import Path

import numpy as np
import pytest

from pathsieve import registry
from pathsieve.results.tables import table_names, table_of
from pathsieve.storage import h5ad
from pathsieve.testing.examples import run_pipe, steps_in

FOLDER = Path(__file__).parents[2] / "test-data" / "format-1"
SOURCES = {
    "binary": "simulate --design noise --samples 50 --features 20",
    "continuous": "simulate --design copy-number --samples 50 --features 20",
    "survival": "simulate --design noise --outcome-type survival --samples 50 --features 20",
    "genotypes": "simulate --design genotypes --samples 80 --features 300",
}
# name: (source, steps)
PIPES = {
    "screens": (
        "binary",
        "impute --method boosting | prefilter | pathway-map | ogs-screen | skat-test | resample | fit-model",
    ),
    "pathifier": (
        "binary",
        "resample --method aegan | normalize --method z-score | pathifier --reference none | fit-model",
    ),
    "drivers": ("continuous", "copy-number-score | fit-model --model lasso"),
    "modules": ("binary", "expression-modules"),
    "snps": ("genotypes", "snp-qc --components 2 | clump --p1 0.05 | resample | fit-model"),
    "analyses": ("survival", "prefilter --top 5 | fit-model | survival | enrich"),
    "shared": ("binary", "impute | fit-model | share"),
    "compared": ("binary", "cross-validate --steps fit-model --folds 2"),
}
MODELS = ("svm", "knn", "random-forest", "extra-trees", "gradient-boosting", "lightgbm", "mlp")  # not linear
PIPES |= {model: ("binary", f"prefilter --top 4 | fit-model --model {model} --trees 5") for model in MODELS}


def opened(name):
    return h5ad.read_stream(io.BytesIO(gzip.decompress((FOLDER / f"{name}.h5ad.gz").read_bytes())), name)


@pytest.mark.parametrize("name", PIPES)
def test_a_released_file_opens_whole_and_predicts_as_it_did(name):
    source, steps = PIPES[name]
    data = opened(name)
    assert [record.tool for record in data.steps][-1] == steps.rpartition("| ")[2].split()[0]
    assert f"pathsieve {data.steps[-1].tool}" in registry.tool("info")(data)
    assert all(len(table_of(data, table).columns) for table in table_names(data))
    if "model" in data.has:
        predicted = registry.tool("predict")(opened(source).held_out, model=data).tables["predictions"]
        column = "probability" if data.design.kind == "binary" else "predicted"
        stored = data.tables.get("predictions")
        if stored is None:  # shared, so without samples
            assert predicted[column].between(0, 1).all()
        else:
            np.testing.assert_allclose(predicted[column], stored[column], rtol=1e-6)


def test_every_kind_of_step_has_a_released_file():
    kept = {record.tool for name in PIPES for record in opened(name).steps}
    assert {name for name, tool in registry.tools().items() if tool.is_step} <= kept


if __name__ == "__main__":
    pipes = {name: f"{source} | split" for name, source in SOURCES.items()}
    pipes |= {name: f"{pipes[source]} | {steps}" for name, (source, steps) in PIPES.items()}
    for name, pipe in pipes.items():
        if not (path := FOLDER / f"{name}.h5ad.gz").exists():
            path.write_bytes(gzip.compress(h5ad.to_bytes(run_pipe(steps_in(pipe))), mtime=0))
