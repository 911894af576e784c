"""Measure synthetic rows against the real minority, and judge the result."""

from typing import NamedTuple

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.metrics import euclidean_distances, roc_auc_score

from pathsieve.base.arrays import Floats

_FEATURES_SHOWN = 200
_COPY_DISTANCE = 0.02

MEANINGS = {
    "reconstruction_error": "share of the minority's variance that the autoencoder misses",
    "mean_shift": "distance between the synthetic and real means, in SDs of the minority",
    "spread": "variance of the synthetic rows over that of the minority; near 0 if they collapsed",
    "nearest_real": "median distance to the nearest real row, over that among real rows; 0 for copies",
    "copied": "share of the synthetic rows that all but equal a real row",
    "classifier_auc": "out-of-bag AUC of trees that tell synthetic from real; 0.5 or less if they cannot",
    "epochs": "epochs that the autoencoder ran",
    "gan_steps": "steps that the GAN ran",
}


class Quality(NamedTuple):
    reconstruction_error: float
    mean_shift: float
    spread: float
    nearest_real: float
    copied: float
    classifier_auc: float

    @property
    def fault(self) -> str:
        """Why the rows must not be used, if so."""
        if not self.spread >= 0.25:
            return f"collapsed: they keep {self.spread:.0%} of the minority's variance"
        if self.copied > 0.5:
            return f"copies: {self.copied:.0%} of them all but equal a real row"
        return ""

    @property
    def doubts(self) -> list[str]:
        checks = {
            f"keep only {self.spread:.0%} of the minority's variance": self.spread < 0.5,
            f"have {self.spread:.1f} times the minority's variance": self.spread > 2,
            f"include {self.copied:.0%} that all but equal a real row": self.copied > 0.05,
            f"lie close to real rows ({self.nearest_real:.2f} of their spacing)": self.nearest_real < 0.3,
            f"can be told from real ones (AUC {self.classifier_auc:.2f})": self.classifier_auc > 0.9,
        }
        return [doubt for doubt, failed in checks.items() if failed]


def measure(real: Floats, reconstructed: Floats, made: Floats, rng: np.random.Generator) -> Quality:
    """Compare rows that are all on one scale."""
    centre = real.mean(axis=0)
    real, reconstructed, made = real - centre, reconstructed - centre, made - centre
    variance = _mean_square(real)
    shift = _mean_square(made.mean(axis=0, keepdims=True))
    # Rows that repeat are no measure of the spacing.
    among_real = euclidean_distances(real)
    spacing = np.median(np.where(among_real > 1e-3 * np.sqrt(variance), among_real, np.inf).min(axis=1))
    nearest = euclidean_distances(made, real).min(axis=1) / spacing
    return Quality(
        reconstruction_error=_mean_square(real - reconstructed) / variance,
        mean_shift=float(np.sqrt(shift / variance)),
        spread=(_mean_square(made) - shift) / variance,
        nearest_real=float(np.median(nearest)),
        copied=float(np.mean(nearest < _COPY_DISTANCE)),
        classifier_auc=_classifier_auc(real, made[: len(real)], rng),
    )


def _mean_square(rows: Floats) -> float:
    return float(np.vdot(rows, rows)) / len(rows)


def _classifier_auc(real: Floats, made: Floats, rng: np.random.Generator) -> float:
    rows = np.vstack([real, made])
    is_made = np.arange(len(rows)) >= len(real)
    # Trees cannot work out a row's distance from the centre, which is what collapse changes.
    shown = np.column_stack(
        [rows[:, rng.permutation(rows.shape[1])[:_FEATURES_SHOWN]], np.linalg.norm(rows, axis=1)]
    )
    forest = ExtraTreesClassifier(
        60, max_features=0.3, bootstrap=True, oob_score=True, random_state=int(rng.integers(2**31))
    )
    return float(roc_auc_score(is_made, forest.fit(shown, is_made).oob_decision_function_[:, 1]))
