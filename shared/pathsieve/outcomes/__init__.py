"""The kinds of outcome. Each is one object, and equal to its name: `BINARY == "binary"`.

Ask the object what you need to know, such as `kind.has_classes` or `kind.loss(y)`, and never compare names.
"""

from pathsieve.outcomes.binary import Binary
from pathsieve.outcomes.continuous import Continuous
from pathsieve.outcomes.multiclass import Multiclass
from pathsieve.outcomes.outcome import Design, InnerScores, Outcome, kind_named
from pathsieve.outcomes.survival import Survival

BINARY, CONTINUOUS, SURVIVAL = Binary("binary"), Continuous("continuous"), Survival("survival")
MULTICLASS = Multiclass("multiclass")

__all__ = ["BINARY", "CONTINUOUS", "MULTICLASS", "SURVIVAL", "Design", "InnerScores", "Outcome", "kind_named"]
