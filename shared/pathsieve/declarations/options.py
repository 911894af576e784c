"""Options: how a typed keyword argument becomes something users can set from any interface."""

from __future__ import annotations

import inspect
import math
import os
import re
import types
import typing
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from pathsieve.base.attachment import Attachment
from pathsieve.base.named_file import NamedFile
from pathsieve.base.permitted import PermittedFiles
from pathsieve.declarations import entry_points
from pathsieve.errors import UserError, suggestion

Kind = Literal["flag", "integer", "number", "text", "word", "path", "attachment", "dataset"]
FILE_KINDS = ("path", "attachment", "dataset")
INPUT = "input"
_LARGEST_ATTACHMENT = 500_000_000


@dataclass(frozen=True)
class Option:
    """What the type of an argument cannot say. Use it as `Annotated[int, Option("...")]`."""

    help: str
    label: str = ""  # for forms; the name in plain words by default
    minimum: float | None = None
    maximum: float | None = None
    exclusive: bool = False  # the bounds themselves are not allowed
    advanced: bool = False
    always_spelled: bool = False  # named in a recipe's label even at its default
    repeatable: bool = False  # a list given by repeating the flag, whose values may hold commas
    formats: tuple[str, ...] = ()  # of a file, as Galaxy datatypes
    column_of: str = ""  # the file option whose columns this one names, or INPUT for the dataset's
    takes_title: str = ""  # forms offer only datasets with this title: "cohort" or "fitted model"
    names_table: bool = False  # forms list every declared table, with what it holds
    for_clusters: bool = False  # a workflow engine sets it, so forms and pipelines leave it out
    options_of: tuple[str, ...] = ()  # a tool whose options this one holds as JSON, then any that it cannot
    methods: str = ""  # the entry-point group that supplies the choices
    from_python: Callable[[Any], Any] | None = (
        None  # turns an object given for a file into what the tool takes
    )
    only_for: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # {other option: its values}


@dataclass(frozen=True)
class Parameter:
    """One option of a tool or method, as read from its signature."""

    name: str
    kind: Kind
    words: tuple[str, ...]  # the choices of a "word"; else words offered beside numbers or free text
    is_list: bool
    required: bool
    default: Any
    option: Option
    is_named: bool = False  # a file given as NAME=FILE

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def label(self) -> str:
        return self.option.label or self.name.replace("_", " ").capitalize()

    def parse(self, given: Any, permitted: PermittedFiles | None = None) -> Any:
        """Check a value given as text or as Python, and return it in the declared type."""
        if self.is_named and isinstance(given, Mapping):
            given = [f"{name}={path}" for name, path in given.items()]
        if not self.is_list:
            return self._parse_one(given, permitted)
        if isinstance(given, str) and not self.option.repeatable:
            parts = [part.replace("\\,", ",").strip() for part in re.split(r"(?<!\\),", given)]
            given = [part for part in parts if part]
        return [self._parse_one(item, permitted) for item in as_list(given)]

    def spell(self, value: Any) -> list[str]:
        """The command-line words that give `value`."""
        if self.kind == "flag":
            return [self.flag if value else self.flag.replace("--", "--no-", 1)]
        if not self.is_list:
            return [self.flag, str(value)]
        if self.option.repeatable:
            return [word for item in as_list(value) for word in (self.flag, str(item))]
        return [self.flag, ",".join(str(item).replace(",", "\\,") for item in value)]

    def _parse_one(self, given: Any, permitted: PermittedFiles | None) -> Any:
        if self.kind == "flag":
            if not isinstance(given, bool):
                raise UserError(f"{self.flag} is true or false, not {given!r}.")
            return given
        if self.kind == "text":
            return str(given)
        for word in self.words if isinstance(given, str) or self.kind not in FILE_KINDS else ():
            if _plain(word) == _plain(str(given)):
                return word
        if self.is_named:
            name, equals, path = str(given).partition("=")
            if not (name.strip() and equals):
                raise UserError(f"{self.flag} takes a name and a file, as NAME=FILE, not {str(given)!r}.")
            return NamedFile(name.strip(), self._parse_file(path, permitted))
        if self.kind in FILE_KINDS:
            return self._parse_file(given, permitted)
        if self.kind == "word":
            raise UserError(f"{self.flag} cannot be {given!r}. {suggestion(str(given), self.words)}")
        return self._parse_number(given)

    def _parse_number(self, given: Any) -> float:
        try:
            number = int(str(given)) if self.kind == "integer" else float(str(given))
            finite = math.isfinite(number)
        except (ValueError, OverflowError):
            finite = False
        if not finite:
            wanted = " or ".join(["a whole number" if self.kind == "integer" else "a number", *self.words])
            raise UserError(f"{self.flag} takes {wanted}, not {given!r}.")
        low, high, exclusive = self.option.minimum, self.option.maximum, self.option.exclusive
        if low is not None and (number < low or (exclusive and number == low)):
            raise UserError(f"{self.flag} must be {'above' if exclusive else 'at least'} {low}, not {given}.")
        if high is not None and (number > high or (exclusive and number == high)):
            raise UserError(f"{self.flag} must be {'below' if exclusive else 'at most'} {high}, not {given}.")
        return number

    def _parse_file(self, given: Any, permitted: PermittedFiles | None) -> Any:
        if not isinstance(given, str | os.PathLike):
            is_ready = self.option.from_python is None or isinstance(given, Attachment)
            return given if is_ready else self.option.from_python(given)  # type: ignore[misc]
        path = Path(given)
        if permitted:
            permitted.require(path, self.flag)
        if not os.path.exists(path) or path.is_dir():  # noqa: PTH110 - never raises on a hopeless name
            or_word = f" {suggestion(str(given), self.words)}" if self.words else ""
            raise UserError(f"{self.flag}: there is no file {str(given)!r}.{or_word}")
        if permitted:
            permitted.protect(path)
        if self.kind == "path":
            return path
        if self.kind == "dataset":
            from pathsieve.storage.h5ad import read

            return read(path)
        with path.open("rb") as stream:
            content = stream.read(_LARGEST_ATTACHMENT + 1)
        if len(content) > _LARGEST_ATTACHMENT:
            raise UserError(f"{self.flag}: {path} is over the limit of 500 MB. Is it the right file?")
        return Attachment(str(given), content)


