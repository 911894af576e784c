"""What a command does to a dataset, in the words of its declaration. Its record keeps them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Role = Literal[
    "prepares",  # fills or rescales values, so baselines take the step too; implied by making "log_scale"
    "describes",  # writes tables and changes nothing that a model sees, so folds skip it
    "keeps_patient_values",  # its state holds patients' own values, so it cannot be shared
]


@dataclass(frozen=True)
class Effects:
    makes: Sequence[str] = ()
    removes: Sequence[str] = ()
    roles: Sequence[Role] = ()

    def on(self, has: set[str]) -> set[str]:
        return has.difference(self.removes).union(self.makes)
