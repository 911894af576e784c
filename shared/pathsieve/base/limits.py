"""What a scheduler or a container allows this job."""

import math
import os
import re
from collections.abc import Iterator
from pathlib import Path

_MEMBERSHIP = Path("/proc/self/cgroup")
_GROUPS = Path("/sys/fs/cgroup")


def granted(*variables: str) -> int | None:
    """The first of these environment variables that holds a count."""
    values = (os.environ.get(variable, "") for variable in variables)
    return next((int(value) for value in values if value.isdecimal() and int(value)), None)


def memory_limit() -> float:
    """The least, in bytes, of Galaxy's grant, Slurm's, and the limits of the job's control groups."""
    cores = granted("SLURM_CPUS_ON_NODE", "SLURM_CPUS_PER_TASK") or 1
    slurm = granted("SLURM_MEM_PER_NODE") or cores * (granted("SLURM_MEM_PER_CPU") or math.inf)
    of_groups = [
        figure(group / name, r"(\d+)")
        for group in _control_groups("memory")
        for name in ("memory.max", "memory.limit_in_bytes")
    ]
    return min([slurm * 2**20, (granted("GALAXY_MEMORY_MB") or math.inf) * 2**20, *of_groups])


def cpu_quota() -> float:
    """How many cores' time the job's control groups allow it, as `docker run --cpus` sets it."""
    quotas = [math.inf]
    for group in _control_groups("cpu"):
        quotas.append(figure(group / "cpu.max", r"^(\d+)") / figure(group / "cpu.max", r" (\d+)", 1))
        period = figure(group / "cpu.cfs_period_us", r"(\d+)", 1)
        quotas.append(figure(group / "cpu.cfs_quota_us", r"^(\d+)") / period)
    return min(quotas)


def figure(file: str | Path, pattern: str, unknown: float = math.inf) -> float:
    """A number from one of Linux's files about the system."""
    found = re.search(pattern, _text(file))
    return float(found[1]) if found else unknown


def _control_groups(controller: str) -> Iterator[Path]:
    """The folders of this process's group and of all above it, since each one's limit binds it."""
    for controllers, path in re.findall(r"(?m)^\d+:([^:]*):/(.*)$", _text(_MEMBERSHIP)):
        if not controllers or controller in controllers.split(","):  # version 2 names none
            yield from (_GROUPS / controllers / group for group in (Path(path), *Path(path).parents))


def _text(file: str | Path) -> str:
    return Path(file).read_text(errors="replace") if os.access(file, os.R_OK) else ""
