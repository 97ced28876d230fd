"""Turns running out of memory into a message that names the setting to lower."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

import keras
import psutil

from fakeface.errors import UserError


def advice(model: str) -> str:
    return f"Lower model.{model}.batch_size in params.yaml, or the data set's resize.size."


def require_memory(model: keras.Model, batch_size: int) -> None:
    """Refuses what cannot fit: when main memory runs out, Linux kills without a word."""
    convolutions = keras.layers.Conv2D | keras.layers.DepthwiseConv2D
    # The backward pass keeps about two tensors for each convolution, and Adam two for each weight.
    kept = sum(
        2 * math.prod(layer.output.shape[1:]) * (4 if layer.compute_dtype == "float32" else 2)
        for layer in model.layers
        if isinstance(layer, convolutions) and layer.trainable
    )
    needed = kept * batch_size + 3 * 4 * model.count_params()
    free = psutil.virtual_memory().available
    if needed > free:
        raise UserError(
            f"Training {model.name} needs about {needed / 2**30:.0f} GiB of memory, and "
            f"{free / 2**30:.0f} GiB are free. {advice(model.name)}"
        )


@contextmanager
def memory_errors_explained(model: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # By name, because TensorFlow and JAX each have their own class for it.
        described = f"{type(error).__name__} {error}"
        signs = ("MemoryError", "ResourceExhaustedError", "RESOURCE_EXHAUSTED")
        if not any(sign in described for sign in signs):
            raise
        raise UserError(f"Out of memory while training {model}. {advice(model)}") from error
