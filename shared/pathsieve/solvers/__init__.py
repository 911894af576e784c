"""Penalised regression for every kind of outcome, on one solver.

    design = ElasticNet(x, l1=0.5, l2=0.5)       # or Ridge(x), or Groups(x, membership)
    path = fit_path(design, y, "binary")         # path.coefficients(), path.predict(new_x), path.converged
    tuning = cross_validate(design, y, "binary", folds)
    best = tuning.path.coefficients()[tuning.choose()]

`y` is a float vector, or for "survival" an (n, 2) array of time and event. For "multiclass" it holds codes
from 0, and each class's coefficients are penalised by themselves. A design can be reused for many outcomes.
To add single columns to a group model, give each a group of its own, or leave it unpenalised.
`loss_of` gives deviances and residuals.
`gram` has an active-set solver for thousands of small fits inside other kernels, such as `bootstrap`'s.
"""

from pathsieve.solvers.design import COVARIATE_PRIOR_SD, BlockDesign
from pathsieve.solvers.elastic import ElasticNet, Ridge
from pathsieve.solvers.groups import Groups
from pathsieve.solvers.losses import Loss, loss_of
from pathsieve.solvers.path import Accuracy, Path, fit_path
from pathsieve.solvers.ridges import cross_validate_ridge
from pathsieve.solvers.tuning import Fold, Tuning, cross_validate, prevalence_offset

__all__ = [
    "COVARIATE_PRIOR_SD",
    "Accuracy",
    "BlockDesign",
    "ElasticNet",
    "Fold",
    "Groups",
    "Loss",
    "Path",
    "Ridge",
    "Tuning",
    "cross_validate",
    "cross_validate_ridge",
    "fit_path",
    "loss_of",
    "prevalence_offset",
]
