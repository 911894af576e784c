"""The built-in samplers' declarations."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal

from pathsieve.declare import Citation, Context, Option, method

if TYPE_CHECKING:
    from pathsieve.data import Dataset
    from pathsieve.steps import Learned

_NEIGHBORS = Option(
    "Nearest neighbours to use. By default 5 for over-samplers, fewer if the minority is too small, and 3 "
    "for enn, allknn and near-miss. `auto` tries 1 to 7 and keeps the best cross-validated F1 of a random "
    "forest.",
    label="Neighbours",
    minimum=1,
    maximum=100,
)
Neighbors = Annotated[int | Literal["auto"] | None, _NEIGHBORS]
_CLASSES = ("binary", "multiclass")

_SMOTE = Citation(
    "Chawla et al. (2002). SMOTE: synthetic minority over-sampling technique. JAIR 16:321.",
    "10.1613/jair.953",
)
_SMOTE_TOMEK = Citation(
    "Batista et al. (2004). A study of the behavior of several methods for balancing machine learning "
    "training data. SIGKDD Explorations 6:20.",
    "10.1145/1007730.1007735",
)
_SVM_SMOTE = Citation(
    "Nguyen et al. (2011). Borderline over-sampling for imbalanced data classification. IJKESDP 3:4.",
    "10.1504/IJKESDP.2011.039875",
)
_ADASYN = Citation(
    "He et al. (2008). ADASYN: adaptive synthetic sampling approach for imbalanced learning. IJCNN.",
    "10.1109/IJCNN.2008.4633969",
)
_ENN = Citation(
    "Wilson (1972). Asymptotic properties of nearest neighbor rules using edited data. IEEE TSMC 2:408.",
    "10.1109/TSMC.1972.4309137",
)
_ALL_KNN = Citation(
    "Tomek (1976). An experiment with the edited nearest-neighbor rule. IEEE TSMC 6:448.",
    "10.1109/TSMC.1976.4309523",
)
_BORDERLINE = Citation(
    "Han et al. (2005). Borderline-SMOTE: a new over-sampling method in imbalanced data sets learning. "
    "Advances in Intelligent Computing, 878.",
    "10.1007/11538059_91",
)
_TOMEK = Citation("Tomek (1976). Two modifications of CNN. IEEE TSMC 6:769.", "10.1109/TSMC.1976.4309452")
_NEAR_MISS = Citation(
    "Mani and Zhang (2003). kNN approach to unbalanced data distributions: a case study involving "
    "information extraction. ICML Workshop on Learning from Imbalanced Datasets."
)
_LIBRARY = Citation(
    "Lemaître et al. (2017). Imbalanced-learn: a Python toolbox to tackle the curse of imbalanced datasets "
    "in machine learning. JMLR 18(17):1."
)


@method()
def none(train: Dataset, context: Context) -> Learned:
    """Leave the training rows as they are."""
    from pathsieve.steps import Learned

    return Learned("left the training rows as they are", basis="nothing")


@method(outcomes=_CLASSES, citations=(_SMOTE,))
def smote(train: Dataset, context: Context, *, neighbors: Neighbors = None) -> Learned:
    """Add minority rows on the lines between neighbouring ones, until the classes are equal."""
    return _balance("smote", train, context, neighbors)


@method(outcomes=_CLASSES, citations=(_SMOTE, _SMOTE_TOMEK))
def smote_tomek(train: Dataset, context: Context, *, neighbors: Neighbors = None) -> Learned:
    """SMOTE, then leave out both rows of each pair of mutual nearest neighbours whose classes differ."""
    return _balance("smote-tomek", train, context, neighbors)


@method(outcomes=_CLASSES, citations=(_SVM_SMOTE,))
def svm_smote(train: Dataset, context: Context, *, neighbors: Neighbors = None) -> Learned:
    """Add minority rows around the minority's support vectors, at the border between the classes."""
    return _balance("svm-smote", train, context, neighbors)


@method(outcomes=_CLASSES, citations=(_ADASYN,))
def adasyn(train: Dataset, context: Context, *, neighbors: Neighbors = None) -> Learned:
    """Add minority rows, most of them where the majority is near."""
    return _balance("adasyn", train, context, neighbors)


@method(outcomes=_CLASSES)
def rus(train: Dataset, context: Context) -> Learned:
    """Leave out majority rows at random, until the classes are equal."""
    from pathsieve_tools.resample.balancing import thin_at_random

    return thin_at_random(train, context)


@method(outcomes=_CLASSES, citations=(_ENN,))
def enn(train: Dataset, context: Context, *, neighbors: Neighbors = None) -> Learned:
    """Leave out majority rows that have a minority row among their nearest neighbours."""
    return _balance("enn", train, context, neighbors)


@method(outcomes=_CLASSES, citations=(_ALL_KNN,))
def allknn(train: Dataset, context: Context, *, neighbors: Neighbors = None) -> Learned:
    """Repeat ENN with 1, 2, ... neighbours, stopping if the majority becomes the smaller class."""
    return _balance("allknn", train, context, neighbors)


@method(outcomes=_CLASSES, citations=(_BORDERLINE, _LIBRARY))
def borderline_smote(train: Dataset, context: Context, *, neighbors: Neighbors = None) -> Learned:
    """SMOTE from only those minority rows that have mostly, but not only, majority rows around them."""
    return _balance("borderline-smote", train, context, neighbors)


@method(outcomes=_CLASSES, citations=(_SMOTE, _SMOTE_TOMEK, _LIBRARY))
def smote_enn(train: Dataset, context: Context, *, neighbors: Neighbors = None) -> Learned:
    """SMOTE, then leave out every row that has another class among its three nearest neighbours."""
    return _balance("smote-enn", train, context, neighbors)


@method(outcomes=_CLASSES, citations=(_TOMEK, _LIBRARY))
def tomek(train: Dataset, context: Context) -> Learned:
    """Leave out the majority row of each pair of mutual nearest neighbours whose classes differ."""
    return _balance("tomek", train, context, None)


@method(outcomes=_CLASSES, citations=(_NEAR_MISS, _LIBRARY))
def near_miss(train: Dataset, context: Context, *, neighbors: Neighbors = None) -> Learned:
    """Keep only the majority rows that lie nearest to the minority, until the classes are equal."""
    return _balance("near-miss", train, context, neighbors)


def _balance(name: str, train: Dataset, context: Context, neighbors: Neighbors) -> Learned:
    from pathsieve_tools.resample.balancing import balance

    return balance(name, train, context, neighbors)
