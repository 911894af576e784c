"""Cut a comparison into one task for each recipe and split."""

import shlex
import zlib
from collections.abc import Iterator
from typing import Any

from pathsieve import recipes, registry
from pathsieve.base.context import Context
from pathsieve.comparison.plan import comparison_for
from pathsieve.data import Dataset
from pathsieve.declarations.flags import options_in_json
from pathsieve.declarations.options import as_list
from pathsieve.recipes.text import pipes_in

Options = dict[str, Any]

_ALONE: Options = {"preset": None, "steps": None, "recipe": None, "baselines": False}


def planned(data: Dataset, comparison: str, more_steps: list[str], context: Context) -> dict[str, Any]:
    """A task names only its own recipe and repeat, so that it stays the same when others are added."""
    given = options_in_json(comparison, "--comparison")
    gather = {"steps": [*as_list(given.get("steps", [])), *more_steps]}
    declared = registry.tool("cross-validate")
    bound = declared.bind(given | gather, context.permitted_files)
    shared = {p.name: bound[p.name] for p in declared.parameters if not p.option.for_clusters}
    checked = comparison_for(data, context, **shared)

    parts = {name: _ALONE | options for name, options in _recipes(bound)} or {"default": _ALONE}
    if checked.baselines:
        parts["baselines"] = gather | {"only_baselines": True}
    tasks = [
        {
            "id": f"split{number}.{name}",
            "options": options
            | {"only_split": number, "repeats": split.repeat if split.repeat > 1 else None},
        }
        for number, split in enumerate(checked.splits, start=1)
        for name, options in parts.items()
    ]
    return {"tasks": tasks, "gather": gather}


def _recipes(bound: Options) -> Iterator[tuple[str, Options]]:
    """Each with a name that is safe for a file, and tells its methods."""
    for name in bound["preset"] or ():
        yield name, {"preset": [name]}
    for pipe in (pipe for text in bound["steps"] for pipe in pipes_in(text)):
        steps = [recipes.parse_command(words, bind=False) for words in pipe]
        methods = [method.name for step in steps if (method := step.tool.chosen_method(step.options))]
        text = " | ".join(map(shlex.join, pipe))
        yield ".".join([*methods, _digest(text)]), {"steps": [text]}
    for path in bound["recipe"] or ():
        yield f"file.{_digest(str(path))}", {"recipe": [str(path)]}


def _digest(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"
