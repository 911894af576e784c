"""A message is written once, and no flag in it reaches someone who has no command line."""

import ast
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from pathsieve import registry
from pathsieve.cli.pipelines import NEXTFLOW_WORDING
from pathsieve.declarations.wording import PYTHON, FormWording
from pathsieve.generate import galaxy

ROOT = Path(__file__).parents[2]
# Their text is about the command line itself, or is run as commands.
UNSPOKEN = ("shared/pathsieve/cli", "shared/pathsieve/generate", "shared/pathsieve/testing")


def flags_in(text):
    """Those of another program are quoted with its name, and a recipe to be typed keeps its own."""
    ours = re.sub(r"`(plink2?|bcftools) [^`]*`|\*Recipe as text\* `[^`]*`|(?<!\w)'[^'\n]*'", "", text)
    return re.findall(r"(?<![\w-])--[a-z][\w-]*", ours)


def sentences_in(node):
    """Every text of a module that reads as a sentence, but docstrings and examples."""
    if isinstance(node, ast.JoinedStr | ast.Constant):
        parts = node.values if isinstance(node, ast.JoinedStr) else [node]
        text = "".join(str(part.value) if isinstance(part, ast.Constant) else "X" for part in parts)
        if " " in text and text.partition(" ")[0] not in registry.names(registry.TOOLS):
            yield text
    elif getattr(node, "arg", "") != "example" and not is_docstring(node):
        for child in ast.iter_child_nodes(node):
            yield from sentences_in(child)


def is_docstring(node):
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def test_no_message_in_the_source_leaves_a_flag_for_a_galaxy_user():
    modules = [path for folder in ("shared", "tools") for path in (ROOT / folder).rglob("*.py")]
    sources = {str(path.relative_to(ROOT)): path.read_text("utf-8") for path in modules}
    messages = [
        (name, text)
        for name, source in sources.items()
        if "--" in source and not name.startswith(UNSPOKEN)
        for text in sentences_in(ast.parse(source))
        if flags_in(text)
    ]
    assert len(messages) > 100
    left = [f"{name}: {text}" for name, text in messages if flags_in(FormWording().worded(text, "run"))]
    assert not left, "\n".join(left)


def test_no_form_shows_a_flag():
    shown = []
    for name, text in galaxy.files(list(registry.tools().values())).items():
        for element in ElementTree.fromstring(text).iter():
            shown += [(name, element.get(key, "")) for key in ("label", "help", "title", "argument")]
            if element.tag in ("help", "option", "description"):
                shown.append(
                    (name, element.text.partition("In a recipe typed as text")[0].replace("``", "`"))
                )
    assert [(name, flags_in(text)) for name, text in shown if flags_in(text)] == []


@pytest.mark.parametrize(
    ("message", "form", "python", "nextflow"),
    [
        (
            "Raise --test-fraction, or use --folds 3.",
            'Raise "Test fraction", or use "Folds" set to 3.',
            "Raise `test_fraction`, or use `folds=3`.",
            "Raise --test_fraction, or use --folds 3.",
        ),
        (
            "Put `normalize --method log2` first.",
            'Put pathsieve normalize ("Method" set to log2) first.',
            "Put `tl.normalize(method='log2')` first.",
            "Put `normalize --method log2` first.",
        ),
        (
            "Try --no-baselines.",
            'Try "Compare with baselines" set to No.',
            "Try `baselines=False`.",
            "Try --baselines false.",
        ),
        ("No column 'a --folds'; see `plink --make-bed`.",) * 4,
    ],
)
def test_each_interface_names_an_option_its_own_way(message, form, python, nextflow):
    worded = [wording.worded(message, "run") for wording in (FormWording(), PYTHON, NEXTFLOW_WORDING)]
    assert worded == [form, python, nextflow]


def test_an_option_of_another_tool_is_told_with_its_form_unless_they_share_one():
    message = "Name one with `import --outcome`, or list it under --categorical."
    assert FormWording().worded(message, "run").count("pathsieve import") == 2
    assert FormWording(["import", "run"]).worded(message, "run") == (
        'Name one with "Outcome column", or list it under "Columns to treat as categories".'
    )


def test_a_real_mistake_in_a_form_is_told_in_its_labels(wrapper, submit):
    wrapper = wrapper("split")
    form = wrapper.form(wrapper.root.find("tests/test")) | {"folds": 3}
    status, messages = submit(wrapper, form)
    assert (status, flags_in(messages)) == (2, [])
    label = next(option.label for option in registry.tool("split").parameters if option.name == "fold")
    assert f'"{label}"' in messages
