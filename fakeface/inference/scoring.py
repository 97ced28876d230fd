"""What every way to run a model of one output over images has in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np


class Scoring(ABC):
    batch_size: int

    @abstractmethod
    def outputs(self, images: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
        """Each image's output, in order."""

    def logits(self, images: np.ndarray) -> np.ndarray:
        return np.array([output[0] for output in self.outputs(images)], np.float32)

    def batches(self, images: Iterable[np.ndarray]) -> Iterator[list[np.ndarray]]:
        stream = iter(images)
        while batch := list(islice(stream, self.batch_size)):
            yield batch
