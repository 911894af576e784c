"""One pathway's frozen curve: from scaled genes to components, to a place on the curve, to a score."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.polynomial.chebyshev import chebvander

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.stats.gram import principal_axes
from pathsieve_tools.pathifier.curve import Curve, Resolution, project
from pathsieve_tools.pathifier.stability import Search, fit_components, stable_components

FEWEST_GENES = 3
_USUAL_COMPONENTS = 4
_STRONG_SD = 1.1
_WEAKEST_SD = 0.25
# A shared curve is a polynomial, drawn at even steps.
_SHARED_DEGREE, _SHARED_VERTICES, _SHARED_MARKS = 20, 64, 17


class Scorer(NamedTuple):
    """All that scoring needs. Methods take the pathway's scaled genes in rows and samples in columns."""

    loadings: Floats  # components by genes
    vertices: Floats
    ruler: Floats  # two rows: positions on the curve, and their scores

    def coordinates(self, genes: Floats) -> Floats:
        return self.loadings @ genes

    def score(self, genes: Floats) -> Floats:
        vertices = self.vertices.astype(float)
        positions, _ = project(vertices, self.coordinates(genes))
        return np.abs(np.interp(_arc(vertices, positions), *self.ruler))

    def smoothed(self) -> "Scorer":
        """Nearly the same scores, without the vertices and ruler marks, which lie at training samples."""
        vertices = self.vertices.astype(float)
        arcs = _arc(vertices, np.arange(len(vertices), dtype=float))
        dense = np.linspace(0, arcs[-1], 4 * _SHARED_VERTICES)
        points = np.column_stack([np.interp(dense, arcs, axis) for axis in vertices.T])
        smooth = _smoother(min(_SHARED_DEGREE, len(vertices) // 2)) @ points
        scores = np.linspace(self.ruler[1, 0], self.ruler[1, -1], _SHARED_MARKS)
        places = np.interp(scores, self.ruler[1], self.ruler[0]) / arcs[-1] * (_SHARED_VERTICES - 1)
        return Scorer(self.loadings, smooth.astype(np.float32), np.array([_arc(smooth, places), scores]))


class PathwayFit(NamedTuple):
    scorer: Scorer
    scores: Floats
    dropped: list[int]  # the ranks of the components that the stability step left out
    instability: float
    converged: bool


def kept_axes(genes: Floats) -> Floats:
    """The axes that Pathifier keeps, in rows, each pointing towards higher expression. `genes` is centred."""
    samples, (squares, axes) = genes.shape[1], principal_axes(genes.T)
    strong, usable = (int((squares > sd**2 * (samples - 1)).sum()) for sd in (_STRONG_SD, _WEAKEST_SD))
    axes = axes[: min(max(_USUAL_COMPONENTS, strong), usable, int(0.75 * samples))]
    return axes * np.copysign(1, axes.sum(axis=1, keepdims=True))


def fit_pathway(
    genes: Floats, is_reference: Mask, resolution: Resolution, from_centroid: bool, drop: Search | list[int]
) -> PathwayFit | str:
    """Fit the curve without some components, given or to be searched for; or say why there is none."""
    if len(genes) < FEWEST_GENES:
        return f"fewer than {FEWEST_GENES} of its genes vary"
    axes = kept_axes(genes)
    points = np.ascontiguousarray((axes @ genes).T)
    ranks, instability = np.arange(len(axes)), np.nan
    if isinstance(drop, Search):
        kept, instability = stable_components(points, is_reference, drop, resolution)
    else:
        kept = ranks[~np.isin(ranks, drop)] if drop else ranks
    if len(kept) < FEWEST_GENES:
        return f"fewer than {FEWEST_GENES} components have an SD above {_WEAKEST_SD}"
    curve = fit_components(points, kept, is_reference, resolution)
    if not curve.lengths.max() > 1e-9:
        return "the reference class has the same mean as the rest"

    # Single precision halves the file, in which thousands of curves outweigh the data.
    vertices = curve.vertices.astype(np.float32)
    ruler = _ruler(curve, vertices.astype(float))
    scores = curve.lengths / curve.lengths.max()
    scorer = Scorer(axes[kept].astype(np.float32), vertices, ruler)
    if from_centroid:
        origin = scorer.score(genes[:, is_reference].mean(axis=1, keepdims=True))
        ruler[1] -= origin
        scores = np.abs(scores - origin)
    return PathwayFit(scorer, scores, np.delete(ranks, kept).tolist(), instability, curve.converged)


@cache
def _smoother(degree: int) -> Floats:
    """From a curve's densely and evenly spaced points to the vertices of its least-squares polynomial."""
    dense, drawn = (
        chebvander(np.linspace(-1, 1, count), degree) for count in (4 * _SHARED_VERTICES, _SHARED_VERTICES)
    )
    return drawn @ np.linalg.pinv(dense)


def _arc(vertices: Floats, positions: Floats) -> Floats:
    steps = np.sqrt(np.square(vertices[1:] - vertices[:-1]).sum(axis=1))
    return np.interp(positions, np.arange(len(vertices)), np.concatenate([[0], np.cumsum(steps)]))


def _ruler(curve: Curve, vertices: Floats) -> Floats:
    """Scores grow evenly within a segment, so its first and last training samples fix those between."""
    order: Ints = np.argsort(curve.positions)
    last_in_segment = np.flatnonzero(np.diff(curve.positions[order].astype(int)))
    marks = order[np.unique(np.concatenate([[0, len(order) - 1], last_in_segment, last_in_segment + 1]))]
    return np.array([_arc(vertices, curve.positions[marks]), curve.lengths[marks] / curve.lengths.max()])
