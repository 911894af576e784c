"""How messages reach the user. They are written for the command line, and each interface has its voice."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal

from pathsieve.errors import UserError

# A receipt is about the job, such as where its output went. Advice says what to do with the result.
Tone = Literal["result", "receipt", "advice", "warning", "error"]


class Voice:
    """Prints messages as they are written."""

    def worded(self, message: str, tool: str) -> str:
        """A message of `tool`, naming options and commands as this interface shows them."""
        return message

    def tell(self, tool: str, tone: Tone, message: str) -> None:
        heading = f"{tone}: " if tone in ("warning", "error") else ""
        sys.stderr.write(f"{tool}: {heading}{self.worded(message, tool)}\n")

    @contextmanager
    def speaking(self, tool: str = "") -> Iterator[None]:
        """Be the voice of all that is said within the block. Given a tool, reword its error too."""
        token = _current.set(self)
        try:
            yield
        except UserError as error:
            if tool:
                error.args = (self.worded(str(error), tool),)
            raise
        finally:
            _current.reset(token)


_current: ContextVar[Voice] = ContextVar("voice")


def current_voice() -> Voice:
    return _current.get(Voice())
