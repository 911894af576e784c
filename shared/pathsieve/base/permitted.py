"""Which files a job may read, and which it has."""

from dataclasses import dataclass, field
from pathlib import Path

from pathsieve.errors import UserError


@dataclass
class PermittedFiles:
    """Every file that a job reads passes through here, be it named by an option or inside a recipe."""

    only: frozenset[Path] | None = None  # on a shared server, a recipe must not reach the server's own
    output: Path | None = None
    _read: list[Path] = field(default_factory=list)

    def require(self, path: Path, flag: str) -> None:
        if self.only is not None and path not in self.only:
            raise UserError(f"{flag}: a recipe cannot name a file here. Choose the file in the form.")

    def protect(self, path: Path) -> None:
        self._read.append(path)
        if self.output:
            self.refuse_replacing(self.output)

    def refuse_replacing(self, output: Path) -> None:
        if output.is_file() and any(path.exists() and output.samefile(path) for path in self._read):
            raise UserError(f"The output {output} is also an input. Choose another name for it.")
