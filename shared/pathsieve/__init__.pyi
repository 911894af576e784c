from pathsieve import tl as tl
from pathsieve.api.datasets import Dataset as Dataset
from pathsieve.api.datasets import from_anndata as from_anndata
from pathsieve.api.datasets import read as read
from pathsieve.api.datasets import to_anndata as to_anndata
from pathsieve.api.estimators import RecipeClassifier as RecipeClassifier
from pathsieve.api.estimators import RecipeRegressor as RecipeRegressor
from pathsieve.errors import UserError as UserError

__version__: str
