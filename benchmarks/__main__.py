"""Run benchmark cases and print a Markdown table: `python -m benchmarks [CASE or MODULE ...]`."""

import importlib
import os
import pkgutil
import sys
import tempfile
import traceback
from pathlib import Path

from benchmarks import cases
from benchmarks.harness import CASES, Comparison
from pathsieve.base.parallel import bind_thread_pools

COLUMNS = ("job", "seconds", "MB", "peer", "its seconds", "times faster", "target", "note")
HEADER = f"| {' | '.join(COLUMNS)} |\n" + "| --- " * len(COLUMNS) + "|"


def main(wanted: list[str]) -> int:
    bind_thread_pools(1)
    os.environ["SLURM_CPUS_PER_TASK"] = "1"  # the default of --threads, for every command started here
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for module in pkgutil.iter_modules(cases.__path__):
        importlib.import_module(f"{cases.__name__}.{module.name}")
    names = {name: {name, case.__module__.rpartition(".")[2]} for name, case in CASES.items()}
    if unknown := set(wanted).difference(*names.values()):
        sys.exit(f"No case {', '.join(unknown)}. There are: {', '.join(CASES)}")

    print(HEADER)
    failures = 0
    for name, case in CASES.items():
        if wanted and names[name].isdisjoint(wanted):
            continue
        try:
            with tempfile.TemporaryDirectory() as scratch:
                for comparison in case(Path(scratch)):
                    print(row(comparison), flush=True)
        except Exception:  # one broken peer should not cost the other measurements
            traceback.print_exc()
            failures += 1
    return failures


def row(comparison: Comparison) -> str:
    ours, theirs = comparison.ours, comparison.theirs
    ratio = theirs and theirs.seconds / ours.seconds
    missed = " **missed**" if ratio and comparison.target and ratio < comparison.target else ""
    cells = [comparison.what, shown(ours.seconds), shown(ours.megabytes), comparison.peer]
    cells += [
        shown(theirs and theirs.seconds),
        shown(ratio),
        shown(comparison.target) + missed,
        comparison.note,
    ]
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def shown(number: float | None) -> str:
    if not number:
        return ""
    return f"{number:,.0f}" if number >= 10 else f"{number:.2g}"


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
