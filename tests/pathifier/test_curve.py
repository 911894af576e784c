import numpy as np
import pandas as pd
import pytest
from scipy.interpolate import make_smoothing_spline
from scipy.optimize import brentq

from pathsieve_tools.pathifier.curve import Resolution, fit_curve, points_at, project, starting_segment
from pathsieve_tools.pathifier.pathway import kept_axes
from pathsieve_tools.pathifier.spline import evaluate_spline, fit_spline, roughness_penalty


def smooth(x, y):
    places = (x - x.min()) / np.ptp(x)
    return evaluate_spline(fit_spline(places, y[:, None].copy(), roughness_penalty(64)), places)[:, 0]


def assert_matches_princurve(folder, case, points, start, most):
    expected = pd.read_csv(folder / f"{case}_maxit{most}.tsv", sep="\t").to_numpy()
    summary = pd.read_csv(folder / "summary.tsv", sep="\t", index_col=["case", "maxit"]).loc[case, most]
    curve = fit_curve(points, start, Resolution(len(points)), most)

    length = expected[:, 0].max()
    np.testing.assert_allclose(curve.lengths, expected[:, 0], atol=1e-3 * length)
    np.testing.assert_allclose(
        points_at(curve.vertices, curve.positions), expected[:, 1:], atol=1e-3 * length
    )
    assert curve.squared_distance == pytest.approx(summary["dist"], rel=1e-3)
    assert (curve.iterations, curve.converged) == (summary["iterations"], summary["converged"])


@pytest.mark.parametrize("size", [40, 100])
def test_spline_matches_r(reference, size):
    table = pd.read_csv(reference / "princurve" / f"smooth_spline_n{size}.tsv", sep="\t")
    np.testing.assert_allclose(
        smooth(table["x"].to_numpy(), table["y"].to_numpy()), table["fitted"], atol=1e-4
    )


def test_spline_matches_one_with_a_knot_at_every_point():
    rng = np.random.default_rng(0)
    x, y = np.sort(rng.exponential(size=30)), rng.normal(size=30)

    def smoother(log_penalty):
        return np.array([make_smoothing_spline(x, unit, lam=np.exp(log_penalty))(x) for unit in np.eye(30)]).T

    exact = smoother(brentq(lambda log_penalty: np.trace(smoother(log_penalty)) - 5, -6, 2, xtol=1e-4))
    np.testing.assert_allclose(smooth(x, y), exact @ y, atol=2e-3)


@pytest.mark.parametrize("levels", [2, 3, 4])
def test_spline_on_few_distinct_places_goes_through_their_means(levels):
    x = np.repeat(np.arange(levels, dtype=float), 7)
    y = np.random.default_rng(levels).normal(size=len(x))
    np.testing.assert_allclose(smooth(x, y), np.repeat(y.reshape(levels, 7).mean(axis=1), 7), atol=1e-4)


@pytest.mark.parametrize("most", [1, 2, 200])
def test_arc_matches_princurve(reference, most):
    folder = reference / "princurve"
    points = np.array(pd.read_csv(folder / "arc_x.tsv", sep="\t"), order="C")
    centred = points - points.mean(axis=0)
    axis = np.linalg.svd(centred)[2][0]
    along_in_r = pd.read_csv(folder / "arc_maxit1.tsv", sep="\t")["lambda"].to_numpy()
    axis *= np.sign(along_in_r @ centred @ axis)  # the SVD's sign is arbitrary
    start = points.mean(axis=0) + np.outer([(centred @ axis).min(), (centred @ axis).max()], axis)
    assert_matches_princurve(folder, "arc", points, start, most)


@pytest.mark.parametrize("most", [1, 2, 200])
def test_sheffer_matches_princurve(shared_data, most):
    folder = shared_data / "reference"
    points = np.array(pd.read_csv(folder / "princurve" / "sheffer_x.tsv", sep="\t"), order="C")
    normal = pd.read_csv(folder / "pathifier_sheffer" / "samples.tsv", sep="\t")["normal"].to_numpy() == 1
    assert_matches_princurve(folder / "princurve", "sheffer", points, starting_segment(points, normal), most)


@pytest.mark.parametrize("seed", range(5))
def test_no_point_of_the_polyline_is_nearer_than_the_projection(seed):
    rng = np.random.default_rng(seed)
    vertices, points = rng.normal(size=(9, 4)).cumsum(axis=0), 2 * rng.normal(size=(40, 4))
    vertices[4] = vertices[3]
    positions, total = project(vertices, points.T.copy())

    found = np.square(points - points_at(vertices, positions)).sum(axis=1)
    anywhere = np.square(points[:, None] - points_at(vertices, np.linspace(0, 8, 4001))).sum(axis=2)
    assert (found <= anywhere.min(axis=1) + 1e-9).all()
    assert total + np.square(points).sum() == pytest.approx(found.sum())


def test_a_thinned_curve_recovers_the_order_along_an_arc():
    rng = np.random.default_rng(0)
    angle = rng.uniform(0, np.pi, 800)
    points = np.column_stack([-np.cos(angle), np.sin(angle), 0 * angle]) + rng.normal(0, 0.05, (800, 3))
    start = starting_segment(points, angle < 1)
    thin, full = (fit_curve(points, start, Resolution(vertices), 200) for vertices in (128, 800))

    assert len(thin.vertices) <= 128
    assert np.corrcoef(thin.lengths, angle)[0, 1] > 0.995
    np.testing.assert_allclose(thin.lengths, full.lengths, atol=0.005 * full.lengths.max())


def test_points_on_a_line_converge_at_once():
    along = np.random.default_rng(0).normal(size=50)
    points = np.outer(along, [3.0, 0.0, 4.0])
    curve = fit_curve(points, points[[along.argmin(), along.argmax()]], Resolution(128), 200)
    assert (curve.converged, curve.iterations) == (True, 1)
    np.testing.assert_allclose(curve.lengths, 5 * (along - along.min()), atol=1e-6)


@pytest.mark.parametrize("shape", [(12, 60), (60, 12)])
def test_kept_axes_are_the_singular_vectors(shape):
    genes = 2 * np.random.default_rng(0).normal(size=shape)
    genes -= genes.mean(axis=1, keepdims=True)
    axes = kept_axes(genes)
    assert len(axes) == (12 if shape[0] == 12 else 9)
    np.testing.assert_allclose(
        np.abs(axes @ np.linalg.svd(genes)[0][:, : len(axes)]), np.eye(len(axes)), atol=1e-8
    )
