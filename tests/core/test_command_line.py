import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest

from cohorts import make_cohort
from pathsieve.base.parallel import default_threads
from pathsieve.storage import h5ad

PATHSIEVE = Path(sys.executable).with_name("pathsieve")


@pytest.fixture
def cohort(tmp_path):
    h5ad.write(make_cohort(), tmp_path / "cohort.dat")
    return tmp_path / "cohort.dat"


def test_a_real_pipe_equals_files_and_each_step_says_one_line(shell, cli, cohort, tmp_path):
    piped = shell("pathsieve-split < cohort.dat | pathsieve prefilter --top 9 | cat > piped.dat")
    assert [line.split(":")[0] for line in piped.stderr.splitlines()] == ["split", "prefilter"]
    cli("split", cohort, "-o", tmp_path / "split.dat")
    assert cli("prefilter", tmp_path / "split.dat", "--top", 9, "-q", "-o", tmp_path / "out.dat") == (
        0,
        "",
        "",
    )
    assert (tmp_path / "piped.dat").read_bytes() == (tmp_path / "out.dat").read_bytes()


def test_a_failing_step_is_heard_first_and_the_rest_fail(shell, cohort):
    done = shell("pathsieve split cohort.dat --folds 99 --fold 1 | pathsieve impute -o out.dat")
    assert done.returncode == 2
    first, second = done.stderr.splitlines()
    assert "30 'case' samples" in first
    assert "earlier step" in second
    assert not cohort.with_name("out.dat").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("prefilter --top many", "--top takes a whole number, not 'many'"),
        ("prefilter --method kendal", "Did you mean 'kendall'?"),
        ("prefilter --tpo 3", "--top"),
        ("prefilter --top 3 --top 4", "--top is given twice"),
        ("prefilter --seed 3 --seed 4", "--seed is given twice"),
        ("cross-validate --baselines --no-baselines", "--baselines is given twice"),
        ("prefiltr", "Did you mean 'prefilter'?"),
        ("split --test-fraction 1", "must be below 1"),
        ("split --test-fraction nan", "takes a number"),
        ("split --folds 3", "--folds K goes with --fold I"),
        ("pathway-map --gene-sets nowhere.gmt", "there is no file 'nowhere.gmt'"),
        ("evaluate", "Put `fit-model` before this step"),
        ("export --table set-tests", "made by `skat-test`"),
        ("export --table featurs", "Did you mean 'features'?"),
        ("split other.dat", "Give one input file"),
    ],
)
def test_a_mistake_gets_one_line_and_status_2(cli, cohort, arguments, message):
    status, _, error = cli(*arguments.split(), cohort, "-o", cohort.with_name("out"))
    assert (status, error.count("\n")) == (2, 1)
    assert message in error
    assert [path.name for path in cohort.parent.iterdir()] == ["cohort.dat"]


def test_inputs_that_are_no_dataset_are_named(cli, tmp_path):
    (tmp_path / "table.tsv").write_text("a\tb\n")
    assert "pathsieve import" in cli("info", tmp_path / "table.tsv")[2]
    assert "absent.h5ad: No such file" in cli("info", tmp_path / "absent.h5ad")[2]
    assert "Is a directory" in cli("info", tmp_path)[2]


def test_options_can_come_from_a_file(cli, cohort, tmp_path):
    (tmp_path / "options.json").write_text(json.dumps({"top": 7, "method": "variance"}))
    cli("prefilter", cohort, "--options-file", tmp_path / "options.json", "-o", tmp_path / "out")
    assert h5ad.read(tmp_path / "out").steps[-1].options.items() >= {("method", "variance"), ("top", 7)}


@pytest.mark.parametrize("stream", ["stdin", "stdout"])
def test_a_terminal_is_neither_waited_on_nor_sent_binary(cohort, stream):
    parent, terminal = pty.openpty()
    arguments = [PATHSIEVE, "split", *([cohort] if stream == "stdout" else ["-o", cohort.with_name("out")])]
    done = subprocess.run(arguments, **{stream: terminal}, stderr=subprocess.PIPE, text=True, timeout=60)
    os.close(parent)
    os.close(terminal)
    assert done.returncode == 2
    assert ("Name a dataset file" if stream == "stdin" else "Name a file with -o") in done.stderr


def test_threads_follow_galaxy_then_slurm(monkeypatch):
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", "7")
    monkeypatch.delenv("GALAXY_SLOTS", raising=False)
    assert default_threads() == 7
    monkeypatch.setenv("GALAXY_SLOTS", "3")
    assert default_threads() == 3


def test_threads_bind_blas(cohort):
    script = (
        "import sys, threadpoolctl; from pathsieve.cli.main import invoke; invoke(sys.argv[1:]);"
        "print({pool['num_threads'] for pool in threadpoolctl.threadpool_info()})"
    )
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "2", "SLURM_CPUS_PER_TASK": "1"}
    arguments = [sys.executable, "-c", script, "impute", cohort, "-o", cohort.with_name("out")]
    assert subprocess.run(arguments, env=environment, capture_output=True, text=True).stdout == "{1}\n"


def test_info_gives_a_pipe_that_makes_the_file_again(shell, cli, tmp_path):
    cli("simulate", "--design", "noise", "--samples", 40, "--seed", 3, "-o", tmp_path / "a")
    cli("split", tmp_path / "a", "--folds", 3, "--fold", 2, "-o", tmp_path / "b")
    pipe = cli("info", tmp_path / "b")[1].partition("pipe:\n")[2].strip()
    assert shell(f"{pipe} > again").returncode == 0
    assert (tmp_path / "again").read_bytes() == (tmp_path / "b").read_bytes()


def test_an_option_that_does_not_apply_is_called_out(cli, cohort):
    output = ["-q", "-o", cohort.with_name("out")]
    assert cli("resample", cohort, "--method", "rus", "--neighbors", 3, *output)[2].endswith(
        "ignored with --method rus.\n"
    )
    assert "--outcome-type is ignored" in cli("simulate", "--outcome-type", "survival", *output)[2]
