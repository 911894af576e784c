"""The sieve and the blend, on plain arrays. docs/methods/sieve.md has the equations.

A `Cohort` holds the samples. `Evidence` runs the sieve on it and gives each of the `MEMBERS` a prior,
`ridge_path` fits the outcome under that prior, and `stacked` weighs the fits on held-out samples.
"""

from pathsieve.sieve.cohort import Cohort
from pathsieve.sieve.findings import Findings, Group, findings
from pathsieve.sieve.priors import MEMBERS, Evidence
from pathsieve.sieve.ridges import Baseline, ridge_path
from pathsieve.sieve.slopes import Slopes
from pathsieve.sieve.stacking import Stack, stacked

__all__ = [
    "MEMBERS",
    "Baseline",
    "Cohort",
    "Evidence",
    "Findings",
    "Group",
    "Slopes",
    "Stack",
    "findings",
    "ridge_path",
    "stacked",
]
