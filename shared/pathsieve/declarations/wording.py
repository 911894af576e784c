"""Name options as each interface shows them.

A message is written once, with options as flags (`--top 5`) and commands in backticks. A `Wording`
finds those in the declarations and spells them its own way. The flags of other programs stay as they are,
and so does text in single quotes, which is the user's own or is to be typed.
"""

from __future__ import annotations

import keyword
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pathsieve.base.voice import Voice
from pathsieve.declarations import entry_points
from pathsieve.declarations.commands import Command
from pathsieve.declarations.options import Parameter

_FLAG = (
    r"(?<![\w'\"-])(?P<flag>--[a-z][a-z\d]*(?:-[a-z\d]+)*)"
    r"(?P<rest>[= ](?!--)(?P<value>'[^']*'|\{[^}]*\}|[\w+-]+(?:[.,:=/][\w+-]+)*))?"
)
_MENTION = re.compile(rf"`(?P<quoted>[^`]+)`|{_FLAG}|(?<!\w)'[^'\n]*'(?!\w)")
_PLACEHOLDER = re.compile(r"[A-Z]+")


@dataclass(frozen=True)
class Setting:
    """An option that a message names, with the value that it gives it, if any."""

    tool: str
    parameter: Parameter
    value: str | bool | None
    text: str  # as it was written


class Wording(Voice):
    def option(self, setting: Setting, speaker: str) -> str:
        """An option that stands alone in a message of the tool `speaker`."""
        raise NotImplementedError

    def command(self, tool: str, settings: Sequence[Setting], speaker: str) -> str:
        raise NotImplementedError

    def pipe(self, commands: Sequence[str]) -> str:
        return ", then ".join(commands)

    def common(self, flag: str) -> str:
        """An option that every tool has, such as --seed."""
        return flag

    def worded(self, message: str, tool: str) -> str:
        def reworded(found: re.Match[str]) -> str:
            before = message[: found.start()]
            if found["flag"]:
                return self._flag(found, before, tool, has_value=False)
            if not found["quoted"]:
                return found[0]
            if found["quoted"].startswith("--"):
                return re.sub(_FLAG, lambda flag: self._flag(flag, before, tool, True), found["quoted"])
            commands = [self._command(text, tool) for text in re.split(r"\s\|\s", found["quoted"])]
            return self.pipe(commands) if all(commands) else found[0]

        return _MENTION.sub(reworded, message)

    def _flag(self, found: re.Match[str], before: str, speaker: str, has_value: bool) -> str:
        if found["flag"] in ("--seed", "--threads"):
            return self.common(found["flag"]) + (found["rest"] or "")
        for owner in _likely_owners(before, speaker):
            if setting := _setting(owner, found, has_value):
                return self.option(setting, speaker) + found[0].removeprefix(setting.text)
        return found[0]

    def _command(self, text: str, speaker: str) -> str:
        """Nothing, unless the text is one of our commands."""
        name, *rest = text.removeprefix("pathsieve ").split(maxsplit=1) or [""]
        tool, options = _tool(name), " ".join("".join(rest).split())
        if tool is None or re.sub(_FLAG, "", options).strip():
            return ""
        settings = [_setting(tool, found, has_value=True) for found in re.finditer(_FLAG, options)]
        known = [setting for setting in settings if setting]
        return self.command(name, known, speaker) if len(known) == len(settings) else ""


class FormWording(Wording):
    """Galaxy's: an option is the label of its field. `joined` are the tools that share the user's form."""

    SEED = "Random seed"

    def __init__(self, joined: Sequence[str] = ()) -> None:
        self.joined = joined

    def option(self, setting: Setting, speaker: str) -> str:
        if setting.tool == speaker or setting.tool in self.joined:
            return self._field(setting)
        return self._field(setting, f" in pathsieve {setting.tool}")

    def command(self, tool: str, settings: Sequence[Setting], speaker: str) -> str:
        fields = ", ".join(map(self._field, settings))
        if settings and tool in self.joined:
            return fields
        return f"pathsieve {tool}" + (f" ({fields})" if settings else "")

    def pipe(self, commands: Sequence[str]) -> str:
        steps = [command.removeprefix("pathsieve ") for command in commands]
        return super().pipe(steps if len(steps) > 1 else commands)

    def common(self, flag: str) -> str:
        return f'"{self.SEED}"' if flag == "--seed" else "cores"

    def _field(self, setting: Setting, place: str = "") -> str:
        label = f'"{setting.parameter.label}"{place}'
        if setting.value is False:
            return f"{label} set to No"
        return f"{label} set to {setting.value}" if isinstance(setting.value, str) else label


