"""Layers that sum up feature maps in statistics, and one that turns those into a score."""

import math
from typing import Any

import keras
import numpy as np
from keras import ops

# Gaussian windows: the centre's height, then the deviation down and across, as shares of the side.
WHOLE = ((0.5, np.inf, np.inf),)
EYES_NOSE_MOUTH = ((0.44, 0.06, 0.14), (0.59, 0.06, 0.09), (0.73, 0.06, 0.10))
FACE = ((0.3, 0.85), (0.29, 0.71))  # from and to, down and across
GATE_SHARPNESS = 10


def window_means(maps: Any, windows: tuple[tuple[float, float, float], ...]) -> Any:
    """Each channel's weighted mean in the first window, then in the second, and so on."""
    side, channels = maps.shape[2:]
    places = (np.arange(side) + 0.5) / side
    height, down, across = np.array(windows).T[:, :, None, None]
    distances = ((places[:, None] - height) / down) ** 2 + ((places - 0.5) / across) ** 2
    weights = np.exp(-distances / 2).reshape(1, len(windows), -1)
    weights = (weights / weights.sum(axis=2, keepdims=True)).astype(np.float32)
    means = ops.matmul(weights, ops.reshape(maps, (-1, side * side, channels)))
    return ops.reshape(means, (-1, len(windows) * channels))


class Root(keras.Layer):
    """Tames the long tails of channels that seldom fire."""

    def call(self, x: Any) -> Any:
        return ops.sign(x) * ops.sqrt(ops.abs(x))


class WholeMeans(keras.Layer):
    def call(self, maps: Any) -> Any:
        return window_means(maps, WHOLE)


class FaceMeans(keras.Layer):
    def call(self, maps: Any) -> Any:
        return window_means(maps, EYES_NOSE_MOUTH)


class FacePeaks(keras.Layer):
    """A retouched part may be small, and lie anywhere in the face."""

    def call(self, maps: Any) -> Any:
        rows, columns = (
            slice(math.floor(start * maps.shape[1]), math.ceil(end * maps.shape[1]))
            for start, end in FACE
        )
        face = maps[:, rows, columns]
        return ops.reshape(ops.max_pool(face, face.shape[1:3]), (-1, maps.shape[-1]))


class Gate(keras.Layer):
    """Takes each expert's score, then how well the image suits each, and weighs the scores."""

    def call(self, outputs: Any) -> Any:
        scores, suits = ops.split(outputs, 2, axis=1)
        return ops.sum(scores * ops.softmax(GATE_SHARPNESS * suits), axis=1, keepdims=True)
