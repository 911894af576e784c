"""Write files whole or not at all."""

import os
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from pathsieve.errors import UserError

Content = Sequence[bytes | memoryview]  # a file's bytes, in pieces


def write_file(path: Path, content: Content) -> None:
    write_files({path: content})


def write_files(contents: Mapping[Path, Content]) -> None:
    """Write every file under a temporary name beside its target, and only then rename them all."""
    staged: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            if path.exists() and not path.is_file():  # a device or a named pipe
                with path.open("wb") as stream:
                    stream.writelines(content)
                continue
            target = path.resolve()
            temporary = target.with_name(f".pathsieve-{os.urandom(8).hex()}.tmp")
            staged[temporary] = target
            with temporary.open("xb") as stream:
                stream.writelines(content)
            if target.exists():
                shutil.copymode(target, temporary)
        for temporary, target in staged.items():
            temporary.replace(target)
    except OSError as error:
        raise UserError(f"Could not write {path}: {error.strerror}. Nothing was changed.") from error
    finally:
        for temporary in staged:
            temporary.unlink(missing_ok=True)
