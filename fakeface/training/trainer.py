"""What the loop needs of a way of training: one model, which every trial starts afresh."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import keras
import numpy as np

from fakeface.data.packed import Packed
from fakeface.inference.scoring import Scoring
from fakeface.models.pretrained import load_published
from fakeface.models.registry import build_model
from fakeface.models.spec import ModelSettings, Phase, Published
from fakeface.training.runtime import Runtime
from fakeface.training.scoring import scorer_for


class Trainer(ABC):
    def __init__(
        self,
        name: str,
        settings: ModelSettings,
        size: int,
        runtime: Runtime,
        weights: dict[Published, Path],
    ) -> None:
        self.name, self.settings, self.size = name, settings, size
        self.runtime, self.weights = runtime, weights
        self.model: keras.Model = None

    def start_trial(self, seed: int) -> None:
        """Draws new initial weights, and new seeds for dropout."""
        keras.utils.set_random_seed(seed)
        fresh = build_model(self.name, self.settings, self.size, self.runtime.layer_precision)
        for published, file in self.weights.items():
            load_published(fresh, published, file)
        if self.model is None:
            self.model = fresh
            self.learnable_weights = sum(int(np.prod(w.shape)) for w in fresh.trainable_weights)
        else:
            for variable, initial in zip(self.model.variables, fresh.variables, strict=True):
                variable.assign(initial)

    def start_phase(self, phase: Phase) -> None:  # noqa: B027
        pass

    @cached_property
    def scorer(self) -> Scoring:
        return scorer_for(self.model, self.runtime)

    @property
    def state(self) -> list[keras.Variable]:
        """What a checkpoint must hold."""
        return self.model.variables

    @abstractmethod
    def steps(self, images: int) -> int:
        """How often an epoch on so many images calls `on_step`."""

    @abstractmethod
    def epoch(
        self, data: Packed, random: np.random.Generator, on_step: Callable[[], object]
    ) -> tuple[float, float]:
        """Learns from the training split, and gives the mean loss and accuracy on it."""
