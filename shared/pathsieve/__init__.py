"""Pathways, genes, interactions and leak-free predictors from imbalanced omics cohorts.

    data = pathsieve.from_anndata(adata, outcome="response", covariates=["age"])
    data = pathsieve.tl.pathway_test(pathsieve.tl.pathway_map(data))
    data.tables["pathways"]

`tl` has every command as a function. `RecipeClassifier` and `RecipeRegressor` are for scikit-learn.
"""

from pkgutil import resolve_name
from typing import Any

__version__ = "0.2.0"

# Loaded on first use, so that commands start at once. Editors read `__init__.pyi`.
_PUBLIC = {
    "tl": "pathsieve.tl",
    "UserError": "pathsieve.errors:UserError",
    **{name: f"pathsieve.api.datasets:{name}" for name in ("Dataset", "from_anndata", "read", "to_anndata")},
    **{name: f"pathsieve.api.estimators:{name}" for name in ("RecipeClassifier", "RecipeRegressor")},
}
__all__ = list(_PUBLIC)


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC:
        raise AttributeError(f"module 'pathsieve' has no attribute {name!r}")
    return resolve_name(_PUBLIC[name])


def __dir__() -> list[str]:
    return [*_PUBLIC, "__version__"]
