"""A convolution's batch statistics from its input, where that is far smaller than its output.

The output is linear in the input's patches, so its mean and variance follow from theirs.
"""

import itertools
from typing import Any

import keras
import numpy as np
import tensorflow as tf

# 3×3 patches overlap. Multiplying tiles that hold STEP×STEP of them reads far less.
STEP = 4
TILE = STEP + 2


def output_moments(x: tf.Tensor, conv: Any, kernel: tf.Tensor) -> tuple[Any, Any] | None:
    """Mean and variance of each output channel, or None where this way is not the faster one."""
    if not isinstance(conv, keras.layers.Conv2D) or conv.strides != (1, 1):
        return None
    height, width, channels = x.shape[1:]
    if (*kernel.shape[:3], conv.padding) == (3, 3, 3, "same") and not (
        height % STEP or width % STEP
    ):
        mean, products = patch_moments(x)
    elif conv.kernel_size == (1, 1) and conv.filters > 4 * channels and x.dtype == tf.float32:
        mean, products = row_moments(tf.reshape(x, (-1, channels)))
    else:
        return None
    weights = tf.reshape(kernel, (-1, conv.filters))
    covariance = products - mean[:, None] * mean
    variance = tf.reduce_sum(weights * (covariance @ weights), axis=0)
    return tf.reduce_sum(weights * mean[:, None], axis=0), tf.maximum(variance, 0.0)


def row_moments(rows: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    count = tf.cast(tf.shape(rows)[0], tf.float32)
    return tf.reduce_sum(rows, axis=0) / count, tf.matmul(rows, rows, transpose_a=True) / count


def patch_moments(x: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    mean, products = row_moments(tiles_of(x))
    places = np.arange(TILE * TILE * 3).reshape(TILE, TILE, 3)
    corners = itertools.product(range(STEP), repeat=2)
    patches = np.stack([places[i : i + 3, j : j + 3].ravel() for i, j in corners])
    pairs = patches[:, :, None] * places.size + patches[:, None, :]
    return (
        tf.reduce_mean(tf.gather(mean, patches), axis=0),
        tf.reduce_mean(tf.gather(tf.reshape(products, [-1]), pairs), axis=0),
    )


def tiles_of(x: tf.Tensor) -> tf.Tensor:
    """A row for each tile. Gathering pairs of pixels is faster than `extract_patches`."""
    height, width = x.shape[1:3]
    rows = tf.pad(tf.reshape(x, (-1, height, width * 3)), [(0, 0), (1, 1), (3, 3)])
    places = np.arange((height + 2) * (width + 2) // 2, dtype=np.int32).reshape(height + 2, -1)
    windows = np.lib.stride_tricks.sliding_window_view(places, (TILE, TILE // 2))
    pixel_pairs = tf.reshape(tf.cast(rows, tf.float32), (-1, places.size, 6))
    tiles = tf.gather(pixel_pairs, windows[::STEP, :: STEP // 2].ravel(), axis=1)
    return tf.reshape(tiles, (-1, TILE * TILE * 3))
