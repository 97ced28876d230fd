"""Depthwise convolution, with its gradients taken in the forms that oneDNN has fast kernels for."""

from typing import Any

import tensorflow as tf

WIDEST_FAST_KERNEL = 3


def depthwise_convolution(
    x: tf.Tensor, kernel: tf.Tensor, strides: list[int], padding: str
) -> tf.Tensor:
    @tf.custom_gradient
    def convolve(x: tf.Tensor, kernel: tf.Tensor) -> Any:
        def gradients(upstream: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            # With a stride, this one is many times slower in bfloat16.
            dtype = x.dtype if strides[1:3] == [1, 1] else tf.float32
            cast = (tf.cast(tensor, dtype) for tensor in (kernel, upstream))
            of_x = tf.nn.depthwise_conv2d_backprop_input(tf.shape(x), *cast, strides, padding)
            return tf.cast(of_x, x.dtype), of_kernel(x, kernel.shape, upstream, strides, padding)

        return tf.nn.depthwise_conv2d(x, kernel, strides, padding), gradients

    return convolve(x, kernel)


def of_kernel(
    x: tf.Tensor, shape: tf.TensorShape, upstream: tf.Tensor, strides: list[int], padding: str
) -> tf.Tensor:
    """A wide kernel's gradient is taken a few columns at a time."""
    height, width, *channels = shape
    if width <= WIDEST_FAST_KERNEL:
        return tf.nn.depthwise_conv2d_backprop_filter(x, shape, upstream, strides, padding)
    spans = [(upstream.shape[axis] - 1) * strides[axis] for axis in (1, 2)]
    if padding == "SAME":
        missing = [max(spans[axis] + shape[axis] - x.shape[axis + 1], 0) for axis in (0, 1)]
        x = tf.pad(x, [(0, 0), *((n // 2, n - n // 2) for n in missing), (0, 0)])
    parts = []
    for start in range(0, width, WIDEST_FAST_KERNEL):
        columns = min(WIDEST_FAST_KERNEL, width - start)
        seen = x[:, :, start : start + spans[1] + columns]
        part = tf.TensorShape((height, columns, *channels))
        parts.append(of_kernel(seen, part, upstream, strides, "VALID"))
    return tf.concat(parts, axis=1)
