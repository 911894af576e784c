"""The kinds of outcome. Each is one object, and equal to its name: `BINARY == "binary"`.

Ask the object what you need to know, such as `kind.has_classes` or `kind.loss(y)`, and never compare names.
"""

from pathsieve.outcomes.binary import Binary
from pathsieve.outcomes.continuous import Continuous
from pathsieve.outcomes.outcome import Design, Outcome, kind_named
from pathsieve.outcomes.survival import Survival

BINARY, CONTINUOUS, SURVIVAL = Binary("binary"), Continuous("continuous"), Survival("survival")

__all__ = ["BINARY", "CONTINUOUS", "SURVIVAL", "Design", "Outcome", "kind_named"]
