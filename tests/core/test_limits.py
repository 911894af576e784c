"""What schedulers and containers allow a job."""

import os
import subprocess
import sys

import pytest

from pathsieve.base import limits, memory
from pathsieve.base.parallel import default_threads
from pathsieve.errors import UserError

MEGABYTE = 2**20


@pytest.fixture(autouse=True)
def groups(tmp_path, monkeypatch):
    """Put the process in control groups of our making, outside any scheduler."""
    for name in [name for name in os.environ if name.startswith(("SLURM_", "GALAXY_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setattr(limits, "_MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(limits, "_GROUPS", tmp_path)

    def join(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text + "\n")

    return join


@pytest.mark.parametrize(
    "grant",
    [
        {"SLURM_MEM_PER_NODE": "3000"},
        {"SLURM_MEM_PER_CPU": "1000", "SLURM_CPUS_PER_TASK": "3"},
        {"SLURM_MEM_PER_CPU": "500", "SLURM_CPUS_ON_NODE": "6", "SLURM_CPUS_PER_TASK": "3"},
        {"GALAXY_MEMORY_MB": "3000", "SLURM_MEM_PER_NODE": "0"},
    ],
)
def test_a_schedulers_grant_is_the_limit(grant, monkeypatch):
    for name, value in grant.items():
        monkeypatch.setenv(name, value)
    assert limits.memory_limit() == 3000 * MEGABYTE
    with pytest.raises(UserError, match=r"needs about 4\.00 GB"):
        memory.require(4e9, "this", "Shrink it.")


VERSION_2 = {
    "membership": "0::/slurm/job/step",
    "slurm/job/step/memory.max": "max",
    "slurm/job/step/cpu.max": "max 100000",
    "slurm/job/memory.max": "5000",
    "slurm/job/cpu.max": "50000 100000",
    "slurm/memory.max": "9000",
    "slurm/other/memory.max": "1",
}
VERSION_1 = {
    "membership": "4:memory:/job\n3:cpu,cpuacct:/docker/unseen\n2:cpuset:/other",
    "memory/job/memory.limit_in_bytes": "5000",
    "memory/memory.limit_in_bytes": "9223372036854771712",
    "cpu,cpuacct/cpu.cfs_quota_us": "50000",
    "cpu,cpuacct/cpu.cfs_period_us": "100000",
    "cpu,cpuacct/docker/cpu.cfs_quota_us": "-1",
}


@pytest.mark.parametrize("files", [VERSION_1, VERSION_2])
def test_the_tightest_of_the_jobs_control_groups_binds(groups, files):
    groups(files)
    assert (limits.memory_limit(), limits.cpu_quota(), default_threads()) == (5000, 0.5, 1)


def test_a_system_without_unix_calls_can_write_a_folder_and_a_cache(tmp_path):
    script = """
import os, sys, filelock, tempfile
sys.modules["fcntl"] = None
del os.getuid, os.sched_getaffinity
from pathsieve.base.caches import private_folder
from pathsieve.cli.main import invoke
assert private_folder().is_dir()
sys.exit(invoke(["example", "-o", "example"]))"""
    environment = {**os.environ, "TMPDIR": str(tmp_path)}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, check=True)
    assert (tmp_path / "example/clinical.tsv").exists()
