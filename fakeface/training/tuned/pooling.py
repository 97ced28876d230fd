"""Max pooling of 2×2 cells, and its gradient, as elementwise work."""

import numpy as np
import tensorflow as tf

from fakeface.training.tuned.fusion import fused, wide


@fused
def largest(y: tf.Tensor, slope: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """Each cell's value that is largest once multiplied by `slope`, and its first place there."""
    height, width, channels = y.shape[1] // 2, y.shape[2] // 2, y.shape[3]
    cells, sign = tf.reshape(y, (-1, height, 2, width, 2, channels)), tf.where(slope < 0, -1.0, 1.0)
    a, b, c, d = (wide(cells[:, :, i, :, j]) * sign for i in (0, 1) for j in (0, 1))
    upper, lower = tf.where(a >= b, a, b), tf.where(c >= d, c, d)
    value = tf.where(upper >= lower, upper, lower) * sign
    place = tf.where(upper >= lower, tf.where(a >= b, 0, 1), tf.where(c >= d, 2, 3))
    return tf.cast(value, y.dtype), tf.cast(place, tf.uint8)


def spread(values: tf.Tensor, places: tf.Tensor) -> tf.Tensor:
    """Puts each value at its place in its cell, and zeros at the others."""
    height, width, channels = values.shape[1:]
    values, places = (tf.reshape(x, (-1, 1, width, 1, channels)) for x in (values, places))
    y = tf.where(places == np.arange(4, dtype=np.uint8).reshape(2, 1, 2, 1), values, 0.0)
    return tf.reshape(y, (-1, 2 * height, 2 * width, channels))
