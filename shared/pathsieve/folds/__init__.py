"""The fold maker, for outer splits and for inner folds that replay the chain."""

from pathsieve.folds.inner import inner_folds
from pathsieve.folds.outer import most_folds, outer_folds, outer_split

__all__ = ["inner_folds", "most_folds", "outer_folds", "outer_split"]
