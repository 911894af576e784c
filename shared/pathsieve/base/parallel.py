"""Threads: how many to use, and how to spread work over them."""

import math
import os
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from pathsieve.base.limits import cpu_quota, granted

T = TypeVar("T")
R = TypeVar("R")

_POOL_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")


def default_threads() -> int:
    """The cores that Galaxy or Slurm granted, else those that this process may run on and keep busy."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return granted("GALAXY_SLOTS", "SLURM_CPUS_PER_TASK") or math.ceil(min(usable, cpu_quota()))


def bind_thread_pools(threads: int) -> None:
    """Size the pools of BLAS, OpenMP and numba. They read this when they load, so call it first."""
    os.environ.update(dict.fromkeys(_POOL_VARIABLES, str(threads)))


def thread_map(function: Callable[[T], R], items: Iterable[T], threads: int) -> list[R]:
    """Apply `function` to each item on up to `threads` threads, with BLAS sharing those cores."""
    return list(thread_stream(function, items, threads))


def thread_stream(function: Callable[[T], R], items: Iterable[T], threads: int) -> Iterator[R]:
    """As `thread_map`, yielding each result in order as it comes, for a progress bar."""
    items = list(items)
    workers = min(threads, len(items))
    if workers <= 1:
        yield from map(function, items)
        return

    from concurrent.futures import ThreadPoolExecutor

    import scipy.linalg  # noqa: F401 - its own BLAS must be loaded to be limited, and numba loads it late
    from threadpoolctl import threadpool_limits

    pool = ThreadPoolExecutor(workers)
    try:
        with threadpool_limits(threads // workers):
            yield from pool.map(function, items)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # an interrupt need not wait for the rest
