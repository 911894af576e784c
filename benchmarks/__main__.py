"""Run benchmark cases and print a Markdown table: `python -m benchmarks [CASE or MODULE ...]`."""

import importlib
import os
import pkgutil
import sys
import tempfile
import traceback
from pathlib import Path

from benchmarks import cases
from benchmarks.harness import CASES, Comparison, Cost
from pathsieve.base.parallel import bind_thread_pools

HEADER = "| what | ours | peer | its cost | speed-up | target | note |\n" + "| --- " * 7 + "|"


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
    ratio = comparison.theirs and comparison.theirs.seconds / comparison.ours.seconds
    target = f"{comparison.target:.3g}x" if comparison.target else ""
    if ratio and comparison.target and ratio < comparison.target:
        target += " **missed**"
    speed_up = "" if not ratio else f"{ratio:,.0f}x" if ratio >= 100 else f"{ratio:.3g}x"
    cells = [comparison.what, shown(comparison.ours), comparison.peer, shown(comparison.theirs), speed_up]
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in [*cells, target, comparison.note]) + " |"


def shown(cost: Cost | None) -> str:
    if cost is None:
        return ""
    seconds = f"{cost.seconds:,.0f} s" if cost.seconds >= 100 else f"{cost.seconds:.3g} s"
    return seconds + (f", {cost.megabytes:,.0f} MB" if cost.megabytes else "")


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
