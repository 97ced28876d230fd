"""Elementwise work that XLA fuses into one pass over memory.

Only that goes to XLA: its convolutions and its reductions are slower than TensorFlow's own.
"""

from collections.abc import Callable

import tensorflow as tf

fused = tf.function(jit_compile=True, autograph=False)
MOST_PARTS = 16  # more are no faster, and take longer to compile


def wide(x: tf.Tensor) -> tf.Tensor:
    return tf.cast(x, tf.float32)


def pixel_count(images: tf.Tensor) -> tf.Tensor:
    return wide(tf.size(images) // images.shape[-1])


def partial_sums(term: Callable[..., tf.Tensor], *tensors: tf.Tensor, axis: int = 2) -> tf.Tensor:
    """Cuts the tensors into equal parts along `axis`, and adds up `term` of each part.

    That takes only plain additions. What is left is small enough for a reduction outside XLA.
    """
    length = tensors[0].shape[axis] or 1
    count = max(n for n in range(1, MOST_PARTS + 1) if not length % n)
    parts = zip(*(tf.split(x, count, axis) for x in tensors), strict=True)
    return tf.add_n([term(*map(wide, part)) for part in parts])


def paired(first: tf.Tensor, second: tf.Tensor) -> tf.Tensor:
    """As complex numbers, because XLA makes a pass over the input for each output."""
    return tf.complex(first, second)


def unpaired(pairs: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    return tf.math.real(pairs), tf.math.imag(pairs)
