"""The declarations of the general-purpose learners. Each loads its numerical code only when it runs."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pathsieve.declare import Citation, Context, Option, method

if TYPE_CHECKING:
    from pathsieve.base.arrays import Floats
    from pathsieve.modeling import Fit, Problem

_UNCENSORED = ("binary", "multiclass", "continuous")


def _setting(text: str, minimum: float, maximum: float | None = None, **fields: Any) -> Option:
    return Option(text, minimum=minimum, maximum=maximum, advanced=True, **fields)


TreeCounts = Annotated[
    list[int] | None,
    _setting("Numbers of trees to try. By default 500 for forests, and 5 to 200 for boosting.", 1, 10_000),
]
SplitFeatures = Annotated[
    list[int] | None,
    _setting(
        "Numbers of terms drawn for each split (mtry) to try. By default 1/2, 1 and 2 times the square "
        "root of the number of terms, or for a continuous outcome 1/12, 1/6 and 1/3 of them.",
        1,
    ),
]
MinLeaf = Annotated[
    int | None,
    _setting(
        "The fewest rows in a leaf. By default 5, but 1 in a forest for classes.",
        1,
        label="Smallest leaf",
    ),
]
LearningRate = Annotated[float, _setting("The share of each tree that boosting adds.", 1e-4, 1)]


@method(
    outcomes=("binary",),
    rotation_invariant=True,
    citations=(
        Citation(
            "Firth D (1993). Bias reduction of maximum likelihood estimates. Biometrika 80:27.",
            "10.1093/biomet/80.1.27",
        ),
    ),
)
def logistic(problem: Problem, context: Context) -> Fit:
    """Logistic regression for few terms: maximum likelihood, or Firth's if they separate the classes."""
    from pathsieve_tools.fit_model.learners import linear

    return linear.fit_logistic(problem, context)


@method(outcomes=("binary", "multiclass"), rotation_invariant=True)
def lda(
    problem: Problem,
    context: Context,
    *,
    shrinkage: Annotated[
        list[float] | None,
        _setting(
            "How far to shrink the covariance, from 0 (classical LDA) to 1. By default seven values.", 0, 1
        ),
    ] = None,
) -> Fit:
    """Linear discriminant analysis, with a shrunken covariance so that terms may outnumber samples."""
    from pathsieve_tools.fit_model.learners import linear

    return linear.fit_discriminant(problem, context, shrinkage)


@method(
    outcomes=_UNCENSORED,
    rotation_invariant=True,
    citations=(
        Citation(
            "Chang CC, Lin CJ (2011). LIBSVM: a library for support vector machines. ACM TIST 2:27.",
            "10.1145/1961189.1961199",
        ),
    ),
)
def svm(
    problem: Problem,
    context: Context,
    *,
    kernel: Annotated[
        Literal["radial", "linear"],
        Option("The SVM's kernel. A radial model is made of patients' rows; a linear one has coefficients."),
    ] = "radial",
    cost: Annotated[
        list[float] | None,
        _setting(
            "Costs to try. By default 0.1, 1, 10 and 100; for the linear kernel, these and 0.01, over "
            "the number of terms.",
            0,
            exclusive=True,
        ),
    ] = None,
    gamma: Annotated[
        list[float] | None,
        _setting(
            "Values of the radial kernel's gamma to try. By default 1/16 to 4, over the number of terms.", 0
        ),
    ] = None,
    epsilon: Annotated[
        list[float] | None,
        _setting("Sizes of error that regression ignores, in SDs of the outcome. By default 0.1 and 0.5.", 0),
    ] = None,
) -> Fit:
    """Support vector machine, or support vector regression for a continuous outcome."""
    from pathsieve_tools.fit_model.learners import support_vectors

    return support_vectors.fit(problem, context, kernel, cost, gamma, epsilon)


@svm.applies
def _apply_svm(x: Floats, state: Mapping[str, Any]) -> Floats:
    from pathsieve_tools.fit_model.learners import support_vectors

    return support_vectors.predict(x, state)


@method(outcomes=_UNCENSORED, rotation_invariant=True)
def knn(
    problem: Problem,
    context: Context,
    *,
    neighbors: Annotated[
        list[int] | None, _setting("Numbers of neighbours to try. By default 1 to 50.", 1, label="Neighbours")
    ] = None,
) -> Fit:
    """The mean outcome of the k nearest training rows. The model is made of patients' rows."""
    from pathsieve_tools.fit_model.learners import nearest_rows

    return nearest_rows.fit(problem, context, neighbors)


@knn.applies
def _apply_knn(x: Floats, state: Mapping[str, Any]) -> Floats:
    from pathsieve_tools.fit_model.learners import nearest_rows

    return nearest_rows.predict(x, state)


