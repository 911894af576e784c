"""A place for caches that outlive a job."""

import atexit
import os
import shutil
import stat
import tempfile
from functools import cache
from pathlib import Path


@cache
def private_folder() -> Path:
    """A folder that only this user can write. Galaxy and Slurm give each job a new home and TMPDIR."""
    if not hasattr(os, "getuid"):  # on Windows, each user has a temporary folder of their own
        folder = Path(tempfile.gettempdir(), "pathsieve-cache")
        folder.mkdir(exist_ok=True)
        return folder
    folder = Path("/tmp", f"pathsieve-cache-{os.getuid()}")
    if os.access(folder.parent, os.W_OK):
        if not os.path.lexists(folder):
            folder.mkdir(mode=0o700, exist_ok=True)
        status = folder.lstat()
        if stat.S_ISDIR(status.st_mode) and status.st_uid == os.getuid() and not status.st_mode & 0o077:
            return folder
    folder = Path(tempfile.mkdtemp(prefix="pathsieve-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
