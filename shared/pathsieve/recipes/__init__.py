"""Recipes: chains of steps, read from text or from a fitted file, checked, and spelled out again."""

from pathsieve.recipes.recipe import (
    Recipe,
    Step,
    check,
    label_of,
    parse,
    parse_command,
    pipe_of,
    read,
    recipe_of,
    remaining,
)

__all__ = [
    "Recipe",
    "Step",
    "check",
    "label_of",
    "parse",
    "parse_command",
    "pipe_of",
    "read",
    "recipe_of",
    "remaining",
]
