"""The Nextflow pipeline's parameters as a JSON schema. Most are options of the tools that it runs."""

from typing import Any

from pathsieve import __version__, registry
from pathsieve.base.context import DEFAULT_SEED
from pathsieve.declarations.options import FILE_KINDS, Parameter

Rule = dict[str, Any]

_TYPES = {"flag": "boolean", "integer": "integer", "number": "number", "text": "string"}
_FILE = {"type": "string", "format": "file-path"}


def schema() -> Rule:
    groups = {
        "cohort": {
            "input": {
                **_FILE,
                "description": "A dataset from `pathsieve import`, instead of the files below.",
            },
            **_options("import"),
        },
        "grid": {
            "order": {
                "type": "string",
                "enum": ["screen-first", "balance-first", "both"],
                "description": "Whether pathways are screened before the classes are balanced, or after.",
                "default": "both",
            },
            "samplers": _methods("resample", "Ways to balance the classes.", "none,smote-tomek"),
            "models": _methods("fit-model", "Models to fit.", "ridge"),
            "impute": _step("impute"),
            "normalize": _step("normalize", "It runs only if one is given."),
            "prefilter": _step("prefilter"),
            "pathway_map": _step("pathway-map", without="gene_sets"),
            "ogs_screen": _step("ogs-screen"),
            "skat_test": _step("skat-test", "It runs if one is given, or there are covariates."),
            "skip_skat_test": {"type": "boolean", "description": "Leave `skat-test` out."},
            "resample": _step("resample", without="method"),
            "fit_model": _step("fit-model", without="model"),
        },
        "recipes": {
            **_options("cross-validate", "steps", "recipe"),
            "recipe_files": {
                **_list_of(_FILE),
                "description": "Files that the recipes refer to, by their names without a folder.",
            },
        },
        "comparison": {
            **_options("cross-validate", "gene_sets", "folds", "test_fraction", "repeats", "baselines"),
            "seed": {"type": "integer", "description": "Seed of all randomness.", "default": DEFAULT_SEED},
        },
        "final_model": {
            name: _step(
                name, "Give one, or the parameter alone, to run it on the final model.", is_switch=True
            )
            for name in ("enrich", "survival")
        },
        "execution": {
            "outdir": _text("The folder for the results.", "results"),
            "max_cpus": {
                "type": "integer",
                "minimum": 1,
                "description": "Most cores for a task.",
                "default": 4,
            },
            "max_memory": _text("Most memory for a task.", "64.GB")
            | {"pattern": r"^\d+(\.\d+)?[. ]?[KMGT]B$"},
            "max_time": _text("Most time for a task.", "48.h") | {"pattern": r"^\d+[. ]?[smhd]$"},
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


def _options(tool: str, *names: str) -> dict[str, Rule]:
    """Without defaults: an option that is not given is left to the tool."""
    return {
        parameter.name: {**_rule(parameter), "description": parameter.option.help}
        for parameter in registry.tool(tool).parameters
        if not names or parameter.name in names
    }


def _step(tool: str, note: str = "", without: str = "", is_switch: bool = False) -> Rule:
    return {
        "type": ["object", "boolean"] if is_switch else "object",
        "description": f"Options of `{tool}`. {note}".strip(),
        "properties": {name: rule for name, rule in _options(tool).items() if name != without},
        "additionalProperties": False,
    }


def _methods(tool: str, description: str, default: str) -> Rule:
    choices = {"type": "string", "enum": sorted(registry.tool(tool).methods)}
    return {**_list_of(choices), "description": description, "default": default}


def _rule(parameter: Parameter) -> Rule:
    option, words = parameter.option, {"type": "string", "enum": list(parameter.words)}
    if parameter.kind in FILE_KINDS:
        rule: Rule = _FILE
    elif parameter.kind == "word":
        rule = {**words, "enum": sorted(parameter.words)} if option.methods else words
    else:
        names = ("exclusiveMinimum", "exclusiveMaximum") if option.exclusive else ("minimum", "maximum")
        bounds = zip(names, (option.minimum, option.maximum), strict=True)
        rule = {
            "type": _TYPES[parameter.kind],
            **{name: bound for name, bound in bounds if bound is not None},
        }
        if parameter.words and parameter.kind != "text":
            rule = {"anyOf": [rule, words]}
    return _list_of(rule) if parameter.is_list else rule


def _list_of(rule: Rule) -> Rule:
    """On the command line a list is one text, with commas."""
    return {"type": ["array", "string"], "items": rule}


def _text(description: str, default: str = "") -> Rule:
    return {"type": "string", "description": description, **({"default": default} if default else {})}
