"""What the pipeline needs to know of a model: how to build it, and how to train it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

import keras
import numpy as np
from pydantic import Field

from fakeface.params import Settings

# Keras' 0.99 still holds 18% of the initial statistics after three epochs of 57 steps.
BATCH_NORM_MOMENTUM = 0.9
PAPER_EPOCHS = (3, 5, 10)

Count = Annotated[int, Field(strict=True, gt=0)]
Rate = Annotated[float, Field(strict=True, gt=0)]


@dataclass(frozen=True)
class Phase:
    """A stretch of training with one optimiser."""

    epochs: range
    learning_rate: float = 0.0
    head_rate_factor: float = 1.0
    # If set, the layers before this one are frozen, and so is every batch norm.
    first_trained_layer: str | None = None


class ModelSettings(Settings):
    """A model's entry in params.yaml. By default it is fitted in one go, as the last epoch."""

    def phases(self, epochs: int) -> list[Phase]:
        return [Phase(range(epochs, epochs + 1))]

    def reported_epochs(self, epochs: int) -> set[int]:
        return {epochs}


class GradientSettings(ModelSettings):
    """By default such a model trains whole, on unchanged images."""

    learning_rate: Rate
    batch_size: Count

    def phases(self, epochs: int) -> list[Phase]:
        return [Phase(range(1, epochs + 1), self.learning_rate)]

    def reported_epochs(self, epochs: int) -> set[int]:
        return {epoch for epoch in PAPER_EPOCHS if epoch < epochs} | {epochs}

    def augment(self, images: np.ndarray, random: np.random.Generator) -> np.ndarray:
        return images


class PretrainedSettings(ModelSettings):
    weights: str  # imagenet, random, or the path of a file or of a folder of files


@dataclass(frozen=True)
class Published:
    """ImageNet weights as their publisher gives them: PyTorch's names and layouts."""

    file: str
    url: str
    sha256: str  # whole, or the prefix that the publisher puts in the file's name
    tensor_name: Callable[[str], str] = str  # from the name of one of our layers
    layers: str = "(?!head)"  # matches the start of the names of the layers that it fills


@dataclass(frozen=True)
class ModelSpec:
    settings: type[ModelSettings]
    # From uint8 images and the settings to logits. Layers that learn from scratch on top of
    # published weights have names that start with `head`.
    build: Callable[[keras.KerasTensor, Any], keras.KerasTensor]
    published: tuple[Published, ...] = ()
    faster_in_bfloat16: bool = True  # on a CPU that has it
    draws_test_curve: bool = False
    solved: bool = False  # its head is solved for in one go, not trained by gradient steps
