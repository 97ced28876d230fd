"""Runs a model over images."""

from typing import Any

import keras
import numpy as np

from fakeface.training.runtime import Runtime, use_xla

BATCH_SIZE = 8


class Scorer:
    def __init__(self, model: keras.Model, runtime: Runtime) -> None:
        self._network = runtime.network(model)
        self._network.jit_compile = use_xla()

    def logits(self, images: np.ndarray) -> np.ndarray:
        logits = np.empty(len(images), np.float32)
        for start in range(0, len(images), BATCH_SIZE):
            rows = slice(start, start + BATCH_SIZE)
            logits[rows] = self.batch(images[rows])[:, 0]
        return logits

    def batch(self, images: np.ndarray) -> Any:
        """Pads to one shape: there is one trace, and no score depends on the batch's size."""
        padded = np.zeros((BATCH_SIZE, *images.shape[1:]), np.uint8)
        padded[: len(images)] = images
        outputs = self._network.predict_on_batch(padded)
        return keras.tree.map_structure(lambda output: output[: len(images)], outputs)
