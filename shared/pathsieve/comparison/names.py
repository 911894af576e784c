"""Short names for recipes, as tables and reports show them. Inside, a recipe is known by its full text."""

import re
from collections import Counter

import pandas as pd

from pathsieve.comparison.plan import BASELINE


def short_names(fits: pd.DataFrame) -> dict[str, str]:
    """By full text: a baseline's or preset's own name, or the words in which a recipe differs from others."""
    recipes = fits.drop_duplicates("recipe")
    given = dict(zip(recipes["recipe"], recipes["name"].fillna(""), strict=True)) if "name" in fits else {}
    names = {text: text if text.startswith(BASELINE) else given.get(text, "") for text in recipes["recipe"]}
    unnamed = [text for text, name in names.items() if not name]
    names.update(zip(unnamed, _differences([text.split(" | ") for text in unnamed]), strict=True))
    seen: Counter[str] = Counter()
    for text, name in names.items():
        seen[name] += 1
        names[text] = name if seen[name] == 1 else f"{name} #{seen[name]}"
    return names


def with_short_names(table: pd.DataFrame, fits: pd.DataFrame) -> pd.DataFrame:
    """A table of results with short names in `recipe` and `against`, and the full text last, in `steps`."""
    names = short_names(fits)
    if "recipe" not in table or not table["recipe"].isin(names).all():
        return table
    shortened = {column: table[column].map(names) for column in ("recipe", "against") if column in table}
    if table is fits:
        table = table.drop(columns="name", errors="ignore")
    return table.assign(**shortened, steps=table["recipe"])


def _differences(recipes: list[list[str]]) -> list[str]:
    """Each recipe's steps that some other lacks; its model, if that leaves nothing."""
    shared = set.intersection(*map(set, recipes)) if recipes else set()
    own = [[step for step in steps if step not in shared] or steps[-1:] for steps in recipes]
    return [", ".join(map(_plain, steps)) for steps in own]


def _plain(step: str) -> str:
    """`prefilter --method mi --top 50` as `mi top 50`: a method's name says more than its tool's."""
    step = re.sub(r"^(\S+) --(?:method|model) none\b", r"no \1", step)
    return re.sub(r"^\S+ --(?:method|model) |(?<= )--", "", step)
