"""Pillow's antialiased bicubic resizing, which training uses, as two matrix products.

LiteRT has no such operation, and its bilinear one would change the very textures that are scored.
"""

import tensorflow as tf


def resize(images: tf.Tensor, size: int) -> tf.Tensor:
    """From uint8 N×H×W×3 to N×size×size×3."""
    # Pillow rounds after each direction, so their order shows. It takes the width first, unless
    # the height loses over twice as many pixels.
    lost = tf.shape(images)[1:3] - size
    height_first = lost[0] > tf.maximum(2 * lost[1], 0)
    planes = tf.transpose(
        tf.cast(images, tf.float32), tf.where(height_first, (0, 3, 2, 1), (0, 3, 1, 2))
    )
    planes = resize_rows(tf.transpose(resize_rows(planes, size), (0, 1, 3, 2)), size)
    resized = tf.transpose(planes, tf.where(height_first, (0, 2, 3, 1), (0, 3, 2, 1)))
    return tf.reshape(tf.cast(resized, tf.uint8), (-1, size, size, 3))


def resize_rows(planes: tf.Tensor, size: int) -> tf.Tensor:
    shape = tf.shape(planes)
    rows = tf.matmul(tf.reshape(planes, (-1, shape[3])), weights(shape[3], size), transpose_b=True)
    return tf.reshape(tf.clip_by_value(tf.floor(rows + 0.5), 0, 255), (shape[0], 3, shape[2], size))


def weights(length: tf.Tensor, size: int) -> tf.Tensor:
    """size×length: each old pixel's share in each new one."""
    # In steps of 1 / (2 × size) of an old pixel every centre is a whole number, and so is exact.
    old, new = (2 * tf.range(length) + 1) * size, (2 * tf.range(size) + 1) * length
    radius = tf.cast(2 * tf.maximum(length, size), tf.float32)
    x = tf.abs(tf.cast(new[:, None] - old, tf.float32)) / radius
    near, far = tf.minimum(x, 1), tf.clip_by_value(x, 1, 2)  # Keys' cubic is 0 at both 1 and 2
    shares = (1.5 * near - 2.5) * near * near + 1 + ((2.5 - 0.5 * far) * far - 4) * far + 2
    return shares / tf.reduce_sum(shares, axis=1, keepdims=True)
