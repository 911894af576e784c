"""Provenance: what one step was asked to do, and what it learned."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from pathsieve.base.effects import Effects

# What a step learned from: nothing (a logarithm), the features alone (a median), or the outcome too.
Basis = Literal["nothing", "features", "outcome"]


@dataclass(frozen=True, kw_only=True)
class StepRecord(Effects):
    tool: str
    version: str
    options: Mapping[str, Any]  # as typed, with defaults filled in: `auto` stays `auto`
    seed: int
    checksums: Mapping[str, str]  # SHA-256 of each file option
    warnings: Sequence[str] = ()
    summary: str = ""
    basis: Basis = "nothing"
    state: Mapping[str, Any] = field(default_factory=dict)
    inputs: Sequence[str] = ()
    chosen: Mapping[str, Any] = field(default_factory=dict)

    @property
    def steers_by_outcome(self) -> bool:
        """From here on, what a model sees depends on the outcome."""
        return self.basis == "outcome" and "describes" not in self.roles
