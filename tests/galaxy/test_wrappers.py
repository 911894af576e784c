import json
import re
from contextlib import chdir
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal
from xml.etree import ElementTree

import h5py
import pandas as pd
import pytest

from cohorts import make_cohort
from pathsieve import recipes, registry
from pathsieve.cli.galaxy import form_options
from pathsieve.cli.pipelines import ANALYSE
from pathsieve.declare import Option, tool
from pathsieve.generate import galaxy
from pathsieve.generate.galaxy.checks import AWKWARD_NAME
from pathsieve.storage import h5ad
from pathsieve.storage.tsv import readable, to_tsv

TOOLS = [name for name, declared in registry.tools().items() if not declared.for_clusters]
LONG = ("analyse", "run", "report", "cross-validate", "pathifier", "copy-number-score", "enrich")


def example_form(wrapper, **fields):
    return wrapper.form(wrapper.root.find("tests/test")) | fields


def options_of(declared, form):
    Path("form.json").write_text(json.dumps(form))
    return declared.bind(form_options(declared, Path("form.json"))[0])


def uploaded(path, name="upload"):
    return {"element_identifier": name, "source_path": str(path)}


def test_the_wrappers_on_disk_are_current(wrappers_folder):
    on_disk = {path.name: path.read_text("utf-8") for path in wrappers_folder.glob("*.xml")}
    wanted = galaxy.files(list(registry.tools().values()))
    stale = [name for name in on_disk.keys() | wanted.keys() if on_disk.get(name) != wanted.get(name)]
    assert not stale, "Run `python -m pathsieve.generate galaxy wrappers`."


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=[pytest.mark.slow] if name in LONG else []) for name in ["analyse", *TOOLS]],
)
def test_a_wrappers_own_tests_hold(name, wrapper, submit, tmp_path, monkeypatch):
    wrapper = wrapper(name)
    for number, test in enumerate(wrapper.root.iter("test")):
        (tmp_path / str(number)).mkdir()
        monkeypatch.chdir(tmp_path / str(number))
        status, messages = submit(wrapper, wrapper.form(test))
        assert status == int(test.get("expect_exit_code", 0)), messages
        for check in test.iter("has_text_matching"):
            assert bool(re.search(check.get("expression"), messages)) != bool(check.get("negate")), messages
        for output in test.iter("output"):
            file = wrapper.root.find(f"outputs/data[@name='{output.get('name')}']").get("from_work_dir")
            content = Path(file).read_bytes()
            assert all(check.get("text").encode() in content for check in output.iter("has_text"))


@pytest.mark.parametrize("name", [name for name in TOOLS if name != "predict"])
def test_an_untouched_form_gives_the_defaults_of_the_command(name, wrapper):
    declared = registry.tool(name)
    assert options_of(declared, wrapper(name).form(ElementTree.Element("test"))) == declared.bind({})


def test_a_method_shows_just_its_own_options(wrapper):
    wrapper = wrapper("fit-model")
    for name, method in registry.tool("fit-model").methods.items():
        case = wrapper.root.find(f"inputs/conditional[@name='model_options']/when[@value='{name}']")
        fields = wrapper.form(ElementTree.Element("test"), case)
        folded = fields.pop("tuning", {})
        assert {*fields} == {option.name for option in method.own_parameters if not option.option.advanced}
        assert {*folded} == {option.name for option in method.own_parameters if option.option.advanced}


@pytest.mark.parametrize(
    ("given", "value"),
    [({"threshold_choice": "f1"}, "f1"), ({"threshold_choice": "other", "threshold": 0.0}, 0)],
)
def test_an_option_takes_a_word_or_a_number(given, value, wrapper):
    form = example_form(wrapper("fit-model"), threshold_given=given)
    assert options_of(registry.tool("fit-model"), form)["threshold"] == value


@pytest.mark.parametrize("covariates", [[4, 5], f"age,{AWKWARD_NAME}"])
def test_awkward_names_reach_the_tool_unchanged(covariates, wrapper, shell, wrappers_folder):
    wrapper = wrapper("import")
    clinical = uploaded(wrappers_folder / "test-data/awkward_clinical.tsv", "../my 'table'; $(touch ran)")
    form = example_form(wrapper, clinical=clinical)
    form["columns"] |= {"covariates": covariates, "positive": "'tumor' $1; |"}
    done = shell(wrapper.script(form))
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.splitlines()[1].startswith("Next: Give it to pathsieve run")
    data = h5ad.read(Path("output.h5ad"))
    assert (list(data.design.covariates), data.design.positive) == (["age", AWKWARD_NAME], "'tumor' $1; |")
    assert data.steps[0].options["clinical"] == ["clinical/my_table_touch_ran"]


def test_a_picked_column_is_found_below_comment_lines(wrapper, tmp_path):
    table = tmp_path / "portal"
    table.write_text("#Patient\tVital status\n#STRING\tSTRING\nPATIENT_ID\tOS_STATUS\np1\tdead\np2\talive\n")
    form = wrapper("import").form(ElementTree.Element("test")) | {"clinical": uploaded(table)}
    form["columns"]["outcome"] = [2]
    assert options_of(registry.tool("import"), form)["outcome"] == "OS_STATUS"


