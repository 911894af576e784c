"""Find tools and methods, built in or not, through entry points."""

from __future__ import annotations

from contextlib import suppress
from functools import cache
from importlib import metadata
from typing import Any

from pathsieve.errors import UserError, suggestion

TOOLS = "pathsieve.tools"
FILTERS = "pathsieve.filters"
SAMPLERS = "pathsieve.samplers"
MODELS = "pathsieve.models"


@cache
def _installed() -> Any:
    return metadata.entry_points()


@cache
def _entry_points(group: str) -> dict[str, metadata.EntryPoint]:
    return {entry.name: entry for entry in _installed().select(group=group)}


def names(group: str) -> tuple[str, ...]:
    return tuple(_entry_points(group))


@cache
def load(group: str, name: str) -> Any:
    """The declaration registered under `name`."""
    if name not in names(group):
        what = group.removeprefix("pathsieve.").removesuffix("s")
        raise UserError(f"There is no {what} {name!r} here. {suggestion(name, names(group))}")
    entry = _entry_points(group)[name]
    try:
        return entry.load()
    except Exception as error:
        raise UserError(f"{name!r} is installed, but {entry.value} does not load: {error!r}") from error


def load_all(group: str) -> dict[str, Any]:
    """Every declaration of a group that loads: a broken plugin fails only those who ask for it."""
    loaded = {}
    for name in names(group):
        with suppress(UserError):
            loaded[name] = load(group, name)
    return loaded


def package(group: str, name: str) -> metadata.Distribution | None:
    """The package that supplies a tool or method."""
    entry = _entry_points(group).get(name)
    return entry.dist if entry else None


@cache
def version(name: str) -> str:
    """The version of the package that supplies a tool."""
    supplier = package(TOOLS, name)
    return supplier.version if supplier else ""
