"""What clusters do to a job: each fault leaves a clear error, no partial output, and the input as it was."""

import fcntl
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from cohorts import make_cohort
from pathsieve.storage import atomic, h5ad
from pathsieve.storage.folders import ResultsFolder

PATHSIEVE = Path(sys.executable).with_name("pathsieve")


@pytest.fixture
def cohort(tmp_path):
    path = tmp_path / "cohort.h5ad"
    h5ad.write(make_cohort(features=400), path)
    before = path.read_bytes()
    yield path
    assert path.read_bytes() == before
    assert not list(tmp_path.rglob("*.tmp"))


def test_a_full_disk_leaves_the_old_output(shell, cohort):
    cohort.with_name("out").write_text("earlier result")
    done = shell("trap '' XFSZ; ulimit -f 100; pathsieve split cohort.h5ad -o out")
    assert done.returncode == 2
    assert "Could not write out: File too large" in done.stderr
    assert cohort.with_name("out").read_text() == "earlier result"


def test_a_full_device_on_standard_output_is_an_error(shell, cohort):
    done = shell("pathsieve split -q cohort.h5ad > /dev/full")
    assert (done.returncode, done.stderr) == (
        2,
        "split: error: Could not write the output: No space left on device.\n",
    )


def test_the_error_of_a_later_command_is_the_last_word(shell, cohort):
    done = shell("pathsieve split cohort.h5ad | pathsieve prefilter --top many -o out")
    assert (done.returncode, done.stderr.splitlines()[-1][:23]) == (2, "prefilter: error: --top")


def test_a_reader_that_has_seen_enough_gets_no_complaint(shell, cohort):
    table = shell("pathsieve export -q --table matrix cohort.h5ad | head -1")
    assert (table.stdout[:9], table.stderr) == ("sample\tg0", "")


def test_the_output_may_not_be_an_input_under_any_name(cli, shell, cohort):
    link = cohort.with_name("link")
    link.symlink_to(cohort)
    assert "also an input" in cli("split", cohort, "-o", link)[2]
    assert "also an input" in shell("pathsieve split -o cohort.h5ad < cohort.h5ad").stderr


def test_a_missing_folder_is_refused_before_the_work(cli, cohort):
    status, _, error = cli("split", cohort, "-o", cohort.parent / "absent" / "out")
    assert (status, error.count("\n")) == (2, 1)
    assert "does not exist" in error


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_killed_job_leaves_no_output(cohort, number):
    output = cohort.with_name("out")
    job = subprocess.Popen([PATHSIEVE, "impute", "-o", output], stdin=subprocess.PIPE, stderr=subprocess.PIPE)
    job.stdin.write(cohort.read_bytes()[:-100])  # more than a pipe holds, so the job is reading by now
    job.send_signal(number)
    error = job.communicate()[1].decode()
    assert job.returncode in (128 + number, -number)
    assert not output.exists()
    assert ("Stopped before the output was written" in error) == (number == signal.SIGTERM)


def test_an_interrupted_write_changes_no_file(tmp_path):
    (tmp_path / "a").write_text("old")

    def interrupted():
        yield b"ne"
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        atomic.write_files({tmp_path / "a": [b"new"], tmp_path / "b": interrupted()})
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a": "old"}


def test_two_jobs_cannot_share_a_results_folder(cli, tmp_path):
    with ResultsFolder(tmp_path / "results", "run").claimed():
        status, _, error = cli("example", "-o", tmp_path / "results")
    assert status == 2
    assert "Another job is writing" in error


def test_an_input_is_read_without_locking_it(cohort):
    with cohort.open("rb") as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        assert len(h5ad.read(cohort).samples) == 120


def test_a_request_over_a_memory_cap_is_refused_with_the_option_that_shrinks_it(shell, tmp_path):
    from dataclasses import replace

    data = make_cohort("continuous", samples=2000, features=400)
    pairs = tuple((f"g{i}", f"g{j}") for i in range(400) for j in range(i))
    h5ad.write(replace(data, interactions=pairs), tmp_path / "large.h5ad")
    done = shell("ulimit -v 2000000; pathsieve fit-model large.h5ad --model lasso --threads 1 -o out")
    assert done.returncode == 2
    assert "Not enough memory: a model of 80,202 terms" in done.stderr
    assert "prefilter --top" in done.stderr
    assert not (tmp_path / "out").exists()


def test_too_little_address_space_to_start_is_one_message(shell, cohort):
    done = shell("ulimit -v 300000; pathsieve fit-model cohort.h5ad -o out")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "Not enough memory to start" in done.stderr
