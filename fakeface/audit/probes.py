"""Fits simple models to one probe's features, and judges whether they give the label away."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import hypergeom
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler

from fakeface.evaluation.intervals import accuracy_interval

PENALTIES = (0.01, 0.1, 1, 10)  # of the linear models, per training image
TREES = 100
ACCURACY_MARGIN = 0.05  # by which the interval must clear the majority class
FALSE_ALARMS = 0.03  # a bound per probe; the true rate is far lower, as the tests overlap
MIN_MARKED = 0.1  # so that a huge set is not flagged for a trifle
TAILS = np.geomspace(0.02, 0.6, 10)  # shares of the held-out images that are tried as that part


@dataclass(frozen=True)
class Sample:
    features: np.ndarray
    rows: pd.DataFrame

    @property
    def fake(self) -> np.ndarray:
        return (self.rows["label"] == "fake").to_numpy()


def run_probe(train: Sample, val: Sample, test: Sample) -> dict[str, Any]:
    scores = _fit_and_score(train, np.vstack([val.features, test.features]))
    val_scores, test_scores = np.split(scores, [len(val.rows)], axis=1)
    chosen = np.argmin(((val_scores.clip(0, 1) - val.fake) ** 2).mean(axis=1))
    correct = (test_scores[chosen] >= 0.5) == test.fake
    low, high = accuracy_interval(correct, test.rows["group"].to_numpy())
    marked = _marked_part(scores, pd.concat([val.rows, test.rows], ignore_index=True))
    return {
        "accuracy": float(correct.mean()),
        "interval": [low, high],
        "flagged": marked is not None or low > majority_accuracy(test.rows) + ACCURACY_MARGIN,
        "marked_part": marked,
        "correct": correct.astype(int).tolist(),
    }


def majority_accuracy(rows: pd.DataFrame) -> float:
    return float(rows["label"].value_counts(normalize=True).max())


def _fit_and_score(train: Sample, features: np.ndarray) -> np.ndarray:
    """Models × images: each model's estimate of the chance of a fake.

    Linear models add up faint traces; trees find a strong one that few images carry.
    """
    scaler = StandardScaler()
    known = scaler.fit_transform(train.features.astype(float))
    unknown = scaler.transform(features.astype(float))
    # One fit serves all penalties, as copies of the target.
    ridge = Ridge(np.multiply(PENALTIES, len(known)))
    ridge.fit(known, np.repeat(train.fake[:, None], len(PENALTIES), axis=1).astype(float))
    trees = ExtraTreesRegressor(TREES, max_features="sqrt", min_samples_leaf=2, random_state=0)
    trees.fit(train.features, train.fake)
    # Rounded, so that equal features give equal scores whatever the order of summation.
    return np.vstack([ridge.predict(unknown).T, trees.predict(features)]).round(9)


def _marked_part(scores: np.ndarray, rows: pd.DataFrame) -> dict[str, Any] | None:
    """The most clearly one-sided end of any model's ranking, unless chance explains it.

    Accuracy misses a mark on part of the larger class, which is the best guess with or without
    it. But the marked images gather at one end of the ranking, and Fisher's exact test sees that.
    """
    # The test needs independent images: one per group and class.
    rows = rows.sort_values(["sha256", "path"]).drop_duplicates(["group", "label"])
    found = []
    for label, sign in (("fake", 1), ("real", -1)):
        ranking, own = sign * scores[:, rows.index], (rows["label"] == label).to_numpy()
        thresholds = np.quantile(ranking, 1 - TAILS, axis=1, method="lower")
        tails = (ranking >= thresholds[..., None]).reshape(-1, len(rows))
        hits, others = tails[:, own].sum(axis=1), tails[:, ~own].sum(axis=1)
        share, other_share = hits / own.sum(), others / (~own).sum()
        chance = hypergeom.sf(hits - 1, len(rows), own.sum(), hits + others)
        tests = 2 * len(tails)  # Bonferroni's correction, which also covers the choice of model
        for at in np.flatnonzero(
            (chance * tests < FALSE_ALARMS) & (share - other_share >= MIN_MARKED)
        ):
            found.append(
                (chance[at], other_share[at] - share[at], label, share[at], other_share[at])
            )
    if not found:
        return None
    *_, label, share, other_share = min(found)
    return {"label": label, "share": float(share), "share_of_other_class": float(other_share)}
