"""A step learns from training rows, and what it learned is applied to all."""

from pathsieve.steps.learned import Learned
from pathsieve.steps.running import recorded, require_unlearned, run_step, run_tool

__all__ = ["Learned", "recorded", "require_unlearned", "run_step", "run_tool"]
