"""How a command speaks in a pipe, in Nextflow and in Galaxy."""

import os
import select
import signal
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from pathsieve.base.voice import Tone, Voice
from pathsieve.cli import pipelines
from pathsieve.declarations.wording import FormWording

BROKEN_PIPE = 128 + getattr(signal, "SIGPIPE", 13)
_HEADINGS = {"error": "Error: ", "advice": "Next: ", "warning": "Warning: "}


def voice_for(arguments: Sequence[str]) -> Voice:
    if "--galaxy-form" in arguments:
        return HistoryVoice(pipelines.ANALYSE.tools if "--galaxy-joined" in arguments else ())
    if os.environ.get("PATHSIEVE_INTERFACE") == "nextflow":
        return pipelines.NEXTFLOW_WORDING
    return Voice()


class PipeVoice(Voice):
    """Once the next command has failed, its error must stay the last word."""

    def tell(self, tool: str, tone: Tone, message: str) -> None:
        if _has_lost_its_reader():
            sys.exit(BROKEN_PIPE)
        super().tell(tool, tone, message)


class HistoryVoice(FormWording):
    """A history shows only a job's first lines, so its error or result goes first and warnings follow."""

    def __init__(self, joined: Sequence[str]) -> None:
        super().__init__(joined)
        self._lines: dict[Tone, list[str]] = defaultdict(list)

    def tell(self, tool: str, tone: Tone, message: str) -> None:
        if tone == "advice" and tool in self.joined[:-1]:
            return
        text = self.worded(message, tool)
        self._lines[tone].append(_HEADINGS.get(tone, "") + text)

    @contextmanager
    def speaking(self, tool: str = "") -> Iterator[None]:
        try:
            with super().speaking(tool):
                yield
        finally:
            errors, warnings = self._lines["error"], self._lines["warning"]
            sentences = [
                text[:1].upper() + text[1:].removesuffix(".") + "." for text in self._lines["result"][-1:]
            ]
            lines = [*errors, *warnings] if errors else [*sentences, *self._lines["advice"], *warnings]
            (sys.stderr if errors else sys.stdout).writelines(line + "\n" for line in lines)


def _has_lost_its_reader() -> bool:
    with suppress(AttributeError, OSError):  # Windows has no poll, and a captured stream has no number
        watcher = select.poll()
        watcher.register(sys.stdout, select.POLLERR)
        return any(event & select.POLLERR for _, event in watcher.poll(0))
    return False
