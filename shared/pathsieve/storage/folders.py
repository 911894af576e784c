"""A folder of results, in which a tool replaces or deletes only what it wrote itself.

Each tool lists its files there with their checksums. Any other file is the user's, and so is one
that has changed since.
"""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from pathsieve.errors import UserError, examples
from pathsieve.storage.atomic import Content, write_files


class ResultsFolder:
    def __init__(self, path: Path, tool: str) -> None:
        self.path = path
        self._list = path / f".pathsieve-{tool}.sha256"

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Make the folder and keep other jobs from writing their results to it. If unused, it goes again."""
        from filelock import FileLock, Timeout

        is_new = not self.path.exists()
        self.path.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.path / ".pathsieve.lock", timeout=0)
        try:
            lock.acquire()
        except Timeout:
            raise UserError(
                f"Another job is writing to {self.path}. Give each job a folder of its own."
            ) from None
        except PermissionError:
            raise UserError(f"Cannot write to the folder {self.path}. Choose another.") from None
        except (NotImplementedError, OSError):
            pass  # some network file systems have no locks
        try:
            yield
        finally:
            lock.release()
            with suppress(OSError):
                Path(lock.lock_file).unlink(missing_ok=True)
                if is_new:
                    self.path.rmdir()

    def own_files(self) -> dict[str, str]:
        """The checksums of the files that the tool wrote here, and that are still as it left them."""
        lines = self._list.read_text("utf-8", "replace").splitlines() if self._list.exists() else []
        listed = [line.partition("  ")[::2] for line in lines]
        return {name: checksum for checksum, name in listed if self._checksum(name) == checksum}

    def refuse_users_files(self, names: Iterable[str]) -> None:
        own = self.own_files()
        taken = [name for name in names if name not in own and self._is_taken(name)]
        if taken:
            raise UserError(
                f"The results would replace {examples(taken)} in {self.path}, which this command did not "
                "write, or which changed since. Choose another folder, or move those files away."
            )

    def write(self, contents: Mapping[str, Content]) -> None:
        """Write these files, and delete those of an earlier run, which would pass for this one's."""
        checksums = {name: _checksum_of(content) for name, content in contents.items()}
        changed = [name for name in contents if self._checksum(name) != checksums[name]]
        self.refuse_users_files(changed)
        earlier = self.own_files()
        # A user's file that happens to be the same stays the user's.
        checksums = {name: checksums[name] for name in contents if name in changed or name in earlier}
        for name in changed:
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        # Old and new are listed first, so that a job killed half way has disowned none.
        both = _listing([*earlier.items(), *checksums.items()])
        write_files({self._list: both, **{self.path / name: contents[name] for name in changed}})
        for name in earlier.keys() - contents.keys():
            (self.path / name).unlink()
            with suppress(OSError):
                for emptied in Path(name).parents[:-1]:
                    (self.path / emptied).rmdir()
        write_files({self._list: _listing(checksums.items())})

    def _is_taken(self, name: str) -> bool:
        path = self.path / name
        return path.exists() or path.is_symlink()

    def _checksum(self, name: str) -> str | None:
        path = self.path / name
        if Path(name).is_absolute() or ".." in Path(name).parts or path.is_symlink() or not path.is_file():
            return None
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()


def _checksum_of(content: Content) -> str:
    digest = hashlib.sha256()
    for piece in content:
        digest.update(piece)
    return digest.hexdigest()


def _listing(checksums: Iterable[tuple[str, str]]) -> Content:
    """As `sha256sum --check` reads it."""
    return [f"{checksum}  {name}\n".encode() for name, checksum in checksums]
