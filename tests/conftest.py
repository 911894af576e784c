import os
import subprocess
import sys
from pathlib import Path

import pytest

from pathsieve.base.parallel import bind_thread_pools

TEST_DATA = Path(__file__).parent.parent / "test-data"

bind_thread_pools(1)  # small problems, and test workers that share the cores


@pytest.fixture(scope="session")
def example_files():
    return TEST_DATA / "example"


@pytest.fixture(scope="session")
def reference():
    """Inputs and outputs of the R packages, for the cases that the project may carry."""
    return TEST_DATA / "reference"


@pytest.fixture(scope="session")
def shared_data():
    """The folder that holds the large cohorts in data/, and every reference case in reference/."""
    if "PATHSIEVE_DATA" not in os.environ:
        pytest.skip("needs the large cohorts: set PATHSIEVE_DATA")
    return Path(os.environ["PATHSIEVE_DATA"]).resolve()


@pytest.fixture
def cli(capsys):
    """Run one command in this process: `status, stdout, stderr = cli("split", path, "-o", other)`."""
    from pathsieve.cli.main import invoke

    def run(*arguments):
        status = invoke([str(argument) for argument in arguments])
        return (status, *capsys.readouterr())

    return run


@pytest.fixture
def shell(tmp_path):
    """Run a real shell line in the test's folder. Each command costs a second, so prefer `cli`."""

    def run(line, **variables):
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        environment = {**os.environ, "PATH": path, **variables}
        command = ["bash", "-o", "pipefail", "-c", line]
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, errors="replace"
        )

    return run
