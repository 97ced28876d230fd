"""Runs a model of one output over images, on the device that trains it."""

from collections.abc import Iterable, Iterator

import keras
import numpy as np

from fakeface.inference.scoring import Scoring
from fakeface.training.runtime import Runtime, use_xla


class Scorer(Scoring):
    batch_size = 8

    def __init__(self, model: keras.Model, runtime: Runtime) -> None:
        self._network = runtime.network(model)
        self._network.jit_compile = use_xla()

    def outputs(self, images: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
        """Pads to one shape: there is one trace, and no score depends on the batch's size."""
        for batch in self.batches(images):
            padded = np.zeros((self.batch_size, *batch[0].shape), np.uint8)
            padded[: len(batch)] = batch
            yield from self._network.predict_on_batch(padded)[: len(batch)]


def scorer_for(model: keras.Model, runtime: Runtime) -> Scoring:
    """A frozen graph keeps the weights of this moment; a `Scorer` follows their changes."""
    if not runtime.frozen:
        return Scorer(model, runtime)
    from fakeface.inference.freezing import frozen  # needs TensorFlow

    return frozen(model, runtime.precision)
