"""The Nextflow pipeline's parameters as a JSON schema. Most are options of the tools that it runs."""

from collections.abc import Iterable
from typing import Any

from pathsieve import __version__, registry
from pathsieve.base.context import DEFAULT_SEED
from pathsieve.cli import pipelines
from pathsieve.declarations.options import FILE_KINDS, Parameter

Rule = dict[str, Any]

_TYPES = {"flag": "boolean", "integer": "integer", "number": "number", "text": "string"}
_FILE = {"type": "string", "format": "file-path"}


def schema() -> Rule:
    importing, comparing, planning = (_options_of(name) for name in pipelines.NEXTFLOW_STAGES)
    groups = {
        "cohort": {
            "input": {
                **_FILE,
                "description": "A dataset that is imported already, instead of the files below.",
            },
            **importing,
        },
        "comparison": {
            **comparing,
            "recipe_files": {
                **_list_of(_FILE),
                "description": "Files that the recipes refer to, by their names without a folder.",
            },
        },
        "grid": planning,
        "final_model": {
            name: {
                **_nested(_options_of(name)),
                "type": ["object", "boolean"],
                "description": f"Runs `{name}` on the final model. Give it alone, or give its options.",
            }
            for name in pipelines.NEXTFLOW_ANALYSES
        },
        "execution": {
            "sheet": {
                **_FILE,
                "description": "A CSV or TSV file of several analyses: their `name`, and what differs.",
            },
            "seed": {"type": "integer", "description": "Seed of all randomness.", "default": DEFAULT_SEED},
            "outdir": _text("The folder for the results.", "results"),
            "max_cpus": {
                "type": "integer",
                "minimum": 1,
                "description": "Most cores for a task.",
                "default": 4,
            },
            "max_memory": _text("Most memory for a task.", "64.GB")
            | {"pattern": r"^\d+(\.\d+)?[. ]?[KMGT]B$"},
            "max_time": _text("Most time for a task.", "48.h") | {"pattern": r"^(\d+[. ]?[smhd] ?)+$"},
            "queue": _text("With the slurm profile, the partition."),
            "conda_channel": _text("With the conda profile, the channel that has pathsieve.", "local"),
            "image": _text("With the docker or apptainer profile, the image.", f"pathsieve:{__version__}"),
            "help": {"type": "boolean", "description": "List the parameters."},
        },
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "pathsieve pipeline parameters",
        "description": "Generated from the declarations by `python -m pathsieve.generate nextflow`.",
        "type": "object",
        "$defs": {
            name: {"title": name.replace("_", " ").capitalize(), "type": "object", "properties": rules}
            for name, rules in groups.items()
        },
        "allOf": [{"$ref": f"#/$defs/{name}"} for name in groups],
    }


def _options_of(tool: str, without: Iterable[str] = ()) -> dict[str, Rule]:
    """Without defaults: an option that is not given is left to the tool."""
    return {
        parameter.name: {
            **_rule(parameter),
            "description": pipelines.NEXTFLOW_WORDING.worded(parameter.option.help, tool),
        }
        for parameter in registry.tool(tool).parameters
        if not parameter.option.for_clusters and parameter.name not in without
    }


def _nested(rules: dict[str, Rule]) -> Rule:
    return {"type": "object", "properties": rules, "additionalProperties": False}


def _rule(parameter: Parameter) -> Rule:
    option = parameter.option
    if option.options_of:
        tool, *set_elsewhere = option.options_of
        return _nested(_options_of(tool, without=set_elsewhere))
    words = {"type": "string", "enum": sorted(parameter.words) if option.methods else list(parameter.words)}
    if parameter.kind == "word":
        rule: Rule = words
    elif parameter.kind in FILE_KINDS:
        rule = {**_FILE, "format": "named-file-path"} if parameter.is_named else _FILE
    else:
        names = ("exclusiveMinimum", "exclusiveMaximum") if option.exclusive else ("minimum", "maximum")
        bounds = zip(names, (option.minimum, option.maximum), strict=True)
        rule = {
            "type": _TYPES[parameter.kind],
            **{name: bound for name, bound in bounds if bound is not None},
        }
    if parameter.words and parameter.kind not in ("word", "text"):
        rule = {"anyOf": [words, rule]}
    return _list_of(rule) if parameter.is_list else rule


def _list_of(rule: Rule) -> Rule:
    """On the command line a list is one text, with commas."""
    return {"type": ["array", "string"], "items": rule}


def _text(description: str, default: str = "") -> Rule:
    return {"type": "string", "description": description, **({"default": default} if default else {})}
