"""What benchmark cases and studies share: where data and peers are, and how things are timed.

A case is a function in `benchmarks/cases/` under `@case`. It gets a scratch folder and yields a
`Comparison` for each thing that it measures. Both sides run on one thread unless the note says otherwise.
Run cases with `python -m benchmarks [NAME ...]`, and a study with `python -m benchmarks.studies.NAME`.
"""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent
EXAMPLE = ROOT / "test-data" / "example"
_PEERS = {
    "r": "r/bin/Rscript",
    "grpreg": "grpreg/bin/Rscript",
    "adelie": "adelie/bin/python",
    "mixomics": "mixomics/bin/Rscript",
}


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float | None = None  # peak resident memory, known for whole processes
    output: str = ""


@dataclass(frozen=True)
class Comparison:
    what: str
    ours: Cost
    peer: str = ""
    theirs: Cost | None = None
    target: float | None = None  # least speed-up wanted; 1 / 1.5 means at most 1.5 times the peer's time
    note: str = ""  # how well the two sides agree, and anything else needed to read the ratio


Case = Callable[[Path], Iterable[Comparison]]
CASES: dict[str, Case] = {}


def case(function: Case) -> Case:
    CASES[function.__name__] = function
    return function


def data(*parts: str) -> Path:
    """A path under the cohorts' folder, such as `data("tcga_luad", "clinical.tsv")`."""
    if "PATHSIEVE_DATA" not in os.environ:
        sys.exit("Set PATHSIEVE_DATA to the folder that holds data/ and reference/.")
    return Path(os.environ["PATHSIEVE_DATA"], "data", *parts).resolve()


def peer(name: str) -> str:
    """The interpreter of a peer's environment, as `benchmarks/install-peers.sh` lays them out."""
    return str(Path(os.environ.get("PATHSIEVE_PEERS", ROOT / ".cache" / "peers"), _PEERS[name]))


def time_call(function: Callable[[], object], repeats: int = 3) -> Cost:
    """The best wall time of a call in this process."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return Cost(min(times))


def time_process(command: str | list[object], repeats: int = 1, cwd: Path | None = None) -> Cost:
    """The best wall time of a command or a shell pipe, with the peak memory of its largest process."""
    text = command if isinstance(command, str) else shlex.join(map(str, command))
    costs = []
    for _ in range(repeats):
        with tempfile.NamedTemporaryFile("r") as report:
            # GNU time, because a child of this process would start from this process's peak memory.
            wrapped = ["/usr/bin/time", "-f", "%M", "-o", report.name, "bash", "-o", "pipefail", "-c", text]
            start = time.perf_counter()
            done = subprocess.run(wrapped, cwd=cwd, capture_output=True, text=True, errors="replace")
            seconds = time.perf_counter() - start
            if done.returncode:
                raise RuntimeError(f"{text} failed:\n{done.stderr}")
            costs.append(Cost(seconds, int(report.read()) / 1024, done.stdout))
    return min(costs, key=lambda cost: cost.seconds)


def time_peer(command: list[object], cwd: Path | None = None) -> Cost:
    """Run a peer's script whose last line of output is the seconds that its computation alone took."""
    whole = time_process(command, cwd=cwd)
    *output, seconds = whole.output.strip().splitlines()
    return Cost(float(seconds), whole.megabytes, "\n".join(output))


def cohort(name: str, **design: object):
    """Import one of the cohorts: `cohort("gse25066", outcome="response", covariates="age,er")`."""
    from pathsieve import registry

    files = {"expression": data(name, "expression.tsv.gz"), "clinical": data(name, "clinical.tsv")}
    return registry.tool("import")(**files, **design)
