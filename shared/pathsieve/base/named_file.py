"""A file under a name of the user's choosing, given as NAME=FILE."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class NamedFile:
    name: str
    path: Path

    def __str__(self) -> str:
        return f"{self.name}={self.path}"
