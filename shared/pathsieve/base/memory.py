"""Refuse work that cannot fit in memory before it starts."""

import sys

from pathsieve.base.limits import figure, memory_limit
from pathsieve.errors import UserError

_ALWAYS_FITS = 50e6
_LIBRARIES = 500e6  # the address space that numpy, scipy, numba and HDF5 map as they load


def require(needed_bytes: float, what: str, remedy: str) -> None:
    """Stop unless `needed_bytes` more can be had. `remedy` names the option that shrinks the request."""
    if needed_bytes > _ALWAYS_FITS and needed_bytes > (available := available_bytes()):
        raise UserError(
            f"Not enough memory: {what} needs about {needed_bytes / 1e9:.2f} GB and "
            f"{max(available, 0) / 1e9:.2f} GB is free. {remedy}"
        )


def require_room_to_start() -> None:
    """A library that cannot be mapped fails with no word of memory, or hangs."""
    if "numpy" not in sys.modules and _free_address_space() < _LIBRARIES:
        raise UserError("Not enough memory to start. Raise `ulimit -v` to 2000000 (2 GB) or more.")


def available_bytes() -> float:
    """The least that the machine, the job's limits and `ulimit -v` leave. Unknown off Linux."""
    resident = figure("/proc/self/status", r"VmRSS:\s+(\d+)", 0) * 1024
    free = figure("/proc/meminfo", r"MemAvailable:\s+(\d+)") * 1024
    return min(free, memory_limit() - resident, _free_address_space())


def _free_address_space() -> float:
    """The bytes that `ulimit -v` leaves."""
    mapped = figure("/proc/self/status", r"VmSize:\s+(\d+)", 0) * 1024
    return figure("/proc/self/limits", r"Max address space\s+(\d+)") - mapped