@method(
    outcomes=_UNCENSORED,
    citations=(
        Citation("Breiman L (2001). Random forests. Machine Learning 45:5.", "10.1023/A:1010933404324"),
    ),
)
def random_forest(
    problem: Problem,
    context: Context,
    *,
    trees: TreeCounts = None,
    split_features: SplitFeatures = None,
    min_leaf: MinLeaf = None,
    out_of_bag: Annotated[
        bool,
        Option(
            "Tune the forest by out-of-bag error on the real rows. Inner folds still calibrate it.",
            label="Tune by out-of-bag error",
            advanced=True,
        ),
    ] = False,
) -> Fit:
    """Random forest: the mean of deep trees, each grown on a bootstrap sample."""
    from pathsieve_tools.fit_model.learners import forests

    return forests.fit(problem, context, trees, split_features, min_leaf, out_of_bag=out_of_bag)


@method(
    outcomes=_UNCENSORED,
    citations=(
        Citation(
            "Geurts P, Ernst D, Wehenkel L (2006). Extremely randomized trees. Machine Learning 63:3.",
            "10.1007/s10994-006-6226-1",
        ),
    ),
)
def extra_trees(
    problem: Problem,
    context: Context,
    *,
    trees: TreeCounts = None,
    split_features: SplitFeatures = None,
    min_leaf: MinLeaf = None,
) -> Fit:
    """Extremely randomised trees: the mean of deep trees that cut at random places."""
    from pathsieve_tools.fit_model.learners import forests

    return forests.fit(problem, context, trees, split_features, min_leaf, random_cuts=True)


@method(
    outcomes=_UNCENSORED,
    citations=(
        Citation(
            "Friedman JH (2001). Greedy function approximation: a gradient boosting machine. "
            "Annals of Statistics 29:1189.",
            "10.1214/aos/1013203451",
        ),
    ),
)
def gradient_boosting(
    problem: Problem,
    context: Context,
    *,
    trees: TreeCounts = None,
    depth: Annotated[list[int] | None, _setting("Depths of tree to try. By default 1 and 3.", 1, 30)] = None,
    learning_rate: LearningRate = 0.1,
    min_leaf: MinLeaf = None,
    subsample: Annotated[
        float, _setting("The share of the rows that each tree sees.", 0.05, 1, label="Share of rows")
    ] = 0.5,
) -> Fit:
    """Gradient boosting: shallow trees, each fitted to the errors of those before."""
    from pathsieve_tools.fit_model.learners import boosting

    return boosting.fit(problem, context, trees, depth, learning_rate, min_leaf, subsample)


@method(
    outcomes=_UNCENSORED,
    citations=(
        Citation(
            "Ke G et al. (2017). LightGBM: a highly efficient gradient boosting decision tree. NeurIPS 30."
        ),
    ),
)
def lightgbm(
    problem: Problem,
    context: Context,
    *,
    trees: TreeCounts = None,
    leaves: Annotated[
        list[int] | None, _setting("Leaves a tree to try. By default 3 and 12.", 2, 256)
    ] = None,
    learning_rate: LearningRate = 0.1,
    min_leaf: MinLeaf = None,
) -> Fit:
    """LightGBM: gradient boosting on binned values, with trees grown leaf by leaf."""
    from pathsieve_tools.fit_model.learners import leafwise

    return leafwise.fit(problem, context, trees, leaves, learning_rate, min_leaf)


@random_forest.applies
@extra_trees.applies
@gradient_boosting.applies
@lightgbm.applies
def _apply_trees(x: Floats, state: Mapping[str, Any]) -> Floats:
    from pathsieve_tools.fit_model.learners import stored_trees

    return stored_trees.predict(x, state)


@method(outcomes=_UNCENSORED, rotation_invariant=True)
def mlp(
    problem: Problem,
    context: Context,
    *,
    hidden_units: Annotated[
        list[int] | None, _setting("Sizes of the hidden layer to try. By default 16.", 1, 1000)
    ] = None,
    weight_decay: Annotated[
        list[float] | None,
        _setting("Penalties on the squared weights to try. By default 1, 4, 16 and 64.", 0),
    ] = None,
) -> Fit:
    """Multilayer perceptron: a neural network with one hidden layer."""
    from pathsieve_tools.fit_model.learners import perceptron

    return perceptron.fit(problem, context, hidden_units, weight_decay)


@mlp.applies
def _apply_mlp(x: Floats, state: Mapping[str, Any]) -> Floats:
    from pathsieve_tools.fit_model.learners import perceptron

    return perceptron.predict(x, state)