def test_a_table_from_excel_is_refused_with_the_field_that_lets_it_in(
    wrapper, submit, tmp_path, wrappers_folder
):
    text = (wrappers_folder / "test-data/clinical.tsv").read_text().replace("\tage\t", "\tâge\t")
    (tmp_path / "table").write_bytes(text.encode("windows-1252"))
    wrapper = wrapper("import")
    form = example_form(wrapper, clinical=uploaded(tmp_path / "table"))
    assert '"Encoding of the text files"' in submit(wrapper, form)[1]
    (tmp_path / "again").mkdir()
    with chdir(tmp_path / "again"):
        form["advanced"]["encoding"] = "windows-1252"
        assert submit(wrapper, form)[0] == 0
        assert h5ad.read(Path("output.h5ad")).design.covariates == ("âge", "bmi")


def test_an_error_comes_before_the_warnings(wrapper, shell, tmp_path, wrappers_folder):
    table = tmp_path / "table"
    table.write_text("A title\n" + (wrappers_folder / "test-data/clinical.tsv").read_text())
    wrapper = wrapper("import")
    form = example_form(wrapper, clinical=uploaded(table))
    form["columns"]["positive"] = "unheard of"
    done = shell(wrapper.script(form))
    kinds = [line.split(": ")[0] for line in done.stderr.splitlines()]
    assert (done.returncode, done.stdout, kinds[:2]) == (2, "", ["Error", "Warning"])


def test_gene_sets_keep_their_name_in_a_recipe(wrapper, submit, wrappers_folder, tmp_path):
    stored = tmp_path / "dataset_1f3a.dat"
    stored.write_bytes((wrappers_folder / "test-data/go_cc.gmt").read_bytes())
    wrapper = wrapper("pathway-map")
    submit(
        wrapper,
        example_form(wrapper, gene_sets=[uploaded(stored, "my sets.gmt")], gene_sets_choice=["hallmark"]),
    )
    recipe = recipes.recipe_of(h5ad.read(Path("output.h5ad")))
    assert recipes.label_of(recipe) == "pathway-map --gene-sets hallmark --gene-sets my_sets.gmt"


def test_further_assays_get_their_names(wrapper, wrappers_folder):
    file = uploaded(wrappers_folder / "test-data/expression.tsv.gz")
    form = example_form(wrapper("import"), assay_list=[{"assay": file, "assay_name": name} for name in "ab"])
    assays = options_of(registry.tool("import"), form)["assay"]
    assert list(map(str, assays)) == ["a=assay/upload", "b=assay-2/upload"]


def test_a_column_with_a_slash_is_listed_and_picked_by_its_name(wrapper, tmp_path):
    data = make_cohort("survival")
    h5ad.write(replace(data, samples=data.samples.assign(**{"ER/PR": 1, "%age": 2})), tmp_path / "data")
    with h5py.File(tmp_path / "data") as file:
        listed = [key for key in file["obs"] if key.startswith(("ER", "%"))]
    form = wrapper("survival").form(ElementTree.Element("test"))
    form["columns"]["by"] = listed
    assert listed == ["%age", "ER\N{DIVISION SLASH}PR"]
    assert options_of(registry.tool("survival"), form)["by"] == ["%age", "ER/PR"]


def test_the_tools_of_the_one_form_share_no_option():
    first, second = ({option.name for option in registry.tool(name).parameters} for name in ANALYSE.tools)
    assert not first & second
    assert first | second >= set(ANALYSE.in_view)


def test_a_table_is_cut_to_what_can_be_read():
    table = pd.DataFrame(
        {"time": [12345.5, 3.0], "p": [1e-30 / 3, None], "odds": [1e5 / 3, 2 / 3], "note": ""}
    )
    assert to_tsv(readable(table)) == b"time\tp\todds\n12345.5\t3.333e-31\t33333\n3\t\t0.6667\n"


def test_long_text_goes_last_and_a_recipe_is_spelled_once():
    genes = ", ".join(["SCN7A"] * 6)
    table = pd.DataFrame(
        {"recipe": ["a", "a", "b"], "size": 6, "genes": genes, "p": 1, "steps": ["x", "x", "y"]}
    )
    shown = readable(table).fillna("")
    assert list(shown) == ["recipe", "size", "p", "genes", "steps"]
    assert (list(shown["steps"]), shown["genes"][0]) == (["x", "", "y"], "SCN7A," * 5 + "SCN7A")


def test_a_recipe_cannot_read_the_servers_files(wrapper, submit, wrappers_folder):
    recipe = f"pathway-map --gene-sets '{wrappers_folder}/test-data/go_cc.gmt' | fit-model"
    wrapper = wrapper("cross-validate")
    status, messages = submit(wrapper, example_form(wrapper, steps_list=[{"steps": recipe}]))
    assert status == 2
    assert "cannot name a file here" in messages
    assert recipes.parse(recipe), "the limit ends with the job"


def test_a_third_partys_tool_gets_a_wrapper(wrapper, monkeypatch):
    @tool(example="split | tally --by rows --most 3", writes="folder")
    def tally(
        data,
        context,
        *,
        by: Annotated[Literal["rows", "columns"], Option("What <b> & co. count.")] = "columns",
        most: Annotated[int, Option("A limit.", only_for={"by": ("rows",)})] = 5,
    ):
        """Count *things*."""

    installed = registry.tool
    monkeypatch.setattr(registry, "tool", lambda name: tally if name == "tally" else installed(name))
    wrapper = wrapper("tally")
    assert options_of(tally, example_form(wrapper)) == {"by": "rows", "most": 3}
    assert wrapper.form(ElementTree.Element("test"))["by_options"] == {"by": "columns"}
    assert wrapper.root.find("outputs/collection/discover_datasets").get("directory") == "results"
    assert wrapper.root.find(".//param[@name='by']").get("help") == "What &lt;b&gt; &amp; co. count."
