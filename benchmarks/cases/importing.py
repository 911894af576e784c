"""`import` against the bare parsing of the same file."""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import Comparison, case, time_call, time_process
from pathsieve import registry
from pathsieve.cli.main import invoke
from pathsieve.stats.repeats import find_repeats

_GENES, _SAMPLES = 20_000, 1_100
_PEOPLE, _VARIANTS = 1_116, 400_000


@case
def import_table(scratch: Path) -> Iterator[Comparison]:
    clinical = scratch / "clinical.tsv"
    names = [f"S{number}" for number in range(_SAMPLES)]
    pd.DataFrame({"status": np.arange(_SAMPLES) % 7 == 0}, index=names).to_csv(clinical, sep="\t")
    size = f"import, {_GENES:,} x {_SAMPLES:,}"
    for gaps, kind in ((0, "table"), (0.02, "table with 2% NA")):
        table = _write_table(scratch / "expression.tsv", names, gaps)
        read = partial(pd.read_csv, table, sep="\t", index_col=0)
        run = partial(
            registry.tool("import"), expression=table, clinical=clinical, outcome="status", threads=1
        )
        np.testing.assert_allclose(run().matrix.values, read().T, rtol=1e-15)
        theirs = time_call(read)
        note = "the same values; ours also matches the clinical table and takes checksums"
        yield Comparison(f"{size} {kind}", time_call(run), "pandas.read_csv", theirs, 1 / 1.5, note)
        if not gaps:
            words = ["import", "--expression", table, "--clinical", clinical, "--outcome", "status", "-q"]
            command = partial(invoke, [*map(str, words), "--threads", "1", "-o", str(scratch / "out.h5ad")])
            note = "the whole command after start-up, with writing and syncing 176 MB; the peer only reads"
            yield Comparison(f"{size}, saved", time_call(command), "pandas.read_csv", theirs, 1 / 1.5, note)
            script = f"import pandas; pandas.read_csv({str(table)!r}, sep='\\t', index_col=0)"
            ours = time_process(["pathsieve", *words, "-o", scratch / "out.h5ad"], 3)
            whole = time_process([sys.executable, "-c", script], 3)
            yield Comparison(f"{size}, saved, whole process", ours, "pandas.read_csv, whole process", whole)


@case
def import_repeats(scratch: Path) -> Iterator[Comparison]:
    rng = np.random.default_rng(0)
    values = rng.normal(size=(10_000, 3_000))
    values[-50:] = values[:50] + 0.1 * rng.normal(size=(50, 3_000))
    found = len(values) - len(set(find_repeats(values).twins))
    cost = time_call(partial(find_repeats, values))
    yield Comparison("search for repeated people, 10,000 x 3,000", cost, note=f"finds {found} of 50 repeats")


@case
def import_genotypes(scratch: Path) -> Iterator[Comparison]:
    bed = scratch / "cohort.bed"
    bed.write_bytes(b"\x6c\x1b\x01" + np.random.default_rng(0).bytes(_VARIANTS * _PEOPLE // 4))
    bed.with_suffix(".bim").write_text("".join(f"1 rs{i} 0 {i + 1} A G\n" for i in range(_VARIANTS)))
    bed.with_suffix(".fam").write_text("".join(f"P{i} P{i} 0 0 1 {1 + i % 2}\n" for i in range(_PEOPLE)))
    command = ["pathsieve", "import", "--genotypes", bed, "--outcome", "phenotype", "--threads", 1]
    cost = time_process([*command, "-o", scratch / "out.h5ad"])
    yield Comparison(f"import, {_PEOPLE:,} x {_VARIANTS:,} PLINK bed", cost, note="whole process")


def _write_table(path: Path, names: list[str], gaps: float) -> Path:
    rng = np.random.default_rng(0)
    words = np.array([f"{value:.4f}" for value in rng.gamma(2, 3, 50_000)], dtype=object)
    words[rng.random(len(words)) < gaps] = "NA"
    with path.open("w") as stream:
        print("gene", *names, sep="\t", file=stream)
        for gene in range(_GENES):
            print(f"G{gene}", "\t".join(rng.choice(words, len(names))), sep="\t", file=stream)
    return path
