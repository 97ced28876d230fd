"""Layers that compute what a few stock layers do, on those layers' own variables."""

import math
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from fakeface.training.tuned.fusion import fused, wide
from fakeface.training.tuned.winograd import winograd


class Tuned(keras.Layer):
    """Stands in for `stock`, a run of layers that each feed only the next."""

    def __init__(self, *stock: keras.Layer) -> None:
        super().__init__(dtype=stock[0].dtype_policy, autocast=False, name=f"{stock[0].name}_tuned")
        self.stock = list(stock)
        self.built = True

    def compute_output_spec(self, x: Any, **options: Any) -> Any:
        shape = x.shape
        for layer in self.stock:
            shape = layer.compute_output_shape(shape)
        return keras.KerasTensor(shape, self.compute_dtype)

    def part(self, kind: Any) -> Any:
        return next((layer for layer in self.stock if isinstance(layer, kind)), None)

    def narrow(self, tensor: Any) -> tf.Tensor:
        return tf.cast(tensor, self.compute_dtype)


def raw(variable: keras.Variable) -> tf.Variable:
    """In float32: inside a mixed-precision layer, Keras hands out rounded copies."""
    return variable._value


class WideConvolution(Tuned):
    """A convolution with no batch norm, trained by Winograd's method."""

    def call(self, x: tf.Tensor, training: bool = False) -> tf.Tensor:
        conv = self.stock[0]
        if not training:
            return conv(x)
        y = winograd(self.narrow(x), tf.convert_to_tensor(raw(conv.kernel)))
        return conv.activation(tf.nn.bias_add(y, self.narrow(raw(conv.bias))))


class Head(Tuned):
    def call(self, x: tf.Tensor) -> tf.Tensor:
        return logits(self.stock[0], self.narrow(x))


def contrast(head: keras.Layer) -> tuple[tf.Tensor, tf.Tensor]:
    """Subtracts the two classes' weights, not their outputs: half the work, and less rounding."""
    kernel, bias = raw(head.kernel), raw(head.bias)
    pairs = math.gcd(kernel.shape[0], 16)  # a row of one pair does not vectorise
    contrasts = np.kron(np.eye(pairs), [[-1], [1]]).astype(np.float32)
    return tf.reshape(tf.reshape(kernel, (-1, 2 * pairs)) @ contrasts, (1, -1)), bias[1] - bias[0]


def logits(head: keras.Layer, x: tf.Tensor) -> tf.Tensor:
    weights, bias = contrast(head)
    return tf.cast(wide(tf.matmul(x, tf.cast(weights, x.dtype), transpose_b=True)) + bias, x.dtype)


class Pixels(Tuned):
    def call(self, images: tf.Tensor) -> tf.Tensor:
        stock = self.stock[0]
        if np.ndim(stock.scale) == np.ndim(stock.offset) == 0:
            return rescaled(images, stock.scale, stock.offset, self.compute_dtype)
        # Whole rows: broadcasting over three channels does not vectorise.
        width, channels = images.shape[2:]
        scale, offset = (
            self.narrow(tf.reshape(tf.broadcast_to(value, (width, channels)), [-1]))
            for value in (stock.scale, stock.offset)
        )
        rows = self.narrow(tf.reshape(images, (-1, width * channels)))
        return tf.reshape(tf.nn.bias_add(rows * scale, offset), (-1, *images.shape[1:]))


@fused
def rescaled(images: tf.Tensor, scale: float, offset: float, dtype: str) -> tf.Tensor:
    return tf.cast(wide(images) * scale + offset, dtype)


class Swish(Tuned):
    """TensorFlow takes its gradient in six passes."""

    def call(self, x: tf.Tensor) -> tf.Tensor:
        return swish(self.narrow(x))


@tf.custom_gradient
def swish(x: tf.Tensor) -> Any:
    return x * tf.sigmoid(x), lambda upstream: swish_gradient(x, upstream)


@fused
def swish_gradient(x: tf.Tensor, upstream: tf.Tensor) -> tf.Tensor:
    gate = tf.sigmoid(wide(x))
    return tf.cast(wide(upstream) * gate * (1 + wide(x) * (1 - gate)), x.dtype)
