"""Compile numerical kernels once, and find them again in later runs."""

import os
import shutil
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import UserProvidedCacheLocator
from numba.extending import register_jitable

from pathsieve.base.caches import private_folder

F = TypeVar("F", bound=Callable[..., Any])

# Sums may be reordered so that they vectorise; NaN and infinity keep their meaning.
_FAST_MATH = {"reassoc", "contract", "arcp", "nsz"}
_SETTINGS: Any = numba.config  # filled in at run time
_source_digests: dict[str, int] = {}


def kernel(function: F) -> F:
    """Compile `function` with numba: cached on disk, and free of the GIL so that threads help."""
    source = Path(function.__code__.co_filename)
    # numba watches only the kernel's own file, and would keep stale copies of kernels that it calls.
    function.__qualname__ += f"_{_digest(function, source):08x}"
    chosen = _SETTINGS.CACHE_DIR
    _SETTINGS.CACHE_DIR = _cache_for(source.parent, chosen)
    try:
        return cast(F, numba.njit(cache=True, nogil=True, fastmath=_FAST_MATH, error_model="numpy")(function))
    finally:
        _SETTINGS.CACHE_DIR = chosen


def subroutine(function: F) -> F:
    """As `kernel`, for a function that only kernels call. Without a Python entry it compiles far sooner."""
    _digest(function, Path(function.__code__.co_filename))
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
    return cast(F, register_jitable(fastmath=_FAST_MATH, **options)(function))


def _digest(function: Callable[..., Any], source: Path) -> int:
    """Of the kernel's module, and of every module of kernels that it imports."""
    if function.__module__ not in _source_digests:
        imported = {
            value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
            for value in function.__globals__.values()
        }
        others = sorted(digest for module, digest in _source_digests.items() if module in imported)
        _source_digests[function.__module__] = zlib.crc32(source.read_bytes() + repr(others).encode())
    return _source_digests[function.__module__]


@cache
def _cache_for(package: Path, chosen: str) -> str:
    """Where numba should keep a package's kernels; empty for beside the source.

    numba uses no cache that it cannot write to, so kernels compiled into a read-only install are
    copied to one that it can.
    """
    shipped = package / "__pycache__"
    if not chosen and os.access(shipped if shipped.exists() else package, os.W_OK):
        return ""
    root = Path(chosen) if chosen else private_folder()
    own = root / UserProvidedCacheLocator.get_suitable_cache_subpath(str(package / "any.py"))
    own.mkdir(parents=True, exist_ok=True)
    for file in sorted(shipped.glob("*.nb[ci]")):  # code before its index
        if not (own / file.name).exists():
            copy = shutil.copyfile(file, own / f"{file.name}.{os.getpid()}")
            copy.replace(own / file.name)
    return str(root)
