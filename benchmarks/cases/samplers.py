"""The samplers against imbalanced-learn, from a prefiltered cohort up to genome-wide genotypes."""

from functools import partial

import numpy as np
import pandas as pd

from benchmarks.harness import Comparison, Cost, case, time_call, time_process
from pathsieve import registry
from pathsieve.data import Dataset, Design
from pathsieve.storage import h5ad


def two_classes(values, cases):
    """A dataset whose first rows are the cases."""
    status = np.where(np.arange(len(values)) < cases, "case", "control")
    samples = pd.DataFrame({"status": status}, index=[f"s{i}" for i in range(len(values))])
    features = pd.DataFrame(index=[f"f{j}" for j in range(values.shape[1])])
    return Dataset.create(values, samples, features, Design("status", "binary", "case", "control"))


def expression(rows, columns, cases):
    """Correlated features, on some of whose common factors the cases differ."""
    rng = np.random.default_rng(0)
    factors = rng.normal(size=(rows, 20))
    factors[:cases, :4] += 1
    values = factors @ rng.normal(size=(20, columns)) / 4 + rng.normal(size=(rows, columns))
    return two_classes(values, cases)


def genotypes(rows, columns, cases):
    rng = np.random.default_rng(0)
    frequencies, values = rng.uniform(0.05, 0.5, columns), np.empty((rows, columns), np.int8)
    for row in values:
        row[:] = (rng.random((2, columns), np.float32) < frequencies).sum(axis=0)
    return two_classes(values, cases)


def standardized_resample(sampler, values, y):
    from sklearn.preprocessing import StandardScaler

    return sampler.fit_resample(StandardScaler().fit_transform(values), y)


@case
def samplers(folder):
    from imblearn import combine, over_sampling, under_sampling

    peers = {
        "smote": over_sampling.SMOTE(random_state=0),
        "smote-tomek": combine.SMOTETomek(random_state=0),
        "svm-smote": over_sampling.SVMSMOTE(random_state=0),
        "adasyn": over_sampling.ADASYN(random_state=0),
        "rus": under_sampling.RandomUnderSampler(random_state=0),
        "enn": under_sampling.EditedNearestNeighbours(),
        "allknn": under_sampling.AllKNN(),
        "borderline-smote": over_sampling.BorderlineSMOTE(random_state=0),
        "smote-enn": combine.SMOTEENN(random_state=0),
        "tomek": under_sampling.TomekLinks(),
        "near-miss": under_sampling.NearMiss(),
    }
    wrapped = ("svm-smote", "borderline-smote", "smote-enn", "tomek", "near-miss")
    for rows, columns in ((500, 3000), (10_000, 300)):
        dataset = expression(rows, columns, rows // 8)
        values, repeats = dataset.values(), 3 if rows < 1000 else 1
        for method, sampler in peers.items():
            yield Comparison(
                f"resample --method {method}, {rows:,} x {columns:,}",
                time_call(partial(registry.tool("resample"), dataset, method=method, threads=1), repeats),
                "imbalanced-learn",
                time_call(partial(standardized_resample, sampler, values, dataset.y), repeats),
                target=1 / 1.5 if method in wrapped else 2,
                note="Both sides standardise first." + " Both wrap libsvm." * (method == "svm-smote"),
            )


@case
def genome_wide_resampling(folder):
    from imblearn.combine import SMOTETomek

    dataset = genotypes(1116, 400_000, 165)
    tenth = dataset.matrix.read(np.arange(40_000), dtype=np.float32)
    theirs = time_call(partial(standardized_resample, SMOTETomek(random_state=0), tenth, dataset.y), 1)
    yield Comparison(
        "SMOTE-Tomek, 1,116 x 400,000 genotypes",
        time_call(partial(registry.tool("resample"), dataset, method="smote-tomek", threads=1), 1),
        "imbalanced-learn",
        Cost(10 * theirs.seconds),
        target=5,
        note="The peer is timed on 40,000 columns and multiplied by 10: its work is linear in them.",
    )
    h5ad.write(dataset, folder / "genotypes.h5ad")
    for step, files in {
        "resample --method smote-tomek": "genotypes.h5ad -o balanced.h5ad",
        "fit-model --model svm": "balanced.h5ad -o fitted.h5ad",
    }.items():
        yield Comparison(
            f"`{step}`, 1,116 x 400,000 genotypes",
            time_process(f"pathsieve {step} {files} --threads 1", cwd=folder),
            note="The whole process, with its files. It should stay under 4 GB.",
        )
