"""How often `pathway-test` rejects a true null at 5%, on real expression and covariates.

Run `python -m benchmarks.studies.pathway_test_level [REPLICATES]`.
"""

import sys
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit

from benchmarks.harness import cohort, data
from pathsieve import registry
from pathsieve.data import Covariates, Dataset, Design
from pathsieve.stats.scaling import standardized

KINDS = {"binary": {"positive": "yes", "negative": "no"}, "continuous": {}, "survival": {"event": "event"}}
COHORTS = {
    "gse25066": ("gse25066", "response", "age,er"),
    "colon_cptac": ("panel/colon_cptac", "msi", "age,sex"),
}


def with_outcome(base: Dataset, kind: str, signal: np.ndarray, rng: np.random.Generator) -> Dataset:
    time, end = rng.exponential(np.exp(-signal)), rng.exponential(0.7, len(signal))
    outcome = {
        "binary": np.where(rng.random(len(signal)) < expit(signal - 1.3), "yes", "no"),
        "continuous": signal + rng.normal(size=len(signal)),
        "survival": np.minimum(time, end),
    }[kind]
    design = Design("y", kind, covariates=base.design.covariates, **KINDS[kind])
    return replace(base, samples=base.samples.assign(y=outcome, event=1.0 * (time < end)), design=design)


def rejections(base: Dataset, kind: str, rng: np.random.Generator) -> list[float]:
    """The covariates alone act on one outcome. On another, for the interactions, a pathway does too."""
    covariates = 0.5 * standardized(Covariates.learn(base).encode(base)).sum(axis=1)
    members = base.pathways.members[rng.integers(len(base.pathways))]
    pathway = standardized(standardized(base.values(members)).mean(axis=1, keepdims=True))[:, 0]
    null, additive = (
        registry.tool("pathway-test")(with_outcome(base, kind, signal, rng), threads=1).tables
        for signal in (covariates, covariates + pathway)
    )
    columns = [null["pathways"][name] for name in ("p_value", "mixed_p", "competitive_p")]
    columns.append(null["genes"]["p_value"])
    untested = pd.DataFrame({"p_value": []})  # with a warning, which says why
    columns += [each.get("pathway-interactions", untested)["p_value"] for each in (null, additive)]
    return [(column.dropna() < 0.05).mean() for column in columns]


def main(replicates: int = 50) -> None:
    rng = np.random.default_rng()
    heads = "cohort | outcome | p_value | mixed_p | competitive_p | genes | interactions | with a main effect"
    print(f"| {heads} |\n" + "| --- " * 8 + "|")
    for name, (folder, outcome, covariates) in COHORTS.items():
        base = registry.tool("impute")(cohort(folder, outcome=outcome, covariates=covariates))
        base = registry.tool("pathway-map")(base, gene_sets=data("genesets", "go_cc.gmt"))
        for kind in KINDS:
            rates = pd.DataFrame([rejections(base, kind, rng) for _ in range(replicates)])
            cells = [
                f"{rate:.1%} ± {error:.1%}" for rate, error in zip(rates.mean(), rates.sem(), strict=True)
            ]
            print(f"| {name} | {kind} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
