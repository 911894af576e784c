"""Files as each format version wrote them, which every later release must open and predict with.

Never rewrite one. For a new kind of step, add its pipe to the newest version and run this module.
"""

import gzip
import io
from pathlib import Path

import numpy as np
import pytest

from pathsieve import registry
from pathsieve.results.tables import table_names, table_of
from pathsieve.storage import h5ad
from pathsieve.storage.versions import FORMAT_VERSION
from pathsieve.testing.examples import run_pipe, steps_in

FOLDER = Path(__file__).parents[2] / "test-data"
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
KEPT = {
    1: (SOURCES, PIPES),
    2: (
        {
            **{name: SOURCES[name] for name in ("binary", "genotypes")},
            "classes": "simulate --design classes --samples 70 --features 20",
            "assays": "simulate --design assays --samples 50 --features 20",
            "survival": "simulate --design survival --samples 80 --features 20",
        },
        {
            "default": ("binary", "impute | pathway-map | pathway-test | fit-model --model blend"),
            "subtypes": ("classes", "pathway-test | resample | fit-model --model lasso"),
            "proteins": ("assays", "prefilter --top 3 | fit-model --model sieve"),
            "horizon": ("survival", "fit-model"),
            "curves": ("binary", "pathifier --reference none | fit-model | share"),
            "snps": PIPES["snps"],
            "compared": PIPES["compared"],
        },
    ),
}
FILES = [(version, name) for version, (_, pipes) in KEPT.items() for name in pipes]


def path_of(version, name):
    return FOLDER / f"format-{version}" / f"{name}.h5ad.gz"


def opened(version, name):
    return h5ad.read_stream(io.BytesIO(gzip.decompress(path_of(version, name).read_bytes())), name)


@pytest.mark.parametrize(("version", "name"), FILES)
def test_a_released_file_opens_whole_and_predicts_as_it_did(version, name):
    source, steps = KEPT[version][1][name]
    data = opened(version, name)
    assert [record.tool for record in data.steps][-1] == steps.rpartition("| ")[2].split()[0]
    assert f"pathsieve {data.steps[-1].tool}" in registry.tool("info")(data)
    assert all(len(table_of(data, table).columns) for table in table_names(data))
    if "model" in data.has:
        cohort = opened(version, source).held_out
        predicted = registry.tool("predict")(cohort, model=data).tables["predictions"]
        stored = data.tables.get("predictions")
        if stored is None:  # shared, so without samples
            assert predicted["probability"].between(0, 1).all()
        else:
            numbers = stored.select_dtypes(float)
            np.testing.assert_allclose(predicted[numbers.columns], numbers, rtol=1e-6)


def test_every_kind_of_step_and_version_has_a_released_file():
    kept = {record.tool for file in FILES for record in opened(*file).steps}
    assert {name for name, tool in registry.tools().items() if tool.is_step} <= kept
    assert max(KEPT) == FORMAT_VERSION


if __name__ == "__main__":
    sources, chains = KEPT[FORMAT_VERSION]
    pipes = {name: f"{source} | split" for name, source in sources.items()}
    pipes |= {name: f"{pipes[source]} | {steps}" for name, (source, steps) in chains.items()}
    for name, pipe in pipes.items():
        if not (path := path_of(FORMAT_VERSION, name)).exists():
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(gzip.compress(h5ad.to_bytes(run_pipe(steps_in(pipe))), mtime=0))
