"""The dataset that every tool reads and writes, as it is in memory."""

from pathsieve.data.covariates import Covariates
from pathsieve.data.dataset import RESERVED_COLUMNS, Dataset, Raw
from pathsieve.data.extras import Extras
from pathsieve.data.gene_sets import GeneSets, Pathways
from pathsieve.data.matrix import Matrix
from pathsieve.data.record import StepRecord
from pathsieve.outcomes import Design

__all__ = [
    "RESERVED_COLUMNS",
    "Covariates",
    "Dataset",
    "Design",
    "Extras",
    "GeneSets",
    "Matrix",
    "Pathways",
    "Raw",
    "StepRecord",
]
