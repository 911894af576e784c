"""No file that pathsieve did not write is replaced or deleted."""

import pytest

from cohorts import make_cohort
from pathsieve.errors import UserError
from pathsieve.storage import h5ad
from pathsieve.storage.folders import ResultsFolder


def visible(folder):
    files = [path for path in folder.rglob("[!.]*") if path.is_file()]
    return {str(path.relative_to(folder)): path.read_text(errors="replace") for path in files}


def write(folder, files, tool="run"):
    results = ResultsFolder(folder, tool)
    with results.claimed():
        results.write({name: [text.encode()] for name, text in files.items()})


def test_a_second_run_replaces_and_deletes_only_the_first_runs_files(tmp_path):
    (tmp_path / "pathways.tsv").write_text("my notes")
    write(tmp_path, {"clinical.tsv": "another tool's"}, tool="example")
    write(tmp_path, {"metrics.tsv": "1", "network.tsv": "1", "edited.tsv": "1", "figures/roc.svg": "1"})
    (tmp_path / "edited.tsv").write_text("mine now")
    write(tmp_path, {"metrics.tsv": "2"})
    assert visible(tmp_path) == {
        "pathways.tsv": "my notes",
        "clinical.tsv": "another tool's",
        "edited.tsv": "mine now",
        "metrics.tsv": "2",
    }
    assert not (tmp_path / "figures").exists()


@pytest.mark.parametrize("how", ["written", "edited", "linked"])
def test_a_users_file_in_the_way_stops_the_run_and_nothing_changes(tmp_path, how):
    write(tmp_path, {"a": "1", "b": "1"} if how == "edited" else {"a": "1"})
    if how == "linked":
        (tmp_path / "b").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "b").write_text("mine")
    before = visible(tmp_path)
    with pytest.raises(UserError, match="would replace 'b'"):
        write(tmp_path, {"a": "2", "b": "2"})
    assert visible(tmp_path) == before


def test_a_users_copy_of_the_same_bytes_is_no_obstacle_and_stays_theirs(tmp_path):
    (tmp_path / "a").write_text("same")
    write(tmp_path, {"a": "same"})
    write(tmp_path, {"b": "new"})
    assert visible(tmp_path) == {"a": "same", "b": "new"}


def test_example_keeps_a_users_clinical_table(cli, tmp_path):
    assert cli("example", "-o", tmp_path)[0] == cli("example", "-o", tmp_path)[0] == 0
    (tmp_path / "clinical.tsv").write_text("mine")
    status, _, error = cli("example", "-o", tmp_path)
    assert (status, (tmp_path / "clinical.tsv").read_text()) == (2, "mine")
    assert "would replace 'clinical.tsv'" in error


@pytest.fixture
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    h5ad.write(make_cohort(), tmp_path / "cohort")
    (tmp_path / "sets.gmt").write_text("set\t\t" + "\t".join(f"g{number}" for number in range(12)))
    (tmp_path / "recipe.txt").write_text("pathway-map --gene-sets sets.gmt | fit-model")
    (tmp_path / "options.json").write_text("{}")
    (tmp_path / "report.html").write_text("mine")
    (tmp_path / "g.bed").write_bytes(bytes([0x6C, 0x1B, 1, 0b11100010]))
    (tmp_path / "g.bim").write_text("1\trs1\t0\t100\tA\tG\n")
    (tmp_path / "g.fam").write_text("".join(f"f{number} s{number} 0 0 1 -9\n" for number in range(4)))
    before = visible(tmp_path)
    yield
    assert visible(tmp_path) == before


@pytest.mark.parametrize(
    "arguments",
    [
        [
            "cross-validate",
            "cohort",
            "--steps",
            "pathway-map --gene-sets sets.gmt | fit-model",
            "-o",
            "sets.gmt",
        ],
        ["cross-validate", "cohort", "--recipe", "recipe.txt", "-o", "sets.gmt"],
        ["split", "cohort", "--options-file", "options.json", "-o", "options.json"],
        ["import", "--genotypes", "g.bed", "-o", "g.fam"],
    ],
)
def test_a_file_that_is_read_is_never_the_output(cli, inputs, arguments):
    status, _, error = cli(*arguments)
    assert status == 2
    assert f"The output {arguments[-1]} is also an input" in error


def test_run_stops_before_its_work_at_a_users_report(cli, inputs):
    assert "would replace 'report.html'" in cli("run", "cohort", "--steps", "no-such-step", "-o", ".")[2]
