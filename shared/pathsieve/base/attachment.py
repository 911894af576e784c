"""A user's file, kept whole."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Attachment:
    """An auxiliary file that travels whole inside the dataset, so that its step can be run again."""

    name: str
    content: bytes = field(repr=False)

    def __str__(self) -> str:
        return self.name
