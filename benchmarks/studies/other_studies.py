"""Models taken from one study to another, and pooled studies.

Run `python -m benchmarks.studies.other_studies [PART ...]`, with the parts `transfers`, `case_mix`,
`pooled` and `gene_ids`. All of them take a few minutes.
"""

import sys
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from benchmarks.harness import cohort, data
from pathsieve import registry
from pathsieve.base.context import Context
from pathsieve.comparison import plan
from pathsieve.comparison.crossval import fitted_contenders
from pathsieve.comparison.validation import validated
from pathsieve.data import Dataset, Design, gene_names

TASKS = pd.read_csv(data("panel", "tasks.tsv"), sep="\t", dtype=str).set_index(["cohort", "outcome"])
ER_COHORTS = ("breast_gse1992", "breast_gse3143", "breast_gse4335")
predict, evaluate, cross_validate = map(registry.tool, ["predict", "evaluate", "cross-validate"])


@cache
def imported(name: str, outcome: str) -> Dataset:
    if "," in outcome:
        return cohort(f"panel/{name}", **dict(zip(("time", "event"), outcome.split(","), strict=True)))
    return cohort(f"panel/{name}", outcome=outcome, positive=TASKS["positive"][name, outcome])


def default_model(train: Dataset, *others: Dataset) -> tuple[plan.Comparison, Dataset]:
    """The model of `run --validate`, without the folds, which choose nothing when there is one recipe."""
    comparison = plan.comparison_for(train, Context("run"), validate=others, baselines=False)
    ((_, fitted, _),) = fitted_contenders(comparison.cohort, comparison.recipes, Context("run"))
    return comparison, fitted


def transfers() -> None:
    pairs, rows = pd.read_csv(data("panel", "external.tsv"), sep="\t"), []
    for (train, outcome, _), these in pairs.groupby(["train", "outcome", "genes"]):
        tests = [imported(name, outcome) for name in these["test"]]
        comparison, fitted = default_model(imported(train, outcome), *tests)
        tables = validated(comparison, comparison.recipes[0], fitted, Context("run"))
        metrics = tables["validation"].pivot(index="cohort", columns="metric", values="value")
        found = metrics.filter(["balanced_accuracy", "brier"]).assign(
            ours=metrics[fitted.kind.main_metric], aligned=tables["validation-cohorts"]["aligned"].to_numpy()
        )
        rows.append(these.join(found.set_axis(these.index)))
    table = pd.concat(rows).sort_index()
    print(table.drop(columns="set").round(3).to_string(index=False))
    print(f"\nmean AUC or C-index {table['ours'].mean():.3f}; plain ridge {table['ridge_auc'].mean():.3f}")
    er = table[(table["outcome"] == "er") & table["train"].isin(ER_COHORTS) & table["test"].isin(ER_COHORTS)]
    print(f"{len(er)} ER transfers:", er[["ours", "balanced_accuracy", "brier"]].mean().round(3).to_dict())


def case_mix(size: int = 30, draws: int = 5) -> None:
    """Align samples of the other ER cohorts that hold a given share of ER-negative tumours."""
    rng, rows = np.random.default_rng(0), []
    for name in ER_COHORTS:
        tests = [imported(other, "er") for other in ER_COHORTS if other != name]
        _, fitted = default_model(imported(name, "er"), *tests)
        for test in tests:
            for share in np.repeat([0, 0.1, 0.3, 0.5, 0.7, 0.9, 1], draws):
                counts = {1: round(share * size), 0: size - round(share * size)}
                chosen = [
                    rng.choice(np.flatnonzero(test.y == y), count, False) for y, count in counts.items()
                ]
                drawn = test.take(np.isin(np.arange(len(test.y)), np.concatenate(chosen)))
                result = predict(drawn, model=fitted, align="cohort")
                calls = result.tables["predictions"]["predicted"] == test.design.positive
                scores = evaluate(result).set_index("metric")["value"]
                rows.append({"share": share, "called": calls.mean(), **scores})
    shown = ["called", "roc_auc", "sensitivity", "specificity", "brier"]
    print(pd.DataFrame(rows).groupby("share")[shown].mean().round(2).to_string())


def pooled(draws: int = 5) -> None:
    """An outcome that depends on the study alone: 85% cases in two studies, and 15% in the other two."""
    base, rng, rows = cohort("panel/melanoma_pooled"), np.random.default_rng(0), []
    design = Design(outcome="made_up", kind="binary", positive="case", negative="control")
    for _ in range(draws):
        chance = dict(
            zip(base.samples["study"].unique(), rng.permutation([0.85, 0.85, 0.15, 0.15]), strict=True)
        )
        is_case = rng.random(len(base.samples)) < base.samples["study"].map(chance).to_numpy(float)
        samples = base.samples.assign(made_up=np.where(is_case, "case", "control"))
        made_up = replace(base, samples=samples, design=design)
        for folds, options in {
            "ordinary": {},
            "ordinary, batch-corrected": {"steps": "normalize --method batch --batch study | fit-model"},
            "leave a study out": {"leave_out": "study"},
        }.items():
            compared = cross_validate(made_up, baselines=False, **{"steps": "fit-model", **options})
            area = evaluate(compared).set_index("metric")["value"]["roc_auc"]
            rows.append({"folds": folds, "roc_auc": area, "named": len(compared.tables["confounding"])})
    print(pd.DataFrame(rows).groupby("folds").agg(["mean", "min", "max"]).round(2).to_string())


def gene_ids() -> None:
    """One cohort under three kinds of name, on the genes that have all three."""
    base = imported("tb_berry", "tb")
    genes = pd.read_csv(gene_names.FOLDER / "genes.tsv.gz", sep="\t", dtype=str).drop(columns="prev_symbol")
    genes = genes.dropna()[genes.dropna()["symbol"].isin(base.features.index)]
    values, samples = base.values(base.columns(genes["symbol"])), base.samples[["tb"]]
    tables = {}
    for kind, names in genes.items():
        named = Dataset.create(values, samples, pd.DataFrame(index=names.tolist()), base.design)
        tables[kind] = registry.tool("pathway-test")(registry.tool("pathway-map")(named)).tables["pathways"]
        print(f"{kind}: {len(tables[kind]):,} pathways; same table: {tables[kind].equals(tables['symbol'])}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (transfers, case_mix, pooled, gene_ids)}
    for part in sys.argv[1:] or parts:
        print(f"\n## {part}")
        parts[part]()
