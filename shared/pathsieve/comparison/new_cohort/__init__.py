"""Apply a fitted chain to a cohort that it was not trained on."""

from pathsieve.comparison.new_cohort.applying import Applied, applied
from pathsieve.comparison.new_cohort.scaling import Align

__all__ = ["Align", "Applied", "applied"]
