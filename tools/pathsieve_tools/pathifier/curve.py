"""Hastie and Stuetzle's principal curve, with the conventions of R's princurve."""

from typing import NamedTuple

import numpy as np

from pathsieve.base.arrays import Floats, Ints, Mask
from pathsieve.compiled import kernel
from pathsieve_tools.pathifier.spline import evaluate_spline, fit_spline, roughness_penalty

_TOLERANCE = 5e-4
_STRETCH = 2.0
MAX_ITERATIONS = 200


class Resolution(NamedTuple):
    """How finely a curve is drawn. With a vertex for every row, the polyline is R's."""

    vertices: int
    spline_intervals: int = 64


class Curve(NamedTuple):
    """A fitted polyline, and where its rows fall on it."""

    vertices: Floats
    positions: Floats
    """Each row's nearest point, as a segment's index plus the fraction of the way along it."""
    lengths: Floats
    """Each row's distance from the first, summed over straight steps between neighbouring projections."""
    squared_distance: float
    iterations: int
    converged: bool


@kernel
def project(vertices: Floats, columns: Floats) -> tuple[Floats, float]:
    """Find the position on the polyline nearest to each point, a column of `columns`.

    Also return the sum of squared distances, less the points' own sum of squares.
    """
    points = columns.shape[1]
    positions = np.zeros(points)
    nearest = np.full(points, np.inf)
    products = vertices @ columns
    for segment in range(len(vertices) - 1):
        start_square = offset = length_square = 0.0
        for axis in range(vertices.shape[1]):
            start = vertices[segment, axis]
            step = vertices[segment + 1, axis] - start
            start_square += start * start
            offset += start * step
            length_square += step * step
        inverse = 1.0 / length_square if length_square > 0 else 0.0
        at_start, at_end = products[segment], products[segment + 1]
        for point in range(points):
            along = at_end[point] - at_start[point] - offset
            t = min(max(along * inverse, 0.0), 1.0)
            distance = start_square - 2 * at_start[point] - t * (2 * along - t * length_square)
            closer = distance < nearest[point]
            positions[point] = segment + t if closer else positions[point]
            nearest[point] = min(distance, nearest[point])
    return positions, nearest.sum()


@kernel
def _order(positions: Floats, end: float) -> Ints:
    """Sort positions in [0, end]. Buckets leave insertion little to do: several times faster than argsort."""
    count = len(positions)
    scale = 2 * count / end
    starts = np.zeros(2 * count + 2, np.uint32)
    for position in positions:
        starts[int(position * scale) + 1] += 1
    for bucket in range(1, len(starts)):
        starts[bucket] += starts[bucket - 1]
    order = np.empty(count, np.uint32)
    for row in range(count):
        bucket = int(positions[row] * scale)
        order[starts[bucket]] = row
        starts[bucket] += 1
    for i in range(1, count):
        moved, j = order[i], i
        while j > 0 and positions[order[j - 1]] > positions[moved]:
            order[j] = order[j - 1]
            j -= 1
        order[j] = moved
    return order


@kernel
def _lengths(vertices: Floats, positions: Floats, order: Ints) -> Floats:
    lengths = np.empty(len(positions))
    last_segment = len(vertices) - 2
    total = segment_length = 0.0
    previous, previous_t = -1, 0.0
    for row in order:
        segment = min(int(positions[row]), last_segment)
        t = positions[row] - segment
        if segment == previous:
            total += (t - previous_t) * segment_length
        else:
            if previous < 0:
                previous, previous_t = segment, t
            chord_square = length_square = 0.0
            for axis in range(vertices.shape[1]):
                step = vertices[segment + 1, axis] - vertices[segment, axis]
                behind = vertices[previous, axis]
                behind += previous_t * (vertices[previous + 1, axis] - behind)
                chord_square += (vertices[segment, axis] + t * step - behind) ** 2
                length_square += step * step
            total += np.sqrt(chord_square)
            segment_length = np.sqrt(length_square)
        lengths[row] = total
        previous, previous_t = segment, t
    return lengths


@kernel
def _vertex_places(places: Floats, order: Ints, most: int) -> Floats:
    """The sorted places, thinned evenly to `most`. The two at each end stay: they set the stretch."""
    count = len(order)
    spacing = 1.0 / (most - 4) if count > most else 0.0
    kept = np.empty(min(count, most))
    size, due = 0, spacing
    for rank in range(count):
        place = places[order[rank]]
        if rank < 2 or rank >= count - 2 or (place >= due and size < len(kept) - 2):
            kept[size] = place
            size += 1
            due = (np.floor(place / spacing) + 1) * spacing if spacing else 0.0
    return kept[:size]


@kernel
def _stretch(vertices: Floats) -> None:
    for axis in range(vertices.shape[1]):
        first_step = vertices[0, axis] - vertices[1, axis]
        last_step = vertices[-1, axis] - vertices[-2, axis]
        vertices[0, axis] += _STRETCH * first_step
        vertices[-1, axis] += _STRETCH * last_step


@kernel
def fit_curve(points: Floats, start: Floats, resolution: Resolution, max_iterations: int) -> Curve:
    """Alternate smoothing and projection from the polyline `start` until the distance settles."""
    columns = np.ascontiguousarray(points.T)
    total_square = 0.0
    for value in columns.ravel():
        total_square += float(value * value)
    roughness = roughness_penalty(resolution.spline_intervals)
    vertices = start.copy()
    previous = np.inf
    iteration = 0
    while True:
        _stretch(vertices)
        positions, distance = project(vertices, columns)
        distance += total_square
        order = _order(positions, len(vertices) - 1.0)
        lengths = _lengths(vertices, positions, order)
        span = lengths[order[-1]]
        converged = iteration > 0 and abs(previous - distance) <= _TOLERANCE * previous + 1e-12 * total_square
        if converged or iteration == max_iterations or not span > 0:
            return Curve(vertices, positions, lengths, distance, iteration, converged)
        places = lengths / span
        coefficients = fit_spline(places, points, roughness)
        vertices = evaluate_spline(coefficients, _vertex_places(places, order, resolution.vertices))
        previous = distance
        iteration += 1


@kernel
def starting_segment(points: Floats, is_reference: Mask) -> Floats:
    """From the reference rows' mean to the others'; with one class only, along the first axis."""
    segment = np.zeros((2, points.shape[1]))
    references = np.count_nonzero(is_reference)
    if references == len(points):
        segment[0, 0], segment[1, 0] = points[:, 0].min(), points[:, 0].max()
        return segment
    for row in range(len(points)):
        end, weight = (0, 1 / references) if is_reference[row] else (1, 1 / (len(points) - references))
        for axis in range(points.shape[1]):
            segment[end, axis] += weight * points[row, axis]
    return segment


def points_at(vertices: Floats, positions: Floats) -> Floats:
    """The coordinates of positions on a polyline."""
    segments = np.minimum(positions.astype(int), len(vertices) - 2)
    return vertices[segments] + (positions - segments)[:, None] * np.diff(vertices, axis=0)[segments]
