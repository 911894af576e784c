"""Level and power of `skat-test` on real expression, age and ER status, with simulated outcomes.

Run `python -m benchmarks.studies.set_test_level [REPLICATES]`.
"""

import sys
from dataclasses import replace

import numpy as np
from scipy.special import expit

from benchmarks.harness import cohort, data
from pathsieve import registry
from pathsieve.data import Dataset, Design

STEPS = {
    "binary": [(), ("ogs-screen",)],
    "continuous": [(), ("ogs-screen",)],
    "survival": [(), ("ogs-screen",)],
}


def standard(values: np.ndarray) -> np.ndarray:
    return (values - values.mean(axis=0)) / values.std(axis=0)


def simulated(base: Dataset, kind: str, interaction: float, seed: int) -> tuple[Dataset, str]:
    """Three small sets have main effects, and the first of them may interact with ER status."""
    rng = np.random.default_rng(seed)
    small = [i for i, members in enumerate(base.pathways.members) if len(members) <= 30]
    causal = rng.choice(small, 3, replace=False)

    def effect(sets: np.ndarray) -> np.ndarray:
        genes = standard(base.values(np.concatenate([base.pathways.members[i] for i in sets])))
        return standard(genes @ rng.normal(size=genes.shape[1]))

    age, er = (
        standard(base.samples["age"].to_numpy(float)),
        standard((base.samples["er"] == "P").to_numpy(float)),
    )
    signal = 1.5 * effect(causal) + 0.3 * age - 0.5 * er + interaction * effect(causal[:1]) * er
    time, end = rng.exponential(np.exp(-signal)), rng.exponential(size=len(signal))
    outcome = {
        "binary": np.where(rng.random(len(signal)) < expit(signal - 1.9), "yes", "no"),
        "continuous": signal + rng.normal(size=len(signal)),
        "survival": np.minimum(time, end),
    }[kind]
    labels = {"binary": {"positive": "yes", "negative": "no"}, "survival": {"event": "event"}}.get(kind, {})
    design = Design("y", kind, covariates=("age", "er"), **labels)
    samples = base.samples.assign(y=outcome, event=1.0 * (time < end))
    return replace(base, samples=samples, design=design), base.pathways.names[causal[0]]


def tested(dataset: Dataset, steps: tuple[str, ...] = (), **options: str):
    for name in steps:
        dataset = registry.tool(name)(dataset, threads=1, form="published")
    return registry.tool("skat-test")(dataset, threads=1, **options).tables["set-tests"].set_index("set")


def row(kind: str, what: str, tables: list) -> None:
    """Sets share genes, so the standard error treats each replicate as one cluster."""
    hits, sizes = np.array([[(table["p_value"] < 0.05).sum(), len(table)] for table in tables]).T
    rate = hits.sum() / sizes.sum()
    error = np.linalg.norm(hits - rate * sizes) / sizes.sum()
    selecting = np.mean([table["selected"].any() for table in tables])
    selected = sum(table["selected"].sum() for table in tables) / sizes.sum()
    figures = f"{sizes.mean():.0f} | {rate:.1%} | {error:.1%} | {selected:.1%} | {selecting:.0%}"
    print(f"| {kind} | {what} | {figures} |", flush=True)


def main(replicates: int = 30) -> None:
    base = registry.tool("impute")(cohort("gse25066", outcome="response", covariates="age,er"))
    base = registry.tool("pathway-map")(base, gene_sets=data("genesets", "go_cc.gmt"), max_size=100)
    print("| outcome | case | sets | p < 0.05 | SE | selected | runs selecting any |\n" + "| --- " * 7 + "|")
    for kind, chains in STEPS.items():
        nulls = [simulated(base, kind, 0.0, seed)[0] for seed in range(replicates)]
        for steps in chains:
            what = "after the published screen" if steps else "all sets"
            row(kind, what, [tested(dataset, steps) for dataset in nulls])
        row(kind, "`--null covariates`", [tested(dataset, null="covariates") for dataset in nulls])
        cases = [simulated(base, kind, 0.75, 1000 + seed) for seed in range(replicates)]
        row(kind, "a set that interacts", [tested(dataset).loc[[name]] for dataset, name in cases])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
