"""Refuse work that cannot fit in memory before it starts."""

import math
import os
import re
from pathlib import Path

from pathsieve.errors import UserError

_ALWAYS_FITS = 50e6


def require(needed_bytes: float, what: str, remedy: str) -> None:
    """Stop unless `needed_bytes` more can be had. `remedy` names the option that shrinks the request."""
    if needed_bytes > _ALWAYS_FITS and needed_bytes > (available := available_bytes()):
        raise UserError(
            f"Not enough memory: {what} needs about {needed_bytes / 1e9:.2f} GB and "
            f"{max(available, 0) / 1e9:.2f} GB is free. {remedy}"
        )


def available_bytes() -> float:
    """The least that the machine, the control group, Slurm and `ulimit -v` leave. Unknown off Linux."""
    resident = _figure("/proc/self/status", r"VmRSS:\s+(\d+)", 0) * 1024
    mapped = _figure("/proc/self/status", r"VmSize:\s+(\d+)", 0) * 1024
    granted = os.environ.get("SLURM_MEM_PER_NODE", "")
    return min(
        _figure("/proc/meminfo", r"MemAvailable:\s+(\d+)") * 1024,
        _figure("/proc/self/limits", r"Max address space\s+(\d+)") - mapped,
        _figure("/sys/fs/cgroup/memory.max", r"(\d+)") - resident,
        _figure("/sys/fs/cgroup/memory/memory.limit_in_bytes", r"(\d+)") - resident,
        int(granted) * 2**20 - resident if granted.isdecimal() and int(granted) else math.inf,
    )


def _figure(file: str, pattern: str, unknown: float = math.inf) -> float:
    found = re.search(pattern, Path(file).read_text()) if os.access(file, os.R_OK) else None
    return float(found[1]) if found else unknown
