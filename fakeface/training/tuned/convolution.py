"""Convolutions whose gradients are computed another way where oneDNN's own kernels are slower."""

import itertools
from typing import Any

import keras
import tensorflow as tf

WINOGRAD_CHANNELS = 128  # with fewer, the transforms cost what they save
SMALL_GRID = 14
MIDDLE_GRID = 28
UNIT = [1, 1, 1, 1]
POOL = {"ksize": [1, 2, 2, 1], "strides": [1, 2, 2, 1], "padding": "VALID"}


def suits_winograd(conv: Any) -> bool:
    _, height, width, channels = conv.input.shape
    return (
        isinstance(conv, keras.layers.Conv2D)
        and (conv.kernel_size, conv.strides, conv.padding) == ((3, 3), (1, 1), "same")
        and channels >= WINOGRAD_CHANNELS
        and not (height % 2 or width % 2)
    )


def convolution(x: tf.Tensor, kernel: tf.Tensor, strides: list[int], padding: str) -> tf.Tensor:
    is_pointwise = kernel.shape[:2] == (1, 1) and strides[1:3] == [1, 1]
    is_small = (
        kernel.shape[:2] == (3, 3)
        and x.dtype == tf.bfloat16
        and x.shape[1] // strides[1] <= SMALL_GRID
        and (padding == "VALID" or strides[1:3] == [1, 1])
    )
    if not (is_pointwise or is_small):
        is_wide = x.dtype == tf.bfloat16 and x.shape[1] <= MIDDLE_GRID and kernel.shape[3] >= 256
        if is_wide and kernel.shape[:2] == (3, 3) and (strides, padding) == (UNIT, "SAME"):
            # The kernel's gradient is faster here when the padding is spelt out.
            return tf.nn.conv2d(padded(x), kernel, strides, "VALID")
        return tf.nn.conv2d(x, kernel, strides, padding)

    @tf.custom_gradient
    def convolve(x: tf.Tensor, kernel: tf.Tensor) -> Any:
        def gradients(upstream: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            if is_pointwise:
                of_x = tf.matmul(as_rows(upstream), as_rows(kernel), transpose_b=True)
                of_x, patches = tf.reshape(of_x, tf.shape(x)), x
            else:
                of_x = tf.compat.v1.nn.conv2d_backprop_input(
                    tf.shape(x), kernel, upstream, strides, padding
                )
                patches = patches_of(x, strides, padding)
            of_kernel = tf.matmul(as_rows(patches), as_rows(upstream), transpose_a=True)
            return of_x, tf.reshape(of_kernel, kernel.shape)

        return tf.nn.conv2d(x, kernel, strides, padding), gradients

    return convolve(x, kernel)


@tf.custom_gradient
def pooled_convolution(x: tf.Tensor, kernel: tf.Tensor, bias: tf.Tensor) -> Any:
    """Bias and ReLU come before the 2×2 pooling, where oneDNN fuses them into the convolution.

    Their gradients are taken after it, on a quarter of the values.
    """
    y = tf.nn.relu(tf.nn.bias_add(tf.nn.conv2d(x, kernel, UNIT, "SAME"), bias))
    pooled = tf.raw_ops.MaxPool(input=y, **POOL)

    def gradients(upstream: tf.Tensor) -> tuple[tf.Tensor, ...]:
        active = tf.raw_ops.ReluGrad(gradients=upstream, features=pooled)
        of_y = tf.raw_ops.MaxPoolGrad(orig_input=y, orig_output=pooled, grad=active, **POOL)
        return (
            tf.compat.v1.nn.conv2d_backprop_input(tf.shape(x), kernel, of_y, UNIT, "SAME"),
            tf.compat.v1.nn.conv2d_backprop_filter(x, kernel.shape, of_y, UNIT, "SAME"),
            tf.cast(channel_sums(active), bias.dtype),
        )

    return pooled, gradients


def channel_sums(x: tf.Tensor) -> tf.Tensor:
    """In float32. Most of it is a matrix product, which reads five times as fast as a reduction."""
    rows = tf.reshape(x, (-1, x.shape[-2] * x.shape[-1]))
    sums = tf.matmul(tf.ones((1, tf.shape(rows)[0]), x.dtype), rows)
    return tf.reduce_sum(tf.reshape(tf.cast(sums, tf.float32), (-1, x.shape[-1])), axis=0)


def padded(x: tf.Tensor) -> tf.Tensor:
    return tf.pad(x, [(0, 0), (1, 1), (1, 1), (0, 0)])


def as_rows(tensor: tf.Tensor) -> tf.Tensor:
    return tf.reshape(tensor, (-1, tensor.shape[-1]))


def patches_of(x: tf.Tensor, strides: list[int], padding: str) -> tf.Tensor:
    if padding == "SAME":
        x = padded(x)
    height, width = x.shape[1] - 2, x.shape[2] - 2
    shifted = [
        x[:, i : i + height : strides[1], j : j + width : strides[2]]
        for i, j in itertools.product(range(3), repeat=2)
    ]
    return tf.concat(shifted, axis=3)
