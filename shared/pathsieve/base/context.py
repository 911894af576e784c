"""What a running tool is handed besides its data: its random stream, its threads and a way to speak."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from pathsieve.base.parallel import default_threads
from pathsieve.base.permitted import PermittedFiles
from pathsieve.base.voice import current_voice

if TYPE_CHECKING:
    from numpy.random import Generator

T = TypeVar("T")
DEFAULT_SEED = 0


@dataclass
class Context:
    tool: str
    seed: int = DEFAULT_SEED
    threads: int = 1
    shows: Literal["everything", "warnings", "nothing"] = "nothing"
    samples: Iterable[str] = ()  # the training samples' names, which the random stream depends on
    is_replay: bool = False  # the step is being done again, in an inner fold
    chosen: Mapping[str, Any] | None = None  # the settings that it tuned on all its training rows, if it has
    permitted_files: PermittedFiles | None = None  # to pass to whatever reads a recipe
    said: str = ""  # the last message, which is kept in the file as the summary
    warnings: list[str] = field(default_factory=list)
    also_read: dict[str, Path] = field(default_factory=dict)  # files that no option named, to checksum
    output: Path | None = None  # the file or folder that the command line will write the result to
    after_output: Callable[[], object] | None = None  # called once a folder is safely written

    @classmethod
    def start(cls, tool: str, seed: int, threads: int | None, quiet: bool = True) -> Context:
        return cls(tool, seed, threads or default_threads(), "warnings" if quiet else "everything")

    def for_step(self, tool: str, seed: int | None = None, **fields: Any) -> Context:
        """A fresh context for a step that this tool runs. It is silent unless `fields` say otherwise."""
        inherited: dict[str, Any] = {"threads": self.threads, "permitted_files": self.permitted_files}
        return Context(tool, self.seed if seed is None else seed, **inherited | fields)

    @cached_property
    def rng(self) -> Generator:
        return random_stream(self.seed, self.tool, self.samples)

    def say(self, message: str) -> None:
        """Tell the user what was done, unless they asked for quiet."""
        self.said = message
        if self.shows == "everything":
            current_voice().tell(self.tool, "result", message)

    def warn(self, message: str) -> None:
        """Tell the user of a doubt about the result. It is kept in the file too."""
        if message in self.warnings:
            return
        self.warnings.append(message)
        if self.shows != "nothing":
            current_voice().tell(self.tool, "warning", message)

    def progress(self, items: Iterable[T], total: int, unit: str) -> Iterator[T]:
        """Pass `items` through, drawing a bar on a terminal once the work has taken a second."""
        if self.shows != "everything" or not sys.stderr.isatty():
            return iter(items)
        from tqdm import tqdm

        return iter(tqdm(items, desc=self.tool, total=total, unit=unit, delay=1, leave=False))


def random_stream(seed: int, purpose: str, samples: Iterable[str]) -> Generator:
    """A generator that depends only on a seed, what it is for and which samples it serves."""
    import hashlib

    import numpy as np

    digest = hashlib.sha256("\0".join([str(seed), purpose, *sorted(samples)]).encode()).digest()
    return np.random.default_rng(int.from_bytes(digest))
