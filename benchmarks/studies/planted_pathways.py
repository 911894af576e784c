"""Which methods name the pathways that were planted, and which name pathways when none was.

Run `python -m benchmarks.studies.planted_pathways`; `--help` shows how to run a part. It draws a fresh seed
and prints it. The peers need an Rscript with limma and GSVA.
"""

import argparse
import secrets
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.studies.planted import GENES, SIGNALS, Cohort
from pathsieve import registry
from pathsieve.data import Dataset
from pathsieve_tools.pathway_test.pathways import differs

# A method's answer: what it names, each as a set of pathways, and its ranking.
Answer = tuple[str, list[set[str]], list[set[str]]]


def run(tool: str, data: Dataset, **options: object) -> Dataset:
    return registry.tool(tool)(data, threads=1, **options)


def names(table: pd.DataFrame) -> list[set[str]]:
    """A row also stands for the sets that have the same genes."""
    return [{name, *same.split("; ")} for name, same in zip(table["pathway"], table["same_as"], strict=True)]


def sieve(data: Dataset) -> Iterator[Answer]:
    tables = run("fit-model", data, model="sieve").tables
    groups = tables["credible-groups"].query("kind == 'pathway'").groupby("credible_group")["name"]
    ranked = tables["pathways"].sort_values("probability", ascending=False, kind="stable")
    yield "sieve", [set(members) for _, members in groups], names(ranked)


def pathway_test(data: Dataset) -> Iterator[Answer]:
    tested = run("pathway-test", data).tables["pathways"]
    yield "pathway-test", names(tested[differs(tested)]), names(tested)
    standing_out = tested.sort_values("competitive_p")
    yield "its competitive test", names(standing_out.query("competitive_q <= 0.05")), names(standing_out)


def screen(data: Dataset, form: str) -> Iterator[Answer]:
    screened = run("ogs-screen", run("prefilter", data, top=GENES // 4), form=form)
    selected = names(screened.tables["pathways"].query("selected"))
    yield f"{form} screen", selected, selected


OURS = {
    "sieve": sieve,
    "pathway-test": pathway_test,
    "screen": partial(screen, form="standard"),
    "published": partial(screen, form="published"),
}


def peers_answers(cohort: Cohort, outcomes: list[np.ndarray]) -> Iterator[tuple[int, Answer]]:
    data = cohort.dataset
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        pd.DataFrame(data.values().T, data.features.index).to_csv(folder / "values.tsv", sep="\t")
        np.savetxt(folder / "outcomes.tsv", outcomes, "%d", "\t")
        (folder / "sets.txt").write_text(
            "".join(" ".join(map(str, own + 1)) + "\n" for own in data.pathways.members)
        )
        subprocess.run(["Rscript", Path(__file__).with_name("pathway_peers.R")], cwd=folder, check=True)
        found = pd.read_table(folder / "peers.tsv")
    every = names(data.pathways.table())
    for (number, method), ranked in found.groupby(["run", "method"]):
        yield (
            number,
            (
                method,
                [every[i] for i in ranked["set"][ranked["q"] <= 0.05]],
                [every[i] for i in ranked["set"]],
            ),
        )


def scored(signal: str, true: set[str], answer: Answer) -> dict[str, object]:
    method, named, ranked = answer
    return {
        "signal": signal,
        "method": method,
        "named": len(named),
        "right": sum(bool(true & each) for each in named),
        "top": len(true & set().union(*ranked[:10])) / len(true) if true else np.nan,
    }


def main(runs: int, seed: int, methods: list[str], signals: list[str]) -> None:
    cohort = Cohort.load()
    cases = [(signal, *cohort.planted(signal, seed + i)) for signal in signals for i in range(runs)]
    rows = [
        scored(signal, true, answer)
        for signal, data, true in cases
        for method in OURS
        if method in methods
        for answer in OURS[method](replace(data))  # a copy, so that what a method caches is soon freed
    ]
    if "peers" in methods:
        for number, answer in peers_answers(cohort, [data.y for _, data, _ in cases]):
            rows.append(scored(cases[number][0], cases[number][2], answer))

    print(f"{runs} runs of each study, from the seed {seed}, with {len(cohort.dataset.pathways)} sets\n")
    print(
        "| signal | method | named in a run | runs naming any | named that are true | true in the top ten |"
    )
    print("| --- " * 6 + "|")
    results = pd.DataFrame(rows)
    for signal in signals:
        for method, own in results[results["signal"] == signal].groupby("method", sort=False):
            cells = [f"{own['named'].mean():.2f}", f"{(own['named'] > 0).mean():.0%}", "", ""]
            if own["top"].notna().any():
                cells[2:] = (
                    f"{own['right'].sum() / max(own['named'].sum(), 1):.0%}",
                    f"{own['top'].mean():.0%}",
                )
            print(f"| {signal} | {method} | {' | '.join(cells)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**9))
    parser.add_argument("--methods", nargs="+", choices=[*OURS, "peers"], default=[*OURS, "peers"])
    parser.add_argument("--signals", nargs="+", choices=SIGNALS, default=SIGNALS)
    main(**vars(parser.parse_args()))
