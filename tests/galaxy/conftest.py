"""Submit a wrapper's form without a server: build the JSON that Galaxy would, and run the command."""

import json
import shlex
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import pytest

from pathsieve import registry
from pathsieve.cli.pipelines import ANALYSE
from pathsieve.generate import galaxy

WRAPPERS = Path(__file__).parents[2] / "wrappers"


@dataclass
class Wrapper:
    root: ElementTree.Element
    macros: dict[str, ElementTree.Element]

    def children(self, element):
        for child in element:
            if child.tag == "expand":
                yield from self.children(self.macros[child.get("macro")])
            else:
                yield child

    def form(self, given, group=None):
        """The value of every field that shows, where `given` is a test or a part of one."""
        values = {}
        for field in self.children(self.root.find("inputs") if group is None else group):
            name = field.get("name")
            found = given.findall(f"*[@name='{name}']")
            inner = found[0] if found else ElementTree.Element("none")
            if field.tag == "param":
                values[name] = _value(field, inner.get("value"))
            elif field.tag == "repeat":
                values[name] = [self.form(item, field) for item in found]
            elif field.tag == "section":
                values[name] = self.form(inner, field)
            else:
                choice = self.form(inner, [field[0]])
                case = field.find(f"when[@value='{next(iter(choice.values()))}']")
                values[name] = choice | self.form(inner, case)
        return values

    def script(self, form):
        """Save the form, and fill in the command as Cheetah would."""
        Path("form.json").write_text(json.dumps(form))
        inputs = form.get("input", [])
        paths = shlex.join(file["source_path"] for file in (inputs if isinstance(inputs, list) else [inputs]))
        text = self.root.findtext("command")
        text = text.replace("@THREADS@", self.macros["@THREADS@"].text)
        text = " ".join(line.strip() for line in text.splitlines() if not line.strip().startswith("#"))
        seed = form.get("advanced", {}).get("seed")
        filled = {"'$input'": paths, "'$dataset'": paths, "$form": "form.json", "$advanced.seed": str(seed)}
        for name, value in filled.items():
            text = text.replace(name, value)
        return text.replace("\\$", "$")


def _value(field, text):
    kind = field.get("type")
    if text is None:
        chosen = ",".join(option.get("value") for option in field.findall("option[@selected]"))
        text = field.get("value") or field.get("checked") or chosen
    items = [item for item in text.split(",") if item]
    if kind == "data":
        files = [
            {"element_identifier": name, "source_path": str(WRAPPERS / "test-data" / name)} for name in items
        ]
        return files if field.get("multiple") else next(iter(files), {"source_path": None})
    if kind == "data_column":
        return list(map(int, items)) or ([] if field.get("multiple") else [None])
    if field.get("multiple"):
        return items
    return {"integer": int, "float": float, "boolean": json.loads}.get(kind, str)(text) if text else None


@pytest.fixture
def wrappers_folder():
    return WRAPPERS


@pytest.fixture
def wrapper(tmp_path, monkeypatch):
    """The wrapper of this name. The test runs in an empty job folder."""
    monkeypatch.chdir(tmp_path)

    def load(name):
        tools = [*map(registry.tool, ANALYSE.tools if name == ANALYSE.name else [name])]
        texts = galaxy.files(tools)
        wanted = ("macros.xml", f"pathsieve_{name.replace('-', '_')}.xml")
        shared, root = (ElementTree.fromstring(texts[file]) for file in wanted)
        return Wrapper(root, {macro.get("name"): macro for macro in [*shared, *root.find("macros")]})

    return load


@pytest.fixture
def submit(cli):
    """Run a form's pathsieve commands in this process, without the shell around them."""

    def run(wrapper, form):
        for command in wrapper.script(form).split(" && "):
            program, *words = shlex.split(command.partition(" > ")[0].replace("${GALAXY_SLOTS:-1}", "1"))
            if program == "pathsieve":
                status, said, error = cli(*words)
            if status:
                break
        return status, said + error

    return run