class _DatasetFile:
    """Stands for `Dataset` in annotations, which are read without importing it."""


_KINDS: dict[Any, Kind] = {
    bool: "flag",
    int: "integer",
    float: "number",
    str: "text",
    Path: "path",
    NamedFile: "path",
    Attachment: "attachment",
    _DatasetFile: "dataset",
}


def parameters_of(function: Callable[..., Any]) -> tuple[Parameter, ...]:
    """Read the options of a function: its keyword-only arguments."""
    arguments = inspect.signature(function).parameters.values()
    return tuple(
        _read(function, argument) for argument in arguments if argument.kind is argument.KEYWORD_ONLY
    )


def _read(function: Callable[..., Any], argument: inspect.Parameter) -> Parameter:
    annotation = argument.annotation
    if isinstance(annotation, str):
        annotation = eval(annotation, function.__globals__, {"Dataset": _DatasetFile})
    option = getattr(annotation, "__metadata__", [None])[0]
    if not isinstance(option, Option):
        raise TypeError(f"{function.__name__}: annotate {argument.name} as Annotated[type, Option(...)]")

    kind: Kind = "word"
    words: tuple[str, ...] = ()
    is_list = is_named = False
    pending = [typing.get_args(annotation)[0]]
    while pending:
        part = pending.pop()
        origin = typing.get_origin(part)
        if origin is Literal:
            words += typing.get_args(part)
        elif origin in (typing.Union, types.UnionType, list):
            is_list = is_list or origin is list
            pending.extend(typing.get_args(part))
        elif part is not types.NoneType:
            kind, is_named = _KINDS[part], part is NamedFile
    if option.methods:
        kind, words = "word", entry_points.names(option.methods)
    required = argument.default is argument.empty
    default = None if required else argument.default
    return Parameter(argument.name, kind, words, is_list, required, default, option, is_named)


def as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _plain(word: str) -> str:
    return re.sub(r"[\s_-]", "", word.casefold())
