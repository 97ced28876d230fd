"""A saved model that scores original image files, prepared as its training images were."""

from collections.abc import Callable
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from fakeface.data.images import UnreadableImage, decode
from fakeface.data.parallel import map_in_order
from fakeface.data.preparation import NoFace, Preparation, prepare
from fakeface.data.source import Source
from fakeface.evaluation.metrics import classification_metrics
from fakeface.models.registry import spec_of
from fakeface.models.store import load_model, read_card
from fakeface.training.runtime import choose_runtime
from fakeface.training.scoring import scorer_for
from fakeface.training.settings import DeviceSettings

IMAGES_IN_MEMORY = 256
Change = Callable[[np.ndarray], np.ndarray]


class Detector:
    def __init__(self, folder: Path, settings: DeviceSettings) -> None:
        self.card = read_card(folder)
        prepared = self.card["data"]["preparation"]
        self.preparation = Preparation(size=prepared["size"], align=prepared["align"])
        runtime = choose_runtime(settings, spec_of(self.card["model"]))
        self._scorer = scorer_for(load_model(folder, runtime.layer_precision), runtime)

    def logits(self, source: Source, paths: pd.Series, change: Change = np.asarray) -> np.ndarray:
        """NaN for an image that cannot be read, or has no face to align."""

        def prepared(content: bytes) -> np.ndarray | None:
            try:
                return prepare(change(decode(content)), self.preparation)
            except (UnreadableImage, NoFace):
                return None

        logits = np.full(len(paths), np.nan)
        images = map_in_order(prepared, source.contents(paths), len(paths), "Scoring")
        usable = ((row, image) for row, image in enumerate(images) if image is not None)
        while chunk := dict(islice(usable, IMAGES_IN_MEMORY)):
            logits[list(chunk)] = self._scorer.logits(np.stack(list(chunk.values())))
        return logits

    def test(self, source: Source, rows: pd.DataFrame, change: Change = np.asarray) -> dict:
        logits = self.logits(source, rows["path"], change)
        scored = ~np.isnan(logits)
        figures = classification_metrics(
            (rows["label"] == "fake")[scored].to_numpy(), logits[scored]
        )
        return {name: figures[name] for name in ("accuracy", "balanced_accuracy", "roc_auc")} | {
            "images": int(scored.sum()),
            "not_scored": int((~scored).sum()),
        }
