"""Synthetic rows beside the real ones, in the report."""

from functools import partial

import numpy as np
import pandas as pd

from pathsieve.reporting import Evidence, Figure, Section, Table
from pathsieve.reporting.components import first_components
from pathsieve.reporting.drawing import grouped_points

_MOST_ROWS_PLACED = 2000
_NAMES = {
    "smote": "SMOTE",
    "smote-tomek": "SMOTE with Tomek links",
    "smote-enn": "SMOTE with edited nearest neighbours",
    "svm-smote": "SVM-SMOTE",
    "borderline-smote": "borderline SMOTE",
    "adasyn": "ADASYN",
    "aegan": "AEGAN",
    "rus": "random under-sampling",
    "enn": "edited nearest neighbours",
    "allknn": "AllKNN",
    "tomek": "Tomek links",
    "near-miss": "NearMiss",
}


def section(evidence: Evidence) -> Section:
    train, method = evidence.data.training, evidence.record.options["method"]
    synthetic, excluded = train.samples["synthetic"].sum(), train.samples["excluded"].sum()
    if method == "none":
        return Section()
    methods = (
        f"The training samples were balanced by {_NAMES.get(method, method)}, which added {synthetic:,} "
        f"synthetic ones and left out {excluded:,}; only real samples were scored."
    )
    train = train.take(np.arange(len(train.samples)) % (len(train.samples) // _MOST_ROWS_PLACED + 1) == 0)
    figures = []
    if synthetic and (found := first_components(train.matrix, train.selected)):
        sorts = np.where(train.samples["synthetic"], "synthetic", train.classes)
        rows = pd.DataFrame(found[0], columns=["pc1", "pc2"]).assign(rows=sorts)
        caption = "Training rows in the first two components of the real ones."
        figures = [
            Figure("resampling", "Real and synthetic rows", caption, rows, partial(grouped_points, by="rows"))
        ]
    quality = Table("Quality of the synthetic rows", evidence.table("synthetic-quality"))
    return Section("Resampling", [methods], figures, [quality], methods)
