"""Runs a model over images."""

import keras
import numpy as np

from fakeface.training.runtime import Runtime

BATCH_SIZE = 8


class Scorer:
    def __init__(self, model: keras.Model, runtime: Runtime) -> None:
        self._network = runtime.network(model)
        self._network.jit_compile = False

    def logits(self, images: np.ndarray) -> np.ndarray:
        """Batches are padded to one shape: one trace, and no score depends on its neighbours."""
        logits = np.empty(len(images), np.float32)
        batch = np.zeros((BATCH_SIZE, *images.shape[1:]), np.uint8)
        for start in range(0, len(images), BATCH_SIZE):
            count = min(BATCH_SIZE, len(images) - start)
            batch[:count] = images[start : start + count]
            logits[start : start + count] = self._network.predict_on_batch(batch)[:count, 0]
        return logits
