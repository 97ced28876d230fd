"""Audit

The stage without Python's start. The usual way takes our four probes' features from the same
resized images, and fits a logistic regression and a random forest on every core to each. Ours also
computes intervals and tests, and draws two figures.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.photos import DATASET, MANY, SMALL, TINY, compare_stage
from benchmarks.timing import Row
from fakeface import paths
from fakeface.audit.features import PIXEL_PROBES, encoding
from fakeface.data.packed import Packed
from stages import audit, resize, split


def features(data: Packed, name: str) -> list[np.ndarray]:
    images, files = data.images(name), map(Path, data.rows(name)["path"])
    of_pixels = [np.array([probe(image) for image in images]) for probe in PIXEL_PROBES.values()]
    return [*of_pixels, np.array([encoding(file.read_bytes()) for file in files])]


def with_scikit_learn(_: list[Path]) -> None:
    data = Packed(paths.packed(DATASET))
    for train, test in zip(features(data, "train"), features(data, "test"), strict=True):
        linear = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
        for model in (linear, RandomForestClassifier(n_jobs=-1)):
            model.fit(train, data.labels("train")).score(test, data.labels("test"))


def rows(smoke: bool = False) -> Iterator[Row]:
    yield from compare_stage(
        "audit",
        [split.main, resize.main, audit.main],
        {"scikit-learn": with_scikit_learn},
        [TINY] if smoke else [SMALL, MANY],
    )