class PythonWording(Wording):
    """An option is a keyword argument, and a command is a function of `pathsieve.tl`."""

    def option(self, setting: Setting, speaker: str) -> str:
        if setting.tool != speaker:
            return self.command(setting.tool, [setting], speaker)
        return f"`{setting.parameter.name if setting.value is None else self._argument(setting)}`"

    def command(self, tool: str, settings: Sequence[Setting], speaker: str) -> str:
        name = tool.replace("-", "_") + "_" * keyword.iskeyword(tool)
        return f"`tl.{name}({', '.join(map(self._argument, settings))})`"

    def common(self, flag: str) -> str:
        return f"`{flag.removeprefix('--')}`"

    def _argument(self, setting: Setting) -> str:
        value = setting.value
        if isinstance(value, str) and not re.fullmatch(r"-?[\d.]+(e-?\d+)?|'.*'", value):
            value = repr(value)
        return f"{setting.parameter.name}={'...' if value is None else value}"


class PipelineWording(Wording):
    """Nextflow's: the options of some tools are parameters. Steps are spelled as in a recipe.

    `prefixes` holds, for each such tool, what its parameters' names begin with.
    """

    def __init__(self, prefixes: dict[str, str]) -> None:
        self.prefixes = prefixes

    def option(self, setting: Setting, speaker: str) -> str:
        if setting.tool not in self.prefixes:
            return setting.text
        name = f"--{self.prefixes[setting.tool]}{setting.parameter.name}"
        if setting.value is False:
            return f"{name} false"
        return name + re.sub("^=", " ", setting.text.removeprefix(setting.parameter.flag))

    def command(self, tool: str, settings: Sequence[Setting], speaker: str) -> str:
        options = [self.option(setting, speaker) for setting in settings]
        return f"`{' '.join(options if options and tool in self.prefixes else [tool, *options])}`"

    def pipe(self, commands: Sequence[str]) -> str:
        return f"`{' | '.join(command.strip('`') for command in commands)}`"

    def common(self, flag: str) -> str:
        return "--max_cpus" if flag == "--threads" else flag


PYTHON = PythonWording()


def _tool(name: str) -> Command | None:
    is_known = name in entry_points.names(entry_points.TOOLS)
    return entry_points.load(entry_points.TOOLS, name) if is_known else None


def _likely_owners(before: str, speaker: str) -> Iterator[Command]:
    """The tools that a flag may belong to: one named just before it, the speaker, one named earlier, any."""
    words = re.findall(r"[\w-]+", before)
    quoted = re.findall(r"`([\w-]+)|([\w-]+):", before)
    adjacent = words[-1:] if before.endswith(" ") and not before.endswith(": ") else []
    steps = [name for name in adjacent if (tool := _tool(name)) and tool.is_step]
    yield from filter(None, map(_tool, [*steps, speaker, *map("".join, reversed(quoted))]))
    yield from entry_points.load_all(entry_points.TOOLS).values()


def _setting(tool: Command, found: re.Match[str], has_value: bool) -> Setting | None:
    """In running text, the word after a flag is its value only if it looks like one."""
    flag, value = found["flag"], found["value"]
    for parameter in tool.parameters:
        if parameter.kind == "flag":
            if flag in (parameter.flag, *parameter.spell(False)):
                return Setting(tool.name, parameter, flag == parameter.flag, flag)
        elif flag == parameter.flag:
            if value and _PLACEHOLDER.fullmatch(value):
                return Setting(tool.name, parameter, None, found[0])
            looks_like_one = value in (*parameter.words, "none") or re.search(r"[\d='{]", found["rest"] or "")
            if value and (has_value or looks_like_one):
                return Setting(tool.name, parameter, value, found[0])
            return Setting(tool.name, parameter, None, flag)
    return None
