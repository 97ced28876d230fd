"""A convolution's batch statistics from its input, where that is far smaller than its output.

The output is linear in the input's patches, so its mean and variance follow from theirs.
"""

from typing import Any

import keras
import numpy as np
import tensorflow as tf

from fakeface.training.tuned.fusion import fused, pixel_count, wide

# 3×3 patches overlap. Multiplying strips that hold a row of STEP of them reads far less.
STEP = 8
STRIP = 32  # values: STEP + 2 pixels, rounded up


def output_moments(x: tf.Tensor, conv: Any, kernel: tf.Tensor) -> tuple[Any, Any] | None:
    """Mean and variance of each output channel, or None where this way is not the faster one."""
    if not isinstance(conv, keras.layers.Conv2D) or conv.strides != (1, 1):
        return None
    width, channels = x.shape[2:]
    if (*kernel.shape[:3], conv.padding) == (3, 3, 3, "same") and not width % STEP:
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
    count = wide(tf.shape(rows)[0])
    return tf.reduce_sum(rows, axis=0) / count, gram(rows) / count


def patch_moments(x: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """Of all 3×3 patches of padded RGB images, from the moments of three strips in a stack."""
    strips = strips_of(x)
    rows, in_row = tf.reshape(strips, (-1, STRIP)), strips.shape[2]
    top, bottom = (tf.reshape(strips[:, row], (-1, STRIP)) for row in (1, -2))
    # Rows that lie 0, 1 and 2 apart. The padding keeps one image's from meeting the next's.
    upper = rows[: -2 * in_row]
    same, near, far = (
        tf.matmul(upper, lower, transpose_a=True)
        for lower in (upper, rows[in_row:-in_row], rows[2 * in_row :])
    )
    # `upper` lacks the last image's bottom row. A patch's first row is never a bottom row.
    same += gram(rows[-2 * in_row :])
    blocks = [
        [same - gram(bottom), near, far],
        [tf.transpose(near), same, near],
        [tf.transpose(far), tf.transpose(near), same - gram(top)],
    ]
    products = tf.concat([tf.concat(row, 1) for row in blocks], 0)
    sums = tf.concat([blocks[row][row][-1] for row in range(3)], 0)  # the products with 1

    places = np.arange(3 * STRIP).reshape(3, STRIP)
    patches = np.stack([places[:, 3 * start : 3 * start + 9].ravel() for start in range(STEP)])
    pairs = patches[:, :, None] * places.size + patches[:, None, :]
    count = pixel_count(x)
    return (
        tf.reduce_sum(tf.gather(sums, patches), axis=0) / count,
        tf.reduce_sum(tf.gather(tf.reshape(products, [-1]), pairs), axis=0) / count,
    )


def gram(rows: tf.Tensor) -> tf.Tensor:
    return tf.matmul(rows, rows, transpose_a=True)


@fused
def strips_of(x: tf.Tensor) -> tf.Tensor:
    """Each padded row, cut into overlapping strips. A strip's last value is spare, and holds 1."""
    height, width = x.shape[1:3]
    rows = tf.pad(tf.reshape(x, (-1, height, width * 3)), [(0, 0), (1, 1), (3, 3 * STEP - 3)])
    pieces = tf.reshape(rows, (-1, height + 2, width // STEP + 1, 3 * STEP))
    strips = tf.concat([pieces[:, :, :-1], pieces[:, :, 1:, : STRIP - 3 * STEP]], axis=3)
    return tf.where(np.arange(STRIP) < STRIP - 1, wide(strips), 1.0)
